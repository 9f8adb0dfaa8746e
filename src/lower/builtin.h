/* The parts of C beyond plain scalars: builtins, atomics, complex numbers and vectors. */
#ifndef LOWER_BUILTIN_H
#define LOWER_BUILTIN_H

#include "lower/lowering.h"

/* Returns false for a function that is called like any other. */
bool lower_builtin(Lowering *lw, const Expr *call, const FunctionDecl *callee, Slot slot,
                   RValue *result);

RValue lower_atomic_operation(Lowering *lw, const Expr *expr);
RValue atomic_load(Lowering *lw, LValue source, Slot slot);
void atomic_store(Lowering *lw, RValue value, LValue target, bool is_initialization);
/* ++, -- or a compound assignment on an _Atomic lvalue. */
IrValue lower_atomic_update(Lowering *lw, const Expr *expr);

RValue lower_complex(Lowering *lw, const Expr *expr);
void lower_complex_ignored(Lowering *lw, const Expr *expr);
RValue complex_load(Lowering *lw, LValue source);
void complex_store(Lowering *lw, RValue value, LValue target);
/* A scalar made from complex operands: a conversion, a comparison, __real, __imag, or a
 * compound assignment that is computed in a complex type. */
IrValue lower_scalar_of_complex(Lowering *lw, const Expr *expr);
LValue lower_complex_part(Lowering *lw, const Expr *expr);

/* A vector's initialiser list, splat, shuffle or conversion; an element or swizzle of one
 * that is no lvalue; a logical or conditional operator on vectors. */
IrValue lower_vector_operation(Lowering *lw, const Expr *expr);
LValue lower_swizzle(Lowering *lw, const Expr *expr);
/* For LVALUE_VECTOR_ELEMENT, LVALUE_SWIZZLE, and whole vectors. */
IrValue vector_load(Lowering *lw, LValue source);
void vector_store(Lowering *lw, IrValue value, LValue target);

#endif
