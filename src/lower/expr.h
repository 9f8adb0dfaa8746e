/* Expressions. Each function expects a reachable position. */
#ifndef LOWER_EXPR_H
#define LOWER_EXPR_H

#include "lower/cleanup.h"

IrValue lower_scalar(Lowering *lw, const Expr *expr);
/* The value may be missing from the result. */
IrValue lower_scalar_ignored(Lowering *lw, const Expr *expr);
void lower_aggregate(Lowering *lw, const Expr *expr, Slot slot);
LValue lower_lvalue(Lowering *lw, const Expr *expr);
/* Whether an lvalue is part of a temporary, whose objects may be moved out of it. */
bool is_expiring(const Lowering *lw, const Expr *lvalue);
/* In editions that give a struct rvalue no place, its members are values too. */
bool is_member_of_value(const Lowering *lw, const Expr *lvalue);
/* A pointer, with the best alignment that the expression's form gives. */
Address lower_pointer(Lowering *lw, const Expr *expr);
/* The object that a pointer expression points to. */
LValue lower_pointee(Lowering *lw, const Expr *expr);

/* Of any type. An aggregate goes to the slot, or with lower_to_temporary to "agg.tmp". */
RValue lower_any(Lowering *lw, const Expr *expr, Slot slot, bool is_ignored);
RValue lower_to_temporary(Lowering *lw, const Expr *expr);
void lower_ignored(Lowering *lw, const Expr *expr);
/* Initialises memory bit for bit, taking no notice of a scalar's ownership. */
void lower_into(Lowering *lw, const Expr *expr, Address address);

/* Opens the scope of an EXPR_CLEANUPS; scope_exit closes it. */
CleanupScope full_expression_enter(Lowering *lw, const Expr *cleanups);

IrValue lower_condition(Lowering *lw, const Expr *expr); /* as i1 */
void lower_branch(Lowering *lw, const Expr *condition, IrBlock if_true, IrBlock if_false);
/* The same, where an attribute says how likely the condition is to hold. */
void lower_expected_branch(Lowering *lw, const Expr *condition, Likelihood likelihood,
                           IrBlock if_true, IrBlock if_false);
/* The i1, with the optimiser told of its likelihood. */
IrValue expect_condition(Lowering *lw, IrValue condition, Likelihood likelihood);
/* Marks a branch or switch whose condition is a call of __builtin_unpredictable. */
void mark_if_unpredictable(Lowering *lw, LLVMValueRef branch, const Expr *condition);
/* True for a constant without side effects or labels, whose branch need not be emitted. */
bool condition_folds(Lowering *lw, const Expr *condition, bool *value);

/* Between arithmetic, pointer and vector types, as assignment converts. */
IrValue convert_scalar(Lowering *lw, IrValue value, const Type *from, const Type *to);
IrValue convert_to_bool(Lowering *lw, IrValue value, const Type *from);

IrValue negate_real(Lowering *lw, IrValue value, const char *name);

/* An arithmetic, bitwise or comparison operator on converted operands, in `type`. */
typedef struct {
    BinaryOp op;
    IrValue left, right;
    const Type *left_type, *right_type, *type;
} Operation;

IrValue lower_operation(Lowering *lw, Operation operation);
/* The value plus one or minus one, as ++ and -- compute it. */
IrValue lower_step(Lowering *lw, IrValue value, const Type *type, bool is_increment);

/* Evaluates an opaque value's source, for its uses to read. */
void bind_opaque_value(Lowering *lw, const Expr *opaque);
void bind_opaque_rvalue(Lowering *lw, const Expr *opaque, RValue value);
void bind_opaque_lvalue(Lowering *lw, const Expr *opaque, LValue value);
bool opaque_is_bound(const Lowering *lw, const Expr *opaque);
RValue opaque_rvalue(Lowering *lw, const Expr *opaque);
LValue opaque_lvalue(Lowering *lw, const Expr *opaque);
RValue lower_pseudo_object(Lowering *lw, const Expr *expr, Slot slot);

/* Evaluates the bounds that occur in a variably modified type, once each. */
void lower_vla_bounds(Lowering *lw, const Type *type);
IrValue vla_length(Lowering *lw, const Type *array); /* of its outermost dimension */
/* The product of a VLA's variable bounds. Moves the type to the first of constant size. */
IrValue vla_element_count(Lowering *lw, const Type **type);

#endif
