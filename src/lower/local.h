/* Variables on the stack: their storage, initialisation and cleanups. */
#ifndef LOWER_LOCAL_H
#define LOWER_LOCAL_H

#include "lower/lowering.h"

typedef struct {
    const VarDecl *variable;
    Address storage; /* the byref struct of an escaping __block variable; none if it is static */
    Address nrvo_flag;
    bool is_constant_aggregate; /* initialised from a constant */
} Local;

/* The three steps of a declaration, which for-in takes apart. */
Local local_allocate(Lowering *lw, const VarDecl *variable);
void local_initialize(Lowering *lw, const Local *local);
void local_push_cleanups(Lowering *lw, const Local *local);
/* The last step, without the function that a cleanup attribute names. */
void local_push_destruction(Lowering *lw, const Local *local);
/* All three, or the definition of a static local. */
void local_declare(Lowering *lw, const VarDecl *variable);

/* The variable itself, which for a __block one is within its storage. */
Address local_object(Lowering *lw, const Local *local);

/* A parameter arrives as a scalar or in memory. */
void local_bind_parameter(Lowering *lw, const VarDecl *parameter, RValue incoming);

void local_set_address(Lowering *lw, const VarDecl *variable, Address address);
/* No address if the variable is not this function's. */
Address local_address(const Lowering *lw, const VarDecl *variable);
/* Strong in type, but neither retained nor released. */
bool is_pseudo_strong(const Lowering *lw, const VarDecl *variable);
/* Any variable, as seen from here: local, captured, __block or global. */
LValue lvalue_of_variable(Lowering *lw, const VarDecl *variable);

/* Initialises fresh memory from an expression, with ARC's semantics. `variable` is the one
 * being initialised, or NULL. */
void initialize_scalar(Lowering *lw, const Expr *init, const VarDecl *variable, LValue target);
void initialize_object(Lowering *lw, const Expr *init, const VarDecl *variable, LValue target);
/* For what is no variable. `reason` is that of the ARC operations which this takes. */
void initialize_part(Lowering *lw, const Expr *init, LValue target, Reason reason);

#endif
