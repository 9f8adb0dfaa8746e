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
} Structor;

typedef VEC(Structor) StructorVec;

/* Made good only at the end, so that no value that is held elsewhere goes stale. */
typedef struct {
    LLVMValueRef declaration, definition;
} Replacement;

struct Symbols {
    VEC(Replacement) replacements;
    Map functions; /* FunctionDecl -> its FunctionState */
    DeferredVec deferred;
    IrValueVec used, compiler_used;
    StructorVec constructors, destructors;
};

struct Symbols *symbols_of(ModuleLowering *ml);

/* --- Attributes that only functions have, and not calls (attributes.c) --- */

/* `declared` is NULL for a function that the compiler makes up. */
void symbol_describe(ModuleLowering *ml, LLVMValueRef function, const Signature *signature,
                     const Attributes *declared);
void symbol_describe_definition(ModuleLowering *ml, LLVMValueRef function,
                                const Attributes *declared, bool is_inline);
void symbol_forbid_tail_calls(ModuleLowering *ml, LLVMValueRef function);

/* Adds Windows' compile unit and its module flag (compile_unit.c). */
void symbol_add_compile_unit(ModuleLowering *ml);

/* Lists the constructors and destructors, or registers the latter with atexit (structors.c). */
void symbol_emit_structors(ModuleLowering *ml);

#endif
