/* What the files of the constant folder share. Every function returns false for "not constant". */
#ifndef TREE_EVALUATE_EVALUATOR_H
#define TREE_EVALUATE_EVALUATOR_H

#include "tree/evaluate.h"
#include "tree/tree.h"

/* A variable whose initialiser is being read, so that one that reads itself can be caught. */
typedef struct Reading {
    const VarDecl *variable;
    const struct Reading *outer;
} Reading;

typedef struct {
    Folding folding;
    const Reading *reading;
    uint64_t lane; /* the element that an expression of vector type stands for */
    bool used_long_double;
    bool minds_destruction; /* of a struct literal, which folding a condition does not */
} Evaluator;

/* The type of one value: a vector's lane, or what an atomic type holds. */
static inline const Type *value_type(const Type *type) {
    return type->kind == TYPE_VECTOR || type->kind == TYPE_ATOMIC ? type->element : type;
}

static inline bool tolerates_undefined(const Evaluator *ev) {
    return ev->folding.mode != FOLD_DEFINED;
}

/* --- expr.c --- */

bool fold(Evaluator *ev, const Expr *expr, Constant *out);
bool fold_integer(Evaluator *ev, const Expr *expr, __int128 *value);
bool fold_real(Evaluator *ev, const Expr *expr, long double *value);
bool fold_truth(Evaluator *ev, const Expr *expr, bool *value);
bool fold_zero(const Type *type, Constant *out);
bool fold_ignored(Evaluator *ev, const Expr *expr);

/* --- statement.c --- */

/* The last expression of a statement expression, if nothing before it has an effect; or NULL.
 * Literals end with its scope, so the evaluator comes to mind their destruction. */
const Expr *statement_value(Evaluator *ev, const Expr *expr);

/* --- number.c --- */

/* These two bring the value into the type's range, and always succeed. */
bool yield_integer(const Type *type, __int128 value, Constant *out);
bool yield_real(Evaluator *ev, const Type *type, long double value, Constant *out);
__int128 wrap_integer(__int128 value, unsigned bits, bool is_signed);
bool number_convert(Evaluator *ev, const Type *from, const Type *to, Number *number);
/* Any operator but the logical ones. `type` is the left operand's. */
bool number_operate(Evaluator *ev, BinaryOp op, const Type *type, Number left, Number right,
                    Number *result);
bool complex_operate(Evaluator *ev, const Expr *expr, Constant left, Constant right, Constant *out);
bool comparison_holds(BinaryOp op, int order);

static inline bool is_comparison(BinaryOp op) {
    return op >= BINARY_LT && op <= BINARY_NE;
}

/* --- address.c --- */

bool fold_place(Evaluator *ev, const Expr *lvalue, ConstantAddress *place);
bool fold_pointer(Evaluator *ev, const Expr *pointer, ConstantAddress *address);
/* An operator with an address among its operands. */
bool address_operate(const Expr *expr, Constant left, Constant right, Constant *out);
/* Whether they are the addresses of two objects, of which one has no name. */
bool address_involves_literal(Constant left, Constant right);
bool address_truth(ConstantAddress address, bool *value);
bool address_is_static(ConstantAddress address);
/* 0 if it is not known. */
uint64_t base_size(const Expr *base);

static inline bool base_is_c_string(const Expr *base) {
    return base->kind == EXPR_STRING || base->kind == EXPR_PREDEFINED || base->kind == EXPR_ENCODE;
}

/* --- object_size.c --- */

bool fold_size_of_object(Evaluator *ev, const Expr *pointer, unsigned type, uint64_t *size);

/* --- read.c --- */

/* What an opaque value, a comma or a choice stands for as an lvalue; or NULL. */
const Expr *designated_operand(Evaluator *ev, const Expr *lvalue);
/* The value of an lvalue, or of a member of an aggregate rvalue. */
bool fold_read(Evaluator *ev, const Expr *source, Constant *out);
bool fold_read_at(Evaluator *ev, ConstantAddress place, const Type *type, Constant *out);
const Expr *find_aggregate(Evaluator *ev, const Expr *expr);
/* One that would have to be destroyed, as an operand. In an initialiser it stands for its list. */
bool is_unfoldable_literal(const Evaluator *ev, const Expr *expr);
/* Both ask it of every part. */
bool value_is_constant(Evaluator *ev, const Expr *item);
bool aggregate_is_constant(Evaluator *ev, const Expr *expr);

/* --- builtin.c --- */

bool fold_call(Evaluator *ev, const Expr *call, Constant *out);

static inline const Expr *argument(const Expr *call, size_t index) {
    return call->call.args.items[index];
}

/* --- string.c --- */

/* How strings are compared or searched. */
enum { STOPS_AT_NUL = 1, IS_COUNTED = 2 };

bool fold_string_length(Evaluator *ev, const Expr *call, int unused, Constant *out);
bool fold_string_comparison(Evaluator *ev, const Expr *call, int manner, Constant *out);
bool fold_string_search(Evaluator *ev, const Expr *call, int manner, Constant *out);

#endif
