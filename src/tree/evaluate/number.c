/* Arithmetic in the target's types. */
#include "tree/evaluate/evaluator.h"

#include <math.h>

typedef unsigned __int128 Bits;

static unsigned width_of(const Type *type) {
    return type_is_bool(type) ? 1 : (unsigned)type->size * 8;
}

__int128 wrap_integer(__int128 value, unsigned bits, bool is_signed) {
    unsigned spare = 128 - bits;
    Bits raised = (Bits)value << spare;
    return is_signed ? (__int128)raised >> spare : (__int128)(raised >> spare);
}

static __int128 wrap_to(const Type *type, __int128 value) {
    return wrap_integer(value, width_of(type), type_is_signed(type));
}

static long double round_to_half(long double value) {
    enum { PRECISION = 11, LEAST_EXPONENT = -24, LARGEST = 65504 };
    if (!isfinite(value))
        return value;
    int exponent = 0;
    frexpl(value, &exponent);
    int step = exponent - PRECISION < LEAST_EXPONENT ? LEAST_EXPONENT : exponent - PRECISION;
    long double rounded = ldexpl(nearbyintl(ldexpl(value, -step)), step);
    return fabsl(rounded) > LARGEST ? copysignl(INFINITY, value) : rounded;
}

static long double round_to(Evaluator *ev, const Type *type, long double value) {
    switch (type->size) {
    case 2: return round_to_half(value);
    case sizeof(float): return (float)value;
    case sizeof(double): return (double)value;
    default: ev->used_long_double |= value != (double)value && !isnan(value); return value;
    }
}

bool yield_integer(const Type *type, __int128 value, Constant *out) {
    *out = (Constant){.kind = CONSTANT_INTEGER, .number.integer = wrap_to(type, value)};
    return true;
}

bool yield_real(Evaluator *ev, const Type *type, long double value, Constant *out) {
    *out = (Constant){.kind = CONSTANT_FLOAT, .number.real = round_to(ev, type, value)};
    return true;
}

/* Out of range, the value saturates. */
static bool real_to_integer(const Evaluator *ev, const Type *to, Number *number) {
    bool is_signed = type_is_signed(to);
    unsigned value_bits = width_of(to) - is_signed;
    long double whole = truncl(number->real), limit = ldexpl(1, (int)value_bits);
    __int128 largest = (__int128)(~(Bits)0 >> (128 - value_bits));
    if (whole < limit && whole >= (is_signed ? -limit : 0)) {
        number->integer = is_signed ? (__int128)whole : (__int128)(Bits)whole;
        return true;
    }
    number->integer = whole > 0 ? largest : whole < 0 && is_signed ? ~largest : 0;
    return tolerates_undefined(ev);
}

bool number_convert(Evaluator *ev, const Type *from, const Type *to, Number *number) {
    bool from_real = type_is_floating(from);
    if (type_is_floating(to)) {
        long double value = from_real              ? number->real
                            : type_is_signed(from) ? (long double)number->integer
                                                   : (long double)(Bits)number->integer;
        *number = (Number){.real = round_to(ev, to, value)};
        return true;
    }
    if (type_is_bool(to))
        number->integer = from_real ? number->real != 0 : number->integer != 0;
    else if (from_real && !real_to_integer(ev, to, number))
        return false;
    *number = (Number){.integer = wrap_to(to, number->integer)};
    return true;
}

bool comparison_holds(BinaryOp op, int order) {
    switch (op) {
    case BINARY_LT: return order < 0;
    case BINARY_GT: return order > 0;
    case BINARY_LE: return order <= 0;
    case BINARY_GE: return order >= 0;
    case BINARY_EQ: return order == 0;
    default: return order != 0;
    }
}

/* A negative count shifts the other way, and one that is too large shifts all it can. */
static bool shift(const Evaluator *ev, BinaryOp op, const Type *type, __int128 value,
                  __int128 count, __int128 *result) {
    unsigned width = width_of(type);
    bool goes_left = (op == BINARY_SHL) == (count >= 0);
    Bits distance = count < 0 ? -(Bits)count : (Bits)count;
    bool is_defined = count >= 0 && distance < width;
    if (distance >= width)
        distance = width - 1;
    if (goes_left) {
        *result = wrap_to(type, (__int128)((Bits)value << distance));
        bool loses_bits = distance && (Bits)value >> (width - distance);
        is_defined &= !type_is_signed(type) || (value >= 0 && !loses_bits);
    } else {
        *result = type_is_signed(type) ? value >> distance : (__int128)((Bits)value >> distance);
    }
    return is_defined || tolerates_undefined(ev);
}

static bool divide(const Evaluator *ev, BinaryOp op, const Type *type, __int128 left,
                   __int128 right, __int128 *result) {
    if (!right)
        return false;
    if (!type_is_signed(type)) {
        *result = (__int128)(op == BINARY_DIV ? (Bits)left / right : (Bits)left % right);
        return true;
    }
    if (right != -1) {
        *result = op == BINARY_DIV ? left / right : left % right;
        return true;
    }
    __int128 negated = wrap_to(type, (__int128)-(Bits)left);
    *result = op == BINARY_DIV ? negated : 0;
    return !left || negated != left || tolerates_undefined(ev);
}

static bool operate_on_integers(const Evaluator *ev, BinaryOp op, const Type *type, __int128 left,
                                __int128 right, __int128 *result) {
    __int128 exact = 0;
    bool overflows = false;
    switch (op) {
    case BINARY_ADD: overflows = __builtin_add_overflow(left, right, &exact); break;
    case BINARY_SUB: overflows = __builtin_sub_overflow(left, right, &exact); break;
    case BINARY_MUL: overflows = __builtin_mul_overflow(left, right, &exact); break;
    case BINARY_AND: exact = left & right; break;
    case BINARY_XOR: exact = left ^ right; break;
    case BINARY_OR: exact = left | right; break;
    case BINARY_DIV:
    case BINARY_REM: return divide(ev, op, type, left, right, result);
    case BINARY_SHL:
    case BINARY_SHR: return shift(ev, op, type, left, right, result);
    default: {
        bool is_less = type_is_signed(type) ? left < right : (Bits)left < (Bits)right;
        *result = comparison_holds(op, is_less ? -1 : left != right);
        return true;
    }
    }
    *result = wrap_to(type, exact);
    return !type_is_signed(type) || (!overflows && *result == exact) || tolerates_undefined(ev);
}

/* Anything up to a double is computed in double, as rounding twice from long double can err. */
static long double combine_reals(BinaryOp op, const Type *type, long double a, long double b) {
    bool is_wide = type->size > sizeof(double);
    switch (op) {
    case BINARY_ADD: return is_wide ? a + b : (double)a + (double)b;
    case BINARY_SUB: return is_wide ? a - b : (double)a - (double)b;
    case BINARY_MUL: return is_wide ? a * b : (double)a * (double)b;
    default: return is_wide ? a / b : (double)a / (double)b;
    }
}

static bool operate_on_reals(Evaluator *ev, BinaryOp op, const Type *type, long double left,
                             long double right, Number *result) {
    if (is_comparison(op)) {
        result->integer = isunordered(left, right)
                              ? op == BINARY_NE
                              : comparison_holds(op, left < right ? -1 : left > right);
        return true;
    }
    result->real = round_to(ev, type, combine_reals(op, type, left, right));
    if (!isnan(result->real))
        return true;
    /* The sign of a fresh NaN differs from host to host. */
    result->real = isnan(left) ? left : isnan(right) ? right : NAN;
    return tolerates_undefined(ev);
}

bool number_operate(Evaluator *ev, BinaryOp op, const Type *type, Number left, Number right,
                    Number *result) {
    *result = (Number){0};
    if (type_is_floating(type))
        return operate_on_reals(ev, op, type, left.real, right.real, result);
    return operate_on_integers(ev, op, type, left.integer, right.integer, &result->integer);
}

/* a * b + c * d, or their difference. */
static bool sum_products(Evaluator *ev, BinaryOp op, const Type *type, Number a, Number b, Number c,
                         Number d, Number *result) {
    return number_operate(ev, BINARY_MUL, type, a, b, &a) &&
           number_operate(ev, BINARY_MUL, type, c, d, &c) &&
           number_operate(ev, op, type, a, c, result);
}

static bool divide_complex(Evaluator *ev, const Type *type, Constant x, Constant y, Constant *out) {
    Number a = x.number, b = x.imaginary, c = y.number, d = y.imaginary, norm, real, imaginary;
    return sum_products(ev, BINARY_ADD, type, c, c, d, d, &norm) &&
           sum_products(ev, BINARY_ADD, type, a, c, b, d, &real) &&
           sum_products(ev, BINARY_SUB, type, b, c, a, d, &imaginary) &&
           number_operate(ev, BINARY_DIV, type, real, norm, &out->number) &&
           number_operate(ev, BINARY_DIV, type, imaginary, norm, &out->imaginary);
}

/* A real operand stays real: it scales both parts, or adds to the first alone. */
bool complex_operate(Evaluator *ev, const Expr *expr, Constant left, Constant right,
                     Constant *out) {
    BinaryOp op = expr->binary.op;
    bool left_is_real = left.kind != CONSTANT_COMPLEX;
    bool right_is_real = right.kind != CONSTANT_COMPLEX;
    const Type *type = (left_is_real ? expr->binary.right : expr->binary.left)->type->element;
    Number a = left.number, b = left.imaginary, c = right.number, d = right.imaginary;
    if (is_comparison(op))
        return number_operate(ev, BINARY_EQ, type, a, c, &a) &&
               number_operate(ev, BINARY_EQ, type, b, d, &b) &&
               yield_integer(expr->type, (a.integer && b.integer) == (op == BINARY_EQ), out);

    *out = (Constant){.kind = CONSTANT_COMPLEX};
    if (op == BINARY_ADD || op == BINARY_SUB) {
        if (left_is_real || right_is_real)
            out->imaginary.real = right_is_real ? b.real : op == BINARY_ADD ? d.real : -d.real;
        else if (!number_operate(ev, op, type, b, d, &out->imaginary))
            return false;
        return number_operate(ev, op, type, a, c, &out->number);
    }
    if (right_is_real || (left_is_real && op == BINARY_MUL))
        return number_operate(ev, op, type, a, c, &out->number) &&
               number_operate(ev, op, type, left_is_real ? a : b, left_is_real ? d : c,
                              &out->imaginary);
    bool folds = op == BINARY_DIV
                     ? divide_complex(ev, type, left, right, out)
                     : sum_products(ev, BINARY_SUB, type, a, c, b, d, &out->number) &&
                           sum_products(ev, BINARY_ADD, type, a, d, b, c, &out->imaginary);
    /* Annex G's recovery of infinities is not modelled. */
    return folds && !(isnan(out->number.real) && isnan(out->imaginary.real));
}
