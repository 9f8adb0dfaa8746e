/* What the files of this folder call in one another. */
#ifndef LOWER_EXPR_PARTS_H
#define LOWER_EXPR_PARTS_H

#include "lower/expr.h"

IrValue lower_scalar_cast(Lowering *lw, const Expr *cast, bool is_ignored);
/* C widens a comparison to int, mostly just to have it tested again: the i1, or NO_VALUE. */
IrValue widened_truth(const Lowering *lw, IrValue value);
IrValue lower_logical(Lowering *lw, const Expr *expr);
IrValue lower_scalar_conditional(Lowering *lw, const Expr *expr);
Slot lower_aggregate_conditional(Lowering *lw, const Expr *expr, Slot slot);
/* A struct that dot syntax gives, where the getter or the assigned value left it. */
LValue lower_pseudo_object_in_place(Lowering *lw, const Expr *expr);
IrValue lower_size_of(Lowering *lw, const Type *type);
/* Refuses the floating-point modes that we do not reproduce. */
void require_plain_floating_point(Lowering *lw, const Type *type);
/* The flags of an address computation that the language promises to stay within its object. */
IrGepFlags gep_flags(const Lowering *lw, bool may_be_negative);

IrValue load_bit_field(Lowering *lw, LValue source);
IrValue store_bit_field(Lowering *lw, IrValue value, LValue target, bool wants_result);

/* Gives a value a place until the end of the full expression. */
LValue materialize(Lowering *lw, const Expr *value);
/* Evaluates what comes before the last comma, if there is one, and returns the rest. */
const Expr *lower_up_to_last_operand(Lowering *lw, const Expr *value);
Address lower_array_decay(Lowering *lw, const Expr *array);
/* A cast to a variably modified type evaluates its bounds. */
void lower_cast_type(Lowering *lw, const Expr *cast);

/* lower_aggregate, without first asking whether to zero the slot. Returns the slot, or the
 * temporary that a discarded assignment or volatile read has put in its place. */
Slot fill_aggregate(Lowering *lw, const Expr *expr, Slot slot);
void copy_to_slot(Lowering *lw, Slot slot, LValue source, const Type *type, bool may_move);
void lower_init_list(Lowering *lw, const Expr *list, Slot slot);
/* Clears the slot first if the expression would mostly store zeros. */
Slot zero_if_sparse(Lowering *lw, const Expr *expr, Slot slot);
/* For a new value that its owner will destroy only once the whole expression is over. */
Guard guard_filled_slot(Lowering *lw, Slot slot, const Type *type);
/* Destroys a non-trivial struct at the end of the full expression. */
void destroy_temporary_later(Lowering *lw, Address address, const Type *type);

_Noreturn void refuse_expr(Lowering *lw, const Expr *expr, const char *role);

/* The lvalues that only C++ has: an assignment or a prefix step, and a conditional. */
LValue lower_changed_object(Lowering *lw, const Expr *expr);
LValue lower_chosen_object(Lowering *lw, const Expr *expr);

#endif
