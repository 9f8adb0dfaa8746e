/* Folding rvalues, and the folder's entry points. `fold` is a recursive interpreter whose values
 * are numbers, complex numbers and addresses. It builds no aggregates: a read of a member finds
 * that member's part of the initialiser (read.c), and a vector is folded once for each lane. An
 * address may be of any object while folding is under way, but must be static in the result. */
#include "tree/evaluate/evaluator.h"

#include <stdlib.h>

bool fold_integer(Evaluator *ev, const Expr *expr, __int128 *value) {
    Constant result;
    if (!fold(ev, expr, &result) || result.kind != CONSTANT_INTEGER)
        return false;
    *value = result.number.integer;
    return true;
}

bool fold_real(Evaluator *ev, const Expr *expr, long double *value) {
    Constant result;
    if (!fold(ev, expr, &result) || result.kind != CONSTANT_FLOAT)
        return false;
    *value = result.number.real;
    return true;
}

static bool constant_truth(Constant value, bool *truth) {
    if (value.kind == CONSTANT_ADDRESS)
        return address_truth(value.address, truth);
    *truth = value.number.integer || value.number.real != 0 || value.imaginary.integer ||
             value.imaginary.real != 0;
    return value.kind != CONSTANT_LABEL_DIFFERENCE;
}

bool fold_truth(Evaluator *ev, const Expr *expr, bool *value) {
    Constant result;
    return fold(ev, expr, &result) && constant_truth(result, value);
}

bool fold_zero(const Type *type, Constant *out) {
    type = value_type(type);
    *out = (Constant){.kind = type_is_pointer(type)        ? CONSTANT_ADDRESS
                              : type_is_floating(type)     ? CONSTANT_FLOAT
                              : type->kind == TYPE_COMPLEX ? CONSTANT_COMPLEX
                                                           : CONSTANT_INTEGER};
    return true;
}

static bool fold_lane(Evaluator *ev, const Expr *vector, uint64_t lane, Constant *out) {
    uint64_t outer = ev->lane;
    ev->lane = lane;
    bool folds = fold(ev, vector, out);
    ev->lane = outer;
    return folds;
}

/* For a value that is not used: it must fold all the same, or it might have an effect. */
bool fold_ignored(Evaluator *ev, const Expr *expr) {
    Constant unused;
    if (ev->folding.mode == FOLD_VALUE_ONLY)
        return true;
    if (is_unfoldable_literal(ev, expr))
        return false;
    if (expr->is_lvalue)
        return fold_place(ev, expr, &unused.address);
    if (type_is_aggregate(expr->type))
        return aggregate_is_constant(ev, expr);
    uint64_t lanes = expr->type->kind == TYPE_VECTOR ? expr->type->count : 1;
    for (uint64_t lane = 0; lane < lanes; lane++)
        if (!fold_lane(ev, expr, lane, &unused))
            return false;
    return true;
}

static bool yield_address(ConstantAddress address, Constant *out) {
    *out = (Constant){.kind = CONSTANT_ADDRESS, .address = address};
    return true;
}

/* On vectors, true is all ones. */
static bool yield_truth(const Type *type, bool truth, Constant *out) {
    return yield_integer(value_type(type), truth && type->kind == TYPE_VECTOR ? -1 : truth, out);
}

static bool fold_conversion(Evaluator *ev, const Expr *cast, Constant *out) {
    const Type *from = value_type(cast->cast.operand->type), *to = value_type(cast->type);
    if (!fold(ev, cast->cast.operand, out))
        return false;
    if (out->kind == CONSTANT_ADDRESS)
        return cast->cast.kind == CAST_INTEGER && to->size == from->size;
    if (out->kind == CONSTANT_LABEL_DIFFERENCE)
        return cast->cast.kind == CAST_INTEGER && to->size <= from->size;

    bool stays_complex = to->kind == TYPE_COMPLEX;
    from = from->kind == TYPE_COMPLEX ? from->element : from;
    to = stays_complex ? to->element : to;
    out->kind = stays_complex          ? CONSTANT_COMPLEX
                : type_is_floating(to) ? CONSTANT_FLOAT
                                       : CONSTANT_INTEGER;
    if (!stays_complex)
        out->imaginary = (Number){0};
    return number_convert(ev, from, to, &out->number) &&
           number_convert(ev, from, to, &out->imaginary);
}

static bool fold_pointer_to_integer(Evaluator *ev, const Expr *cast, Constant *out) {
    const Type *pointer = cast->cast.operand->type;
    ConstantAddress address;
    if (!fold_pointer(ev, cast->cast.operand, &address))
        return false;
    if (!address.base)
        return yield_integer(cast->type, wrap_integer(address.offset, pointer->size * 8, false),
                             out);
    address.is_reinterpreted = true;
    return cast->type->size == pointer->size && yield_address(address, out);
}

static bool fold_pointer_conversion(Evaluator *ev, const Expr *cast, Constant *out) {
    if (!type_is_pointer(cast->type)) {
        const Type *from = cast->cast.operand->type, *to = cast->type;
        return from->kind == TYPE_VECTOR && to->kind == TYPE_VECTOR && from->count == to->count &&
               type_is_floating(from->element) == type_is_floating(to->element) &&
               fold_conversion(ev, cast, out);
    }
    if (!fold(ev, cast->cast.operand, out))
        return false;
    if (out->kind == CONSTANT_INTEGER)
        return yield_address((ConstantAddress){.offset = (int64_t)out->number.integer}, out);
    out->address.is_reinterpreted |= !type_is_void(cast->type->pointee);
    return out->kind == CONSTANT_ADDRESS;
}

static bool qualifies_pointee(const Expr *cast) {
    const Type *from = cast->cast.operand->type, *to = cast->type;
    return from->kind == TYPE_POINTER && to->kind == TYPE_POINTER &&
           from->pointee->qualifiers.is_const != to->pointee->qualifiers.is_const;
}

static bool fold_cast(Evaluator *ev, const Expr *cast, Constant *out) {
    const Expr *operand = cast->cast.operand;
    ConstantAddress place;
    bool truth = false;
    switch (cast->cast.kind) {
    case CAST_LOAD: return fold_read(ev, operand, out);
    case CAST_NO_OP:
        return ev->folding.limits.reads_nothing_through_added_const && qualifies_pointee(cast)
                   ? fold_pointer_conversion(ev, cast, out)
                   : fold(ev, operand, out);
    case CAST_TO_ATOMIC:
    case CAST_FROM_ATOMIC:
    case CAST_VECTOR_SPLAT: return fold(ev, operand, out);
    case CAST_ARRAY_DECAY:
    case CAST_FUNCTION_DECAY: return fold_place(ev, operand, &place) && yield_address(place, out);
    case CAST_TO_VOID:
    case CAST_NULL_TO_POINTER: return fold_ignored(ev, operand) && fold_zero(cast->type, out);
    case CAST_POINTER_TO_INTEGER: return fold_pointer_to_integer(ev, cast, out);
    case CAST_BITCAST:
    case CAST_INTEGER_TO_POINTER:
    case CAST_POINTER_TO_OBJECT:
    case CAST_BLOCK_TO_OBJECT:
    case CAST_POINTER_TO_BLOCK: return fold_pointer_conversion(ev, cast, out);
    case CAST_POINTER_TO_BOOL:
    case CAST_INTEGER_TO_BOOL:
    case CAST_FLOAT_TO_BOOL:
    case CAST_COMPLEX_TO_BOOL:
        return fold_truth(ev, operand, &truth) && yield_integer(cast->type, truth, out);
    case CAST_BOOL_TO_SIGNED:
        return fold_truth(ev, operand, &truth) && yield_integer(cast->type, -(int)truth, out);
    case CAST_INTEGER:
    case CAST_INTEGER_TO_FLOAT:
    case CAST_FLOAT:
    case CAST_FLOAT_TO_INTEGER:
    case CAST_REAL_TO_COMPLEX:
    case CAST_COMPLEX_TO_REAL:
    case CAST_COMPLEX: return fold_conversion(ev, cast, out);
    default: return false;
    }
}

static bool negate(Evaluator *ev, const Type *type, Number *number) {
    number->real = -number->real;
    return type_is_floating(type) ||
           number_operate(ev, BINARY_SUB, type, (Number){0}, *number, number);
}

static bool fold_unary(Evaluator *ev, const Expr *expr, Constant *out) {
    const Expr *operand = expr->unary.operand;
    const Type *type = value_type(expr->type);
    ConstantAddress place;
    bool truth = false;
    switch (expr->unary.op) {
    case UNARY_PLUS: return fold(ev, operand, out);
    case UNARY_ADDRESS: return fold_place(ev, operand, &place) && yield_address(place, out);
    case UNARY_NOT: return fold_truth(ev, operand, &truth) && yield_truth(expr->type, !truth, out);
    case UNARY_MINUS:
    case UNARY_COMPLEMENT:
    case UNARY_REAL:
    case UNARY_IMAG: break;
    default: return false;
    }
    if (!(operand->is_lvalue ? fold_read : fold)(ev, operand, out) ||
        out->kind == CONSTANT_ADDRESS || out->kind == CONSTANT_LABEL_DIFFERENCE)
        return false;
    if (expr->unary.op == UNARY_REAL || expr->unary.op == UNARY_IMAG) {
        Number part = expr->unary.op == UNARY_REAL ? out->number : out->imaginary;
        fold_zero(type, out);
        out->number = part;
        return true;
    }
    bool is_minus = expr->unary.op == UNARY_MINUS;
    if (type->kind == TYPE_COMPLEX)
        return negate(ev, type->element, &out->imaginary) &&
               (!is_minus || negate(ev, type->element, &out->number));
    return is_minus ? negate(ev, type, &out->number)
                    : yield_integer(type, ~out->number.integer, out);
}

static bool fold_logical(Evaluator *ev, const Expr *expr, Constant *out) {
    bool truth = false;
    if (!fold_truth(ev, expr->binary.left, &truth))
        return false;
    bool is_decided = truth == (expr->binary.op == BINARY_LOGICAL_OR);
    return (is_decided || fold_truth(ev, expr->binary.right, &truth)) &&
           yield_truth(expr->type, truth, out);
}

static bool fold_binary(Evaluator *ev, const Expr *expr, Constant *out) {
    BinaryOp op = expr->binary.op;
    if (op == BINARY_LOGICAL_AND || op == BINARY_LOGICAL_OR)
        return fold_logical(ev, expr, out);
    if (op == BINARY_COMMA)
        return fold_ignored(ev, expr->binary.left) && fold(ev, expr->binary.right, out);

    Constant left, right;
    if (!fold(ev, expr->binary.left, &left) || !fold(ev, expr->binary.right, &right) ||
        left.kind == CONSTANT_LABEL_DIFFERENCE || right.kind == CONSTANT_LABEL_DIFFERENCE)
        return false;
    if (left.kind == CONSTANT_ADDRESS || right.kind == CONSTANT_ADDRESS)
        return !(ev->folding.limits.compares_no_literals && is_comparison(expr->binary.op) &&
                 address_involves_literal(left, right)) &&
               address_operate(expr, left, right, out);
    if (left.kind == CONSTANT_COMPLEX || right.kind == CONSTANT_COMPLEX)
        return complex_operate(ev, expr, left, right, out);
    const Type *type = value_type(expr->binary.left->type);
    fold_zero(expr->type, out);
    if (expr->binary.is_modular && right.number.integer >= 0 &&
        right.number.integer < 8 * (__int128)type->size)
        return number_operate(&(Evaluator){.folding.mode = FOLD_ANY}, op, type, left.number,
                              right.number, &out->number);
    return number_operate(ev, op, type, left.number, right.number, &out->number) &&
           (!is_comparison(op) || yield_truth(expr->type, out->number.integer, out));
}

/* An item of a vector's list may be a shorter vector. */
static bool fold_vector_list(Evaluator *ev, const Expr *list, Constant *out) {
    uint64_t lane = ev->lane;
    for (size_t i = 0; i < list->init_list.items.count; i++) {
        const Expr *item = list->init_list.items.items[i];
        uint64_t width = item->type->kind == TYPE_VECTOR ? item->type->count : 1;
        if (lane < width)
            return fold_lane(ev, item, lane, out);
        lane -= width;
    }
    return fold_zero(list->type, out);
}

static bool fold_pair(Evaluator *ev, const Expr *real, const Expr *imaginary, Constant *out) {
    Constant first = {0}, second;
    if ((real && !fold(ev, real, &first)) || !fold(ev, imaginary, &second))
        return false;
    *out = (Constant){CONSTANT_COMPLEX, .number = first.number, .imaginary = second.number};
    return true;
}

static bool fold_list(Evaluator *ev, const Expr *list, Constant *out) {
    ExprVec items = list->init_list.items;
    if (list->type->kind == TYPE_VECTOR)
        return fold_vector_list(ev, list, out);
    if (list->type->kind == TYPE_COMPLEX && items.count == 2)
        return fold_pair(ev, items.items[0], items.items[1], out);
    return items.count ? fold(ev, items.items[0], out) : fold_zero(list->type, out);
}

static bool fold_statement(Evaluator *ev, const Expr *expr, Constant *out) {
    if (!expr->statement->compound.body.count)
        return fold_zero(expr->type, out);
    Evaluator inner = *ev;
    const Expr *value = statement_value(&inner, expr);
    bool folds = value && fold(&inner, value, out);
    ev->used_long_double = inner.used_long_double;
    return folds;
}

/* A lane of a vector that has no address, or a member of such a struct. */
static bool fold_part(Evaluator *ev, const Expr *expr, Constant *out) {
    __int128 index = 0;
    if (expr->kind == EXPR_MEMBER)
        return fold_read(ev, expr, out);
    const Expr *vector = expr->subscript.base;
    return vector->type->kind == TYPE_VECTOR && fold_integer(ev, expr->subscript.index, &index) &&
           index >= 0 && index < vector->type->count && fold_lane(ev, vector, (uint64_t)index, out);
}

static bool compares_literal(const Expr *expr, void *evaluator) {
    if (expr->kind == EXPR_OPAQUE && expr->opaque.source)
        return compares_literal(expr->opaque.source, evaluator);
    Constant left, right;
    if (expr->kind == EXPR_BINARY && is_comparison(expr->binary.op) &&
        type_is_pointer(expr->binary.left->type) && fold(evaluator, expr->binary.left, &left) &&
        fold(evaluator, expr->binary.right, &right) && address_involves_literal(left, right))
        return true;
    return walk_evaluated(expr, &(Walker){.expr = compares_literal, .context = evaluator});
}

bool fold(Evaluator *ev, const Expr *expr, Constant *out) {
    if (expr->value) /* libclang's, which knows nothing of an older release's limits */
        return !(ev->folding.limits.compares_no_literals && compares_literal(expr, ev)) &&
               fold(ev, expr->value, out);
    if (expr->is_lvalue || type_is_aggregate(value_type(expr->type)) ||
        expr->type->kind == TYPE_MEMBER_POINTER)
        return false;
    bool truth = false;
    switch (expr->kind) {
    case EXPR_INTEGER:
        return yield_integer(
            expr->type,
            type_is_signed(expr->type) ? (__int128)(int64_t)expr->integer : expr->integer, out);
    case EXPR_FLOAT:
        return yield_real(ev, expr->type,
                          expr->floating.text && expr->type->size > sizeof(double)
                              ? strtold(expr->floating.text, NULL)
                              : expr->floating.value,
                          out);
    case EXPR_IMAGINARY: return fold_pair(ev, NULL, expr->operand, out);
    case EXPR_ZERO: return fold_zero(expr->type, out);
    case EXPR_CAST: return fold_cast(ev, expr, out);
    case EXPR_UNARY: return fold_unary(ev, expr, out);
    case EXPR_BINARY: return fold_binary(ev, expr, out);
    case EXPR_CONDITIONAL:
        return fold_truth(ev, expr->conditional.condition, &truth) &&
               fold(ev, truth ? expr->conditional.then : expr->conditional.otherwise, out);
    case EXPR_OPAQUE: return expr->opaque.source && fold(ev, expr->opaque.source, out);
    case EXPR_CLEANUPS: return fold(ev, expr->cleanups.operand, out) && !expr_ends_owner(expr);
    case EXPR_INIT_LIST: return fold_list(ev, expr, out);
    case EXPR_STATEMENT: return fold_statement(ev, expr, out);
    case EXPR_CALL: return fold_call(ev, expr, out);
    case EXPR_MEMBER:
    case EXPR_SUBSCRIPT: return fold_part(ev, expr, out);
    case EXPR_BLOCK:
        return !expr->block->captures.count && yield_address((ConstantAddress){.base = expr}, out);
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
        return !expr->literal.method && yield_address((ConstantAddress){.base = expr}, out);
    case EXPR_TYPE_INFO:
        return !expr->type_info.object && yield_address((ConstantAddress){.base = expr}, out);
    case EXPR_OBJC_STRING:
    case EXPR_LABEL_ADDRESS: return yield_address((ConstantAddress){.base = expr}, out);
    default: return false;
    }
}

static bool conclude(const Evaluator *ev, Constant *value) {
    value->used_long_double = ev->used_long_double;
    return value->kind != CONSTANT_ADDRESS || address_is_static(value->address);
}

bool expr_evaluate_lane(const Expr *vector, uint64_t lane, Folding folding, Constant *value) {
    Evaluator ev = {.folding = folding, .lane = lane};

    return (vector->is_lvalue ? fold_read : fold)(&ev, vector, value) && conclude(&ev, value);
}

bool expr_evaluate(const Expr *expr, Folding folding, Constant *value) {
    return expr->type->kind != TYPE_VECTOR && expr_evaluate_lane(expr, 0, folding, value);
}

const Expr *expr_find_aggregate(const Expr *aggregate, Folding folding) {
    return find_aggregate(&(Evaluator){.folding = folding}, aggregate);
}

bool expr_fold_integer(const Expr *expr, Folding folding, __int128 *value) {
    Constant result;
    if (!type_is_integer(expr->type) || !expr_evaluate(expr, folding, &result) ||
        result.kind != CONSTANT_INTEGER)
        return false;
    *value = result.number.integer;
    return true;
}

bool expr_folds(const Expr *expr, Folding folding) {
    Evaluator ev = {.folding = folding, .minds_destruction = true};
    Constant result;
    if (expr->type->kind == TYPE_VECTOR || type_is_aggregate(expr->type))
        return value_is_constant(&ev, expr);
    return (expr->is_lvalue ? fold_read : fold)(&ev, expr, &result) && conclude(&ev, &result);
}
