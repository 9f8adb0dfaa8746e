/* A constructor or destructor has one variant for a complete object and one for a base. Without
 * virtual bases they do the same, and under -mconstructor-aliases only the base's has code. */
#include "lower/symbol/table.h"

StructorForm structor_form(ModuleLowering *ml, const FunctionDecl *function) {
    const MemberInfo *member = &function->member;
    if (!ml->options->constructor_aliases || !member->base_symbol || member->is_base_variant ||
        member->is_deleting_variant || !function->body || !inline_is_worth_emitting(ml, function))
        return STRUCTOR_SEPARATE;
    switch (linkage_of_definition(ml, function)) {
    case LLVMExternalLinkage: return STRUCTOR_ALIAS;
    case LLVMWeakAnyLinkage:
    case LLVMWeakODRLinkage:
        return ml->options->target.object_format == OBJECT_ELF ? STRUCTOR_WEAK_ALIAS
                                                               : STRUCTOR_SEPARATE;
    default: return STRUCTOR_REPLACED;
    }
}

/* The variants' symbols differ in one digit, as C1 and C2 do, and the COMDAT has a 5 there. */
const char *structor_comdat_name(ModuleLowering *ml, const FunctionDecl *function) {
    char *name = arena_strdup(ml->arena, function->symbol);
    size_t digit = 0;
    while (name[digit] && name[digit] == function->member.base_symbol[digit])
        digit++;
    if (!name[digit] || function->attributes.asm_label)
        refuse(ml, function->loc, "a weak C++ constructor or destructor that is renamed");
    name[digit] = '5';
    return name;
}
