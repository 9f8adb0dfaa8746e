/* A __block variable that escapes lives at the end of this struct (Blocks ABI):
 *
 *     isa, forwarding, flags, size, [copy helper, dispose helper], [layout], [padding], variable
 *
 * It starts on the stack and forwards to itself. Copying a block moves it to the heap and points
 * `forwarding` there, so a use of the variable goes through that field. */
#include "lower/block/byref.h"

#include "lower/block.h"
#include "lower/block/runtime.h"
#include "lower/block/word_map.h"
#include "lower/cleanup.h"
#include "lower/cxx.h"
#include "lower/ptrauth.h"
#include "lower/types.h"

enum { BYREF_FORWARDING = 1, BYREF_CONTENTS_SHIFT = 28 };

/* What the top four bits of the flags say that the variable is. */
typedef enum {
    CONTENTS_UNSTATED,
    CONTENTS_MAPPED, /* a record, which a word map in the header describes */
    CONTENTS_NO_OBJECT,
    CONTENTS_STRONG,
    CONTENTS_WEAK,
    CONTENTS_UNRETAINED,
} ByrefContents;

/* Each function that mentions a variable makes a type of its own for it. */
typedef struct ByrefCache {
    Map layouts; /* VarDecl -> ByrefLayout */
    Map structs; /* LLVMTypeRef -> ByrefLayout */
} ByrefCache;

static ByrefContents byref_contents(const ModuleLowering *ml, const Type *type) {
    static const ByrefContents by_ownership[] = {
        [OWNERSHIP_NONE] = CONTENTS_NO_OBJECT,         [OWNERSHIP_UNRETAINED] = CONTENTS_UNRETAINED,
        [OWNERSHIP_STRONG] = CONTENTS_STRONG,          [OWNERSHIP_WEAK] = CONTENTS_WEAK,
        [OWNERSHIP_AUTORELEASING] = CONTENTS_UNSTATED,
    };
    if (ml->options->language == LANGUAGE_C)
        return CONTENTS_UNSTATED;
    if (type->kind == TYPE_RECORD)
        return CONTENTS_MAPPED;
    if (type->qualifiers.ownership == OWNERSHIP_NONE &&
        (type->kind == TYPE_OBJECT_POINTER || type->kind == TYPE_BLOCK_POINTER))
        return CONTENTS_UNRETAINED;
    return by_ownership[type->qualifiers.ownership];
}

/* A volatile variable gets the fields even when there are no helpers to put in them. */
static bool has_helper_fields(const ModuleLowering *ml, const ByrefLayout *layout) {
    return layout->kind != CAPTURE_BITS || (layout->variable->type->qualifiers.is_volatile &&
                                            !ml->edition->volatile_byrefs_are_plain);
}

static IrTypeVec header_types(ModuleLowering *ml, const ByrefLayout *layout) {
    Ir *ir = ml->ir;
    IrTypeVec types = {0};
    vec_push(ml->arena, &types, ir->ptr);
    vec_push(ml->arena, &types, ir_pointer_to(ir, layout->type));
    vec_push(ml->arena, &types, ir->i32);
    vec_push(ml->arena, &types, ir->i32);
    if (has_helper_fields(ml, layout)) {
        vec_push(ml->arena, &types, ir->ptr);
        vec_push(ml->arena, &types, ir->ptr);
    }
    if (byref_contents(ml, layout->variable->type) == CONTENTS_MAPPED)
        vec_push(ml->arena, &types, ir->ptr);
    return types;
}

static const ByrefLayout *lay_out(ModuleLowering *ml, const VarDecl *variable) {
    Ir *ir = ml->ir;
    IrType *type =
        ir_named_struct(ir, arena_printf(ml->arena, "struct.__block_byref_%s", variable->name));
    ByrefLayout *layout = ARENA_BOX(ml->arena, ByrefLayout, .variable = variable, .type = type,
                                    .kind = capture_kind_of_type(ml, variable->type));
    IrTypeVec members = header_types(ml, layout);
    uint64_t header_size = 0;
    for (size_t i = 0; i < members.count; i++)
        header_size += ir_size_of(ir, members.items[i]);

    const IrType *object = lower_memory_type(ml, variable->type);
    unsigned alignment = variable->align;
    uint64_t padding = -header_size % alignment;
    if (padding)
        vec_push(ml->arena, &members, ir_array(ir, ir->i8, padding));
    layout->object_index = (unsigned)members.count;
    vec_push(ml->arena, &members, object);
    ir_set_body(ir, type, members.items, members.count,
                !padding && ir_alignment_of(ir, object) > alignment);

    unsigned word = ml->options->target.pointer_size;
    layout->alignment = alignment > word ? alignment : word;
    return layout;
}

static const ByrefLayout *byref_layout(Lowering *lw, const VarDecl *variable) {
    if (!lw->byrefs)
        lw->byrefs = ARENA_NEW(lw->arena, ByrefCache);
    const ByrefLayout *layout = map_get_pointer(&lw->byrefs->layouts, variable);
    if (!layout) {
        layout = lay_out(lw->module, variable);
        map_put_pointer(lw->arena, &lw->byrefs->layouts, variable, layout);
        map_put_pointer(lw->arena, &lw->byrefs->structs, layout->type->llvm, layout);
    }
    return layout;
}

const IrType *byref_type(Lowering *lw, const VarDecl *variable, unsigned *alignment) {
    const ByrefLayout *layout = byref_layout(lw, variable);
    *alignment = layout->alignment;
    return layout->type;
}

typedef struct {
    IrBuilder *b;
    Address byref;
    unsigned next;
} HeaderWriter;

static void write_field(HeaderWriter *writer, IrValue value, const char *name) {
    ir_store(writer->b, value, ir_field(writer->b, writer->byref, writer->next++, name));
}

static void write_helper(Lowering *lw, HeaderWriter *writer, IrValue helper, const char *name) {
    Address field = ir_field(writer->b, writer->byref, writer->next++, name);
    ir_store(writer->b, ptrauth_sign(lw, POINTER_TO_BLOCK_CODE, helper, field), field);
}

void byref_initialize(Lowering *lw, const Local *local) {
    ModuleLowering *ml = lw->module;
    Ir *ir = lw->ir;
    const ByrefLayout *layout = byref_layout(lw, local->variable);
    const ByrefHelpers *helpers = layout->kind == CAPTURE_BITS ? NULL : byref_helpers(ml, layout);
    ByrefContents contents = byref_contents(ml, local->variable->type);
    uint32_t flags = (uint32_t)contents << BYREF_CONTENTS_SHIFT;
    if (helpers)
        flags |= BLOCK_HAS_COPY_DISPOSE;

    HeaderWriter writer = {.b = lw->b, .byref = local->storage};
    write_field(&writer, ir_const_null(ir->ptr), "byref.isa");
    write_field(&writer, local->storage.pointer, "byref.forwarding");
    write_field(&writer, ir_const_int(ir->i32, flags), "byref.flags");
    write_field(&writer, ir_const_int(ir->i32, (int64_t)ir_store_size_of(ir, layout->type)),
                "byref.size");
    if (helpers) {
        write_helper(lw, &writer, helpers->copy, "byref.copyHelper");
        write_helper(lw, &writer, helpers->dispose, "byref.disposeHelper");
    }
    if (contents == CONTENTS_MAPPED)
        write_field(&writer, word_map_of_byref(ml, local->variable->type), "byref.layout");
}

static void release_byref(Lowering *lw, const Cleanup *cleanup) {
    block_object_dispose(lw, cleanup->address.pointer, BLOCK_FIELD_IS_BYREF,
                         cxx_destructor_may_throw(lw->module, cleanup->type), cleanup->reason);
}

Cleanup byref_cleanup(const Local *local) {
    return (Cleanup){.emit = release_byref,
                     .type = local->variable->type,
                     .paths = ON_EXIT_OR_UNWIND,
                     .address = local->storage,
                     .reason = BECAUSE_OF(local->variable->name, SPEC_BLOCKS,
                                          "a __block variable's copy on the heap, if it "
                                          "has one, at the end of its scope")};
}

Address byref_own_object(Lowering *lw, Address byref, const VarDecl *variable) {
    return ir_field(lw->b, byref, byref_layout(lw, variable)->object_index, variable->name);
}

Address byref_forwarded_object(Lowering *lw, Address byref, const VarDecl *variable) {
    const ByrefLayout *layout = byref_layout(lw, variable);
    IrValue current = ir_load(lw->b, ir_field(lw->b, byref, BYREF_FORWARDING, "forwarding"), "");
    return byref_own_object(lw, (Address){current, layout->type, layout->alignment}, variable);
}

static bool loads_forwarding(const Lowering *lw, LLVMValueRef value) {
    LLVMValueRef field = LLVMIsALoadInst(value) ? LLVMGetOperand(value, 0) : NULL;
    return lw->byrefs && LLVMIsAGetElementPtrInst(field) && LLVMGetNumIndices(field) == 2 &&
           map_get_pointer(&lw->byrefs->structs, LLVMGetGEPSourceElementType(field)) &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(field, 2)) == BYREF_FORWARDING;
}

/* Repeats the load of `forwarding` and each step from there, with the indices that they had, so
 * that nothing is evaluated twice. NULL if the pointer was not reached in that way. */
static LLVMValueRef retrace(Lowering *lw, LLVMValueRef pointer) {
    LLVMValueRef base =
        LLVMIsAGetElementPtrInst(pointer) ? retrace(lw, LLVMGetOperand(pointer, 0)) : NULL;
    if (!base && !loads_forwarding(lw, pointer))
        return NULL;
    LLVMValueRef step = LLVMInstructionClone(pointer);
    if (base)
        LLVMSetOperand(step, 0, base);
    LLVMInsertIntoBuilderWithName(lw->b->llvm, step, base ? "moved" : "");
    return step;
}

Address byref_follow(Lowering *lw, Address address) {
    LLVMValueRef current = retrace(lw, address.pointer.ref);
    if (current)
        address.pointer.ref = current;
    return address;
}
