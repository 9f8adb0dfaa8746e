#include "lower/block/name.h"

#include "lower/block.h"
#include "lower/block/cache.h"
#include "lower/cxx.h"
#include "lower/objc.h"

#include <string.h>

static unsigned block_number(Arena *arena, BlockNumbering *numbering, const BlockDecl *block) {
    const unsigned *number = map_get_pointer(&numbering->numbers, block);
    if (!number) {
        number = ARENA_BOX(arena, unsigned, ++numbering->count);
        map_put_pointer(arena, &numbering->numbers, block, number);
    }
    return *number;
}

static const char *numbered_name(Arena *arena, const char *prefix, unsigned number) {
    if (number == 1)
        return arena_printf(arena, "%s_block_invoke", prefix);
    return arena_printf(arena, "%s_block_invoke_%u", prefix, number);
}

/* An asm label keeps the byte that tells LLVM not to mangle it, even in the middle of a name. */
static const char *labeled_name(Arena *arena, const Attributes *attributes, const char *name) {
    return attributes->asm_label ? arena_printf(arena, "\01%s", attributes->asm_label) : name;
}

/* The method's usual name, with its length in front. */
static const char *method_prefix(ModuleLowering *ml, const MethodDecl *method) {
    const char *name = objc_method_name(ml, method);
    return arena_printf(ml->arena, "%zu%s", strlen(name), name);
}

/* A constructor or destructor has its body under the symbol for a base subobject. */
static const char *code_symbol(ModuleLowering *ml, const FunctionDecl *function) {
    const MemberInfo *member = &function->member;
    if (member->initializers.count && !member->initializers.items[0].field)
        refuse(ml, NO_LOC, "a block in a delegating constructor");
    return cxx_numbered_name(ml, member->base_symbol ? member->base_symbol : function->symbol,
                             &function->unnumbered);
}

const char *block_name_in_function(ModuleLowering *ml, const BlockDecl *block) {
    Arena *arena = ml->arena;
    BlockNumbering *numbering = &block_cache(ml)->in_function;
    CodeOwner owner = code_owner_outside_blocks(block->owner);
    if (!owner.method && !owner.function)
        return block_name_in_constant(ml, block);
    const char *prefix = owner.method ? method_prefix(ml, owner.method)
                                      : labeled_name(arena, &owner.function->attributes,
                                                     code_symbol(ml, owner.function));
    return numbered_name(arena, arena_printf(arena, "__%s", prefix),
                         block_number(arena, numbering, block));
}

unsigned block_number_in_module(ModuleLowering *ml, const BlockDecl *block) {
    return block_number(ml->arena, &block_cache(ml)->in_constants, block);
}

const char *block_name_in_constant(ModuleLowering *ml, const BlockDecl *block) {
    const VarDecl *global = block_cache(ml)->last_global;
    const char *prefix = global ? labeled_name(ml->arena, &global->attributes,
                                               global->symbol ? global->symbol : global->name)
                                : "";
    return numbered_name(ml->arena, prefix, block_number_in_module(ml, block));
}

const char *block_ordinal(ModuleLowering *ml, const BlockDecl *block) {
    unsigned number = block_number(ml->arena, &block_cache(ml)->in_function, block);
    return number == 1 ? "" : arena_printf(ml->arena, "_%u", number);
}

void block_restart_numbering(ModuleLowering *ml) {
    block_cache(ml)->in_function = (BlockNumbering){0};
}

void block_name_after_global(ModuleLowering *ml, const VarDecl *global) {
    block_cache(ml)->last_global = global;
}
