/* Constant data: variables with static storage, strings, and constant initialisers. */
#ifndef LOWER_DATA_H
#define LOWER_DATA_H

#include "lower/lowering.h"

/* A global, extern or static local variable, at its own type; declared on first use. */
Address data_address_of(ModuleLowering *ml, const VarDecl *variable);
/* A definition at the top level, tentative or not: emitted now, or put off until it is used. */
void data_define_global(ModuleLowering *ml, const VarDecl *variable);
/* From here on, reads of the global may fold to its initialiser. */
void data_reveal_initializer(ModuleLowering *ml, const VarDecl *variable);
void data_define_static_local(Lowering *lw, const VarDecl *variable);
/* Emits the tentative definitions. */
void data_finish_module(ModuleLowering *ml);

/* A string literal, __func__ and its kin, or @encode, as an array. */
Address data_string_literal(ModuleLowering *ml, const Lowering *lw, const Expr *literal);
/* A shared, NUL-terminated ".str". */
Address data_c_string(ModuleLowering *ml, const char *string);
/* The same for any bytes, under another name if it is new. */
Address data_named_string(ModuleLowering *ml, const char *bytes, size_t length, const char *name);
/* A compound literal at file scope. */
Address data_compound_literal(ModuleLowering *ml, const Expr *literal);

/* The expression as an initialiser of that type, in its form in memory; NO_VALUE if it is
 * not constant. `lw` is NULL outside functions. */
IrValue constant_initializer(ModuleLowering *ml, Lowering *lw, const Expr *init, const Type *type);
/* A scalar that folds without side effects, as a value; otherwise NO_VALUE. */
IrValue constant_scalar(Lowering *lw, const Expr *expr);
/* An integer whose value is known, whatever else evaluating it does; otherwise NO_VALUE. */
IrValue constant_despite_effects(Lowering *lw, const Expr *integer);
/* Both ask whether it folds here, without undefined behaviour, and add nothing to the module. */
bool constant_integer_value(Lowering *lw, const Expr *expr, __int128 *value);
bool constant_is_evaluatable(Lowering *lw, const Expr *expr);
/* What a read of the variable folds to, as that of a const with a constant initialiser
 * does; otherwise NO_VALUE. */
IrValue constant_of_variable(Lowering *lw, const VarDecl *variable);
/* The same for what a reference variable names. */
IrValue constant_through_reference(Lowering *lw, const Expr *referent);
/* For an expression that does not fold: refuses it if clang's evaluator might do better. */
void constant_rule_out(ModuleLowering *ml, const Expr *expr);
/* An integer, character or floating literal. */
IrValue constant_of_literal(ModuleLowering *ml, const Expr *literal);
IrValue constant_integer(const IrType *type, __int128 value);

/* Whether a local aggregate's initialiser is to be stored from a constant. */
bool constant_initializes_local(Lowering *lw, const VarDecl *variable);
/* Stores a constant into a local, by memset, single stores or a copy from a global. */
void constant_store(Lowering *lw, const VarDecl *variable, Address storage, IrValue constant);

#endif
