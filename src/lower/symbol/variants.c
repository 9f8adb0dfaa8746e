/* A constructor or destructor has one variant for a complete object and one for a base. Without
 * virtual bases they do the same, and under -mconstructor-aliases only the base's has code. */
#include "lower/cxx.h"
#include "lower/symbol/table.h"

static bool is_discardable(LLVMLinkage linkage) {
    return linkage == LLVMInternalLinkage || linkage == LLVMLinkOnceODRLinkage ||
           linkage == LLVMAvailableExternallyLinkage;
}

StructorForm structor_form(ModuleLowering *ml, const FunctionDecl *function) {
    const MemberInfo *member = &function->member;
    if (!ml->options->constructor_aliases || !member->base_symbol || member->is_base_variant ||
        member->is_deleting_variant || !function->body || !inline_is_worth_emitting(ml, function))
        return STRUCTOR_SEPARATE;
    LLVMLinkage linkage = linkage_of_definition(ml, function);
    if (is_discardable(linkage))
        return STRUCTOR_REPLACED;
    if (linkage == LLVMExternalLinkage)
        return STRUCTOR_ALIAS;
    return ml->options->target.object_format == OBJECT_ELF ? STRUCTOR_WEAK_ALIAS
                                                           : STRUCTOR_SEPARATE;
}

const FunctionDecl *structor_stand_in(ModuleLowering *ml, const FunctionDecl *function) {
    if (structor_form(ml, function) == STRUCTOR_REPLACED)
        return cxx_base_variant(ml, function);
    return is_discardable(linkage_of_definition(ml, function))
               ? cxx_equivalent_destructor(ml, function)
               : NULL;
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
