#include "lower/block/descriptor.h"

#include "lower/block/helpers.h"
#include "lower/block/runtime.h"
#include "lower/block/word_map.h"
#include "lower/data.h"
#include "lower/objc.h"
#include "lower/ptrauth.h"
#include "lower/types.h"
#include "support/text.h"
#include "tree/encoding.h"

#include <string.h>

enum { DESCRIPTOR_COPY = 2, DESCRIPTOR_DISPOSE = 3 };

void block_define_constant(IrValue global, IrValue contents, unsigned alignment) {
    LLVMSetInitializer(global.ref, contents.ref);
    LLVMSetGlobalConstant(global.ref, true);
    LLVMSetLinkage(global.ref, LLVMInternalLinkage);
    LLVMSetAlignment(global.ref, alignment);
}

/* The name spells out the whole contents, so that equal descriptors are one symbol. */
static const char *shared_name(ModuleLowering *ml, const BlockLayout *layout,
                               const char *signature) {
    Text name = text_new(ml->arena);
    text_printf(&name, "__block_descriptor_%llu_", (unsigned long long)layout->size);
    if (layout->has_helpers) {
        block_spell_helpers(ml, layout, HELPER_COPY | HELPER_DISPOSE, &name);
        text_append_char(&name, '_');
    }
    text_printf(&name, "e%zu_", strlen(signature));
    /* In an ELF symbol, '@' would start a version. */
    for (const char *c = signature; *c; c++)
        text_append_char(&name, (char)(*c == '@' ? '\01' : *c));
    text_append_char(&name, 'l');
    word_map_spell_block(ml, layout, &name);
    return name.data;
}

/* A helper that is shared by name has the linkage that its first block gave it. */
static bool has_internal_helper(ModuleLowering *ml, const BlockLayout *layout) {
    return ml->options->language == LANGUAGE_OBJCXX && layout->has_helpers &&
           (LLVMGetLinkage(block_copy_helper(ml, layout).ref) == LLVMInternalLinkage ||
            LLVMGetLinkage(block_dispose_helper(ml, layout).ref) == LLVMInternalLinkage);
}

static IrValue descriptor_contents(ModuleLowering *ml, const BlockLayout *layout,
                                   const char *signature) {
    Ir *ir = ml->ir;
    const IrType *word = lower_type(ml, type_builtin(ml->unit->types, TYPE_ULONG));
    IrValueVec fields = {0};
    vec_push(ml->arena, &fields, ir_const_int(word, 0));
    vec_push(ml->arena, &fields, ir_const_int(word, (int64_t)layout->size));
    if (layout->has_helpers) {
        vec_push(ml->arena, &fields, ir_const_cast(block_copy_helper(ml, layout), ir->ptr));
        vec_push(ml->arena, &fields, ir_const_cast(block_dispose_helper(ml, layout), ir->ptr));
    }
    vec_push(ml->arena, &fields, ir_const_cast(data_c_string(ml, signature).pointer, ir->ptr));
    vec_push(ml->arena, &fields, word_map_of_block(ml, layout));
    return ir_const_literal_struct(ir, fields.items, fields.count, false);
}

IrValue block_descriptor(ModuleLowering *ml, const BlockLayout *layout) {
    const char *signature = encoding_of_block(encoding_site(ml), layout->block);
    bool is_shared = ml->options->language != LANGUAGE_C && !ml->edition->private_block_descriptors;
    const char *name = is_shared ? shared_name(ml, layout, signature) : "__block_descriptor_tmp";
    IrValue descriptor = is_shared ? ir_find_symbol(ml->ir, name) : NO_VALUE;
    if (descriptor.ref)
        return descriptor;

    IrValue contents = descriptor_contents(ml, layout, signature);
    descriptor = ir_add_global(ml->ir, name, contents.type);
    block_define_constant(descriptor, contents, ml->options->target.pointer_size);
    if (layout->has_helpers) {
        ptrauth_sign_field(ml, POINTER_TO_BLOCK_CODE, descriptor, DESCRIPTOR_COPY);
        ptrauth_sign_field(ml, POINTER_TO_BLOCK_CODE, descriptor, DESCRIPTOR_DISPOSE);
    }
    if (is_shared && !has_internal_helper(ml, layout))
        block_share_symbol(ml, descriptor.ref);
    return descriptor;
}
