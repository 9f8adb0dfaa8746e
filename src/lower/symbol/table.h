/* What the files behind symbol.h share. */
#ifndef LOWER_SYMBOL_TABLE_H
#define LOWER_SYMBOL_TABLE_H

#include "lower/symbol.h"

typedef struct {
    void (*emit)(ModuleLowering *, const void *);
    const void *subject;
} Deferred;

typedef VEC(Deferred) DeferredVec;

/* A function that runs before main, or after it. */
typedef struct {
    IrValue function;
    unsigned priority;
    IrValue key;
} Structor;

typedef VEC(Structor) StructorVec;

/* Made good only at the end, so that no value that is held elsewhere goes stale. */
typedef struct {
    LLVMValueRef declaration, definition;
    bool takes_place; /* the definition also moves to where the declaration stood */
} Replacement;

struct Symbols {
    VEC(Replacement) replacements;
    Map functions; /* FunctionDecl -> its FunctionState */
    DeferredVec deferred, deferred_vtables;
    VEC(const RecordDecl *)
    foreign_vtables; /* those of other units that are only declared so far */
    IrValueVec used, compiler_used;
    IrValueVec x86_definitions; /* whose vector widths are stated once their bodies exist */
    StructorVec constructors, destructors;
};

struct Symbols *symbols_of(ModuleLowering *ml);

static inline bool function_has(const FunctionDecl *function, Attribute attribute) {
    return attribute_has(&function->attributes, attribute);
}

/* --- linkage.c --- */

const char *linkage_name(ModuleLowering *ml, const FunctionDecl *function);
bool linkage_is_local(LLVMValueRef symbol);
LLVMLinkage linkage_of_definition(const ModuleLowering *ml, const FunctionDecl *function);
void linkage_set_for_declaration(ModuleLowering *ml, LLVMValueRef symbol,
                                 const Attributes *declared);
void linkage_set_for_definition(ModuleLowering *ml, LLVMValueRef symbol,
                                const FunctionDecl *function);

/* --- inline.c --- */

/* See symbol_of_inline_replacement. */
bool inline_is_replacement(const ModuleLowering *ml, const FunctionDecl *function);
/* True of every definition that is not only for inlining. */
bool inline_is_worth_emitting(ModuleLowering *ml, const FunctionDecl *function);

/* --- Attributes that only functions have, and not calls (attributes.c) --- */

/* `declared` is NULL for a function that the compiler makes up. */
void symbol_describe(ModuleLowering *ml, LLVMValueRef function, const Signature *signature,
                     const Attributes *declared);
void symbol_describe_definition(ModuleLowering *ml, LLVMValueRef function,
                                const Attributes *declared, bool is_inline);
/* The same for the definition of a function of the source, or for a thunk of it. */
void symbol_describe_function(ModuleLowering *ml, LLVMValueRef symbol,
                              const FunctionDecl *function);
void symbol_forbid_tail_calls(ModuleLowering *ml, LLVMValueRef function);

void symbol_state_vector_widths(ModuleLowering *ml);

/* Adds Windows' compile unit and its module flag (compile_unit.c). */
void symbol_restate_intrinsics(ModuleLowering *ml);
void symbol_add_compile_unit(ModuleLowering *ml);

/* Lists the constructors and destructors, or registers the latter with atexit (structors.c). */
void symbol_emit_structors(ModuleLowering *ml);

/* What stands for the variant of a constructor or destructor for a complete object (variants.c). */
typedef enum {
    STRUCTOR_SEPARATE,   /* a function of its own, as for any other function */
    STRUCTOR_REPLACED,   /* nothing: no other unit needs it, so its uses name the base's variant */
    STRUCTOR_ALIAS,      /* an alias of the base's variant */
    STRUCTOR_WEAK_ALIAS, /* the same, and the variants share a COMDAT */
} StructorForm;

StructorForm structor_form(ModuleLowering *ml, const FunctionDecl *function);
/* The function that takes over the uses of this one, which is then not defined; or NULL. */
const FunctionDecl *structor_stand_in(ModuleLowering *ml, const FunctionDecl *function);
const char *structor_comdat_name(ModuleLowering *ml, const FunctionDecl *function);

#endif
