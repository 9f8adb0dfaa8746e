/* Objective-C++, for the Itanium ABI. tree/cxx.h says how much of it is C to the lowering already.
 */
#ifndef LOWER_CXX_H
#define LOWER_CXX_H

#include "lower/destroy.h"

/* Refuses targets and editions for which C++ is lowered only as far as C goes. */
void cxx_require_abi(ModuleLowering *ml);

/* --- Objects (object.c) --- */

/* What a pointer to the type is sure to lead to, in bytes. */
uint64_t cxx_least_size(const Type *type);
void cxx_mark_reference_load(Lowering *lw, IrValue load, const Type *reference);
/* Calls a constructor or a destructor. The arguments, which may be NULL, lack the object. */
void cxx_call_structor(Lowering *lw, const FunctionDecl *function, Address object,
                       const ExprVec *arguments);
void cxx_lower_construction(Lowering *lw, const Expr *construction, Slot slot);
/* For `count` objects from `begin` on. */
void cxx_construct_elements(Lowering *lw, const Expr *construction, Address begin, IrValue count);
void cxx_copy_array(Lowering *lw, const Expr *copy, Slot slot);
/* Runs VarDecl.copy. */
void cxx_copy_variable(Lowering *lw, const VarDecl *variable, Address to, Address from);
const FunctionDecl *cxx_destructor(ModuleLowering *ml, const Type *type);
Destroyer cxx_destroy;
/* An EXPR_TEMPORARY that holds a scalar or a class, or that a reference keeps alive. */
LValue cxx_materialize_temporary(Lowering *lw, const Expr *expr);
/* The expressions of C++ that give a scalar or nothing. */
IrValue cxx_lower_scalar(Lowering *lw, const Expr *expr);

/* --- Member functions (member.c) --- */

/* The constructor or destructor under its symbol for a base subobject. */
const FunctionDecl *cxx_base_variant(ModuleLowering *ml, const FunctionDecl *structor);
/* Everything between the parameters and the return. */
void cxx_lower_member_body(Lowering *lw);
/* The body of the function that a lambda converts to. */
void cxx_lower_invoker(Lowering *lw);
void cxx_copy_fields(Lowering *lw, const Expr *copy);

/* --- new and delete (allocation.c) --- */

IrValue cxx_lower_new(Lowering *lw, const Expr *expr);
void cxx_lower_delete(Lowering *lw, const Expr *expr);

/* --- Variables with static storage (static.c) --- */

/* Whether its initialiser runs as code, on memory that starts as zeros. */
bool cxx_is_initialized_dynamically(const ModuleLowering *ml, const VarDecl *variable);
/* Emits whatever must run to initialise it and to have it destroyed at exit. */
void cxx_start_global(ModuleLowering *ml, const VarDecl *variable);
void cxx_start_static_local(Lowering *lw, const VarDecl *variable);
LValue cxx_static_temporary(Lowering *lw, const Expr *temporary);
/* Adds the function that initialises the globals in order. */
void cxx_finish_module(ModuleLowering *ml);

/* --- Exceptions (exception.c) --- */

void cxx_lower_throw(Lowering *lw, const Expr *expr);
void cxx_lower_try(Lowering *lw, const Stmt *stmt);
/* The function that ends the program for an exception which may go no further. */
IrCallee cxx_terminate_function(ModuleLowering *ml);

IrValue cxx_type_info(ModuleLowering *ml, const Type *type); /* type_info.c */

/* --- Symbols (names.c) --- */

/* Ask in the order in which clang mangles. `closure` may be NULL. */
const char *cxx_numbered_name(ModuleLowering *ml, const char *name, const ClosureName *closure);
const char *cxx_symbol(ModuleLowering *ml, const FunctionDecl *function);

#endif
