/* Calls to the builtins that fold. */
#include "tree/builtin_name.h"
#include "tree/evaluate/evaluator.h"
#include "tree/os_log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Bits;

typedef enum {
    BITS_LEADING_ZEROS,
    BITS_TRAILING_ZEROS,
    BITS_REDUNDANT_SIGNS,
    BITS_FIRST_SET,
    BITS_POPULATION,
    BITS_PARITY,
    BITS_SWAP_BYTES,
    BITS_REVERSE,
    BITS_ROTATE_LEFT,
    BITS_ROTATE_RIGHT,
} BitOperation;

typedef enum {
    REAL_ABSOLUTE,
    REAL_COPY_SIGN,
    REAL_MAXIMUM,
    REAL_MINIMUM,
    REAL_IS_NAN,
    REAL_IS_INFINITE,
    REAL_INFINITY_SIGN,
    REAL_IS_FINITE,
    REAL_IS_NORMAL,
    REAL_SIGN_BIT,
    REAL_CLASSIFY,
    REAL_IS_UNORDERED,
    REAL_IS_LESS_OR_GREATER,
} RealOperation;

static bool fold_first_argument(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    return fold(ev, argument(call, 0), out);
}

static bool fold_constant_string(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)ev, (void)unused;
    *out = (Constant){CONSTANT_ADDRESS, .address.base = call};
    return true;
}

static bool fold_constant_p(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    const Expr *operand = argument(call, 0);
    FoldLimits limits = ev->folding.limits;
    Evaluator inner = {{FOLD_ANY, ev->folding.initialized, .limits = limits},
                       .reading = ev->reading};
    Constant value;
    TypeKind kind = operand->type->kind;
    bool is_constant = kind != TYPE_VECTOR && kind != TYPE_OBJECT_POINTER &&
                       kind != TYPE_BLOCK_POINTER && fold(&inner, operand, &value);
    if (is_constant && value.kind == CONSTANT_ADDRESS && value.address.base)
        is_constant = value.address.base->kind == EXPR_STRING && !value.address.offset;
    else if (limits.denies_constant_pointers && kind == TYPE_POINTER)
        is_constant = false;
    /* Otherwise the optimiser may yet find it constant. */
    bool is_decided = is_constant || limits.settles_constant_p_at_once ||
                      ev->folding.settles_constant_p || ev->folding.mode == FOLD_INITIALIZER ||
                      expr_shows_side_effects(operand);
    return is_decided && yield_integer(call->type, is_constant, out);
}

static bool fold_object_size(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    __int128 type = 0;
    uint64_t size = 0;
    if (!fold_integer(ev, argument(call, 1), &type))
        return false;
    if (fold_size_of_object(ev, argument(call, 0), (unsigned)type, &size))
        return yield_integer(call->type, size, out);
    return expr_shows_side_effects(argument(call, 0)) &&
           yield_integer(call->type, type & 2 ? 0 : -1, out);
}

static bool fold_log_size(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)ev, (void)unused;
    OsLogLayout layout;
    return os_log_layout(call, 0, &layout) && yield_integer(call->type, layout.size, out);
}

/* GCC's numbers for the classes of types. */
static bool fold_type_class(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)ev, (void)unused;
    const Type *type = argument(call, 0)->type;
    int number = type_is_void(type)           ? 0
                 : type->kind == TYPE_BOOL    ? 4
                 : type_is_integer(type)      ? 1
                 : type_is_floating(type)     ? 8
                 : type->kind == TYPE_COMPLEX ? 9
                 : type->kind == TYPE_RECORD  ? 12 + type_is_union(type)
                 : type->kind == TYPE_VECTOR  ? 19
                 : type->kind == TYPE_POINTER || type->kind == TYPE_FUNCTION || type_is_array(type)
                     ? 5
                     : -1;
    return yield_integer(call->type, number, out);
}

static unsigned significant_bits(Bits bits) {
    unsigned count = 0;
    for (; bits; bits >>= 1)
        count++;
    return count;
}

static unsigned population(Bits bits) {
    unsigned count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

static Bits reverse_groups(Bits bits, unsigned width, unsigned group) {
    Bits reversed = 0;
    for (unsigned at = 0; at < width; at += group)
        reversed = reversed << group | (bits >> at & ((1U << group) - 1));
    return reversed;
}

static Bits operate_on_bits(BitOperation operation, Bits bits, unsigned width, unsigned count) {
    switch (operation) {
    case BITS_LEADING_ZEROS: return width - significant_bits(bits);
    case BITS_TRAILING_ZEROS: return significant_bits(bits & -bits) - 1;
    case BITS_REDUNDANT_SIGNS:
        bits = bits >> (width - 1) ? (Bits)wrap_integer((__int128)~bits, width, false) : bits;
        return width - 1 - significant_bits(bits);
    case BITS_FIRST_SET: return significant_bits(bits & -bits);
    case BITS_POPULATION: return population(bits);
    case BITS_PARITY: return population(bits) & 1;
    case BITS_SWAP_BYTES: return reverse_groups(bits, width, 8);
    case BITS_REVERSE: return reverse_groups(bits, width, 1);
    case BITS_ROTATE_LEFT: return count ? bits << count | bits >> (width - count) : bits;
    default: return count ? bits >> count | bits << (width - count) : bits;
    }
}

static bool fold_bits(Evaluator *ev, const Expr *call, int operation, Constant *out) {
    __int128 value = 0, second = 0;
    bool has_second = call->call.args.count > 1;
    if (!type_is_integer(argument(call, 0)->type) || !fold_integer(ev, argument(call, 0), &value) ||
        (has_second && !fold_integer(ev, argument(call, 1), &second)))
        return false;
    if (!value && (operation == BITS_LEADING_ZEROS || operation == BITS_TRAILING_ZEROS))
        return has_second && yield_integer(call->type, second, out);
    unsigned width = (unsigned)argument(call, 0)->type->size * 8;
    Bits bits = (Bits)wrap_integer(value, width, false);
    return yield_integer(
        call->type, (__int128)operate_on_bits(operation, bits, width, (Bits)second % width), out);
}

static bool fold_absolute(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    __int128 value = 0;
    return fold_integer(ev, argument(call, 0), &value) &&
           yield_integer(call->type, value < 0 ? -value : value, out) && out->number.integer >= 0;
}

static bool fold_infinity(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    return yield_real(ev, call->type, INFINITY, out);
}

static bool fold_nan(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    const Expr *payload = expr_skip_casts(argument(call, 0));
    if (payload->kind != EXPR_STRING)
        return false;
    const char *text = payload->string.length ? payload->string.bytes : "";
    char *end = NULL;
    uint64_t bits = strtoull(text, &end, 0);
    if (*end || (bits && call->type->size > sizeof(double)))
        return false;
    /* A float's payload lies in the high bits of a double's. */
    bits = (call->type->size == sizeof(float) ? bits << 29 : bits) & ((UINT64_C(1) << 51) - 1);
    bits |= UINT64_C(0x7ff8) << 48;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return yield_real(ev, call->type, value, out);
}

static bool fold_complex(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    *out = (Constant){.kind = CONSTANT_COMPLEX};
    return fold_real(ev, argument(call, 0), &out->number.real) &&
           fold_real(ev, argument(call, 1), &out->imaginary.real);
}

static bool is_normal(const Type *type, long double value) {
    return type->size == sizeof(float)    ? isnormal((float)value)
           : type->size == sizeof(double) ? isnormal((double)value)
                                          : isnormal(value);
}

static bool fold_reals(Evaluator *ev, const Expr *call, int operation, Constant *out) {
    const Expr *first = argument(call, operation == REAL_CLASSIFY ? 5 : 0);
    long double x = 0, y = 0;
    if (!fold_real(ev, first, &x) ||
        (call->call.args.count == 2 && !fold_real(ev, argument(call, 1), &y)))
        return false;
    const Type *type = call->type;
    switch (operation) {
    case REAL_ABSOLUTE: return yield_real(ev, type, fabsl(x), out);
    case REAL_COPY_SIGN: return yield_real(ev, type, copysignl(x, y), out);
    case REAL_MAXIMUM: return yield_real(ev, type, x == y && signbit(x) ? y : fmaxl(x, y), out);
    case REAL_MINIMUM: return yield_real(ev, type, x == y && signbit(y) ? y : fminl(x, y), out);
    case REAL_IS_NAN: return yield_integer(type, isnan(x) != 0, out);
    case REAL_IS_INFINITE: return yield_integer(type, isinf(x) != 0, out);
    case REAL_INFINITY_SIGN: return yield_integer(type, isinf(x) ? (x < 0 ? -1 : 1) : 0, out);
    case REAL_IS_FINITE: return yield_integer(type, isfinite(x) != 0, out);
    case REAL_IS_NORMAL: return yield_integer(type, is_normal(first->type, x), out);
    case REAL_SIGN_BIT: return yield_integer(type, signbit(x) != 0, out);
    case REAL_IS_UNORDERED: return yield_integer(type, isunordered(x, y), out);
    case REAL_IS_LESS_OR_GREATER: return yield_integer(type, islessgreater(x, y), out);
    default: {
        size_t choice = isnan(x)                    ? 0
                        : isinf(x)                  ? 1
                        : is_normal(first->type, x) ? 2
                        : x != 0                    ? 3
                                                    : 4;
        return fold(ev, argument(call, choice), out);
    }
    }
}

static bool fold_quiet_comparison(Evaluator *ev, const Expr *call, int op, Constant *out) {
    Number left = {0}, right = {0}, result;
    return fold_real(ev, argument(call, 0), &left.real) &&
           fold_real(ev, argument(call, 1), &right.real) &&
           number_operate(ev, op, argument(call, 0)->type, left, right, &result) &&
           yield_integer(call->type, result.integer, out);
}

/* Sizes up to a pointer's are lock-free on every target, given their natural alignment. */
static bool fold_lock_free(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    __int128 size = 0;
    if (!fold_integer(ev, argument(call, 0), &size) || size <= 0 || size & (size - 1) ||
        size > argument(call, 0)->type->size)
        return false;
    if (call->call.args.count > 1 && size > 1) {
        const Expr *pointer = expr_skip_implicit_casts(argument(call, 1));
        ConstantAddress address;
        bool is_null = fold_pointer(ev, argument(call, 1), &address) && !address.base;
        if (!is_null && !(type_is_pointer(pointer->type) && pointer->type->pointee->align >= size))
            return false;
    }
    return yield_integer(call->type, 1, out);
}

typedef struct {
    const char *name;
    const char *suffixes; /* of its variants for other types, each followed by a space */
    size_t argument_count;
    bool (*fold)(Evaluator *ev, const Expr *call, int variant, Constant *out);
    int variant;
} FoldedBuiltin;

/* Only the string functions fold under their library names too. */
static const FoldedBuiltin folded_builtins[] = {
    {"__builtin_expect", "_with_probability ", 1, fold_first_argument, 0},
    {"__builtin_constant_p", "", 1, fold_constant_p, 0},
    {"__builtin_classify_type", "", 1, fold_type_class, 0},
    {"__builtin_object_size", "", 2, fold_object_size, 0},
    {"__builtin_dynamic_object_size", "", 2, fold_object_size, 0},
    {"__builtin_os_log_format_buffer_size", "", 1, fold_log_size, 0},
    {"__builtin___CFStringMakeConstantString", "", 1, fold_constant_string, 0},
    {"__builtin___NSStringMakeConstantString", "", 1, fold_constant_string, 0},
    {"__builtin_clz", INTEGER_SUFFIXES, 1, fold_bits, BITS_LEADING_ZEROS},
    {"__builtin_ctz", INTEGER_SUFFIXES, 1, fold_bits, BITS_TRAILING_ZEROS},
    {"__builtin_clrsb", INTEGER_SUFFIXES, 1, fold_bits, BITS_REDUNDANT_SIGNS},
    {"__builtin_ffs", INTEGER_SUFFIXES, 1, fold_bits, BITS_FIRST_SET},
    {"__builtin_popcount", INTEGER_SUFFIXES, 1, fold_bits, BITS_POPULATION},
    {"__builtin_parity", INTEGER_SUFFIXES, 1, fold_bits, BITS_PARITY},
    {"__builtin_bswap", WIDTH_SUFFIXES, 1, fold_bits, BITS_SWAP_BYTES},
    {"__builtin_bitreverse", WIDTH_SUFFIXES, 1, fold_bits, BITS_REVERSE},
    {"__builtin_rotateleft", WIDTH_SUFFIXES, 2, fold_bits, BITS_ROTATE_LEFT},
    {"__builtin_rotateright", WIDTH_SUFFIXES, 2, fold_bits, BITS_ROTATE_RIGHT},
    {"__builtin_abs", "", 1, fold_absolute, 0},
    {"__builtin_labs", "", 1, fold_absolute, 0},
    {"__builtin_llabs", "", 1, fold_absolute, 0},
    {"__builtin_inf", REAL_SUFFIXES, 0, fold_infinity, 0},
    {"__builtin_huge_val", REAL_SUFFIXES, 0, fold_infinity, 0},
    {"__builtin_nan", REAL_SUFFIXES, 1, fold_nan, 0},
    {"__builtin_complex", "", 2, fold_complex, 0},
    {"__builtin_fabs", REAL_SUFFIXES, 1, fold_reals, REAL_ABSOLUTE},
    {"__builtin_copysign", REAL_SUFFIXES, 2, fold_reals, REAL_COPY_SIGN},
    {"__builtin_fmax", REAL_SUFFIXES, 2, fold_reals, REAL_MAXIMUM},
    {"__builtin_fmin", REAL_SUFFIXES, 2, fold_reals, REAL_MINIMUM},
    {"__builtin_isnan", "", 1, fold_reals, REAL_IS_NAN},
    {"__builtin_isinf", "", 1, fold_reals, REAL_IS_INFINITE},
    {"__builtin_isinf_sign", "", 1, fold_reals, REAL_INFINITY_SIGN},
    {"__builtin_isfinite", "", 1, fold_reals, REAL_IS_FINITE},
    {"__builtin_isnormal", "", 1, fold_reals, REAL_IS_NORMAL},
    {"__builtin_signbit", REAL_SUFFIXES, 1, fold_reals, REAL_SIGN_BIT},
    {"__builtin_fpclassify", "", 6, fold_reals, REAL_CLASSIFY},
    {"__builtin_isunordered", "", 2, fold_reals, REAL_IS_UNORDERED},
    {"__builtin_islessgreater", "", 2, fold_reals, REAL_IS_LESS_OR_GREATER},
    {"__builtin_isless", "", 2, fold_quiet_comparison, BINARY_LT},
    {"__builtin_islessequal", "", 2, fold_quiet_comparison, BINARY_LE},
    {"__builtin_isgreater", "", 2, fold_quiet_comparison, BINARY_GT},
    {"__builtin_isgreaterequal", "", 2, fold_quiet_comparison, BINARY_GE},
    {"__atomic_always_lock_free", "", 2, fold_lock_free, 0},
    {"__atomic_is_lock_free", "", 2, fold_lock_free, 0},
    {"__c11_atomic_is_lock_free", "", 1, fold_lock_free, 0},
    {"strlen", "", 1, fold_string_length, 0},
    {"strcmp", "", 2, fold_string_comparison, STOPS_AT_NUL},
    {"strncmp", "", 3, fold_string_comparison, STOPS_AT_NUL | IS_COUNTED},
    {"memcmp", "", 3, fold_string_comparison, IS_COUNTED},
    {"bcmp", "", 3, fold_string_comparison, IS_COUNTED},
    {"strchr", "", 2, fold_string_search, STOPS_AT_NUL},
    {"memchr", "", 3, fold_string_search, IS_COUNTED},
    {"wcslen", "", 1, fold_string_length, 0},
    {"wcscmp", "", 2, fold_string_comparison, STOPS_AT_NUL},
    {"wcsncmp", "", 3, fold_string_comparison, STOPS_AT_NUL | IS_COUNTED},
    {"wmemcmp", "", 3, fold_string_comparison, IS_COUNTED},
    {"wcschr", "", 2, fold_string_search, STOPS_AT_NUL},
    {"wmemchr", "", 3, fold_string_search, IS_COUNTED},
};

bool fold_call(Evaluator *ev, const Expr *call, Constant *out) {
    const FunctionDecl *callee = expr_direct_callee(call);
    if (!callee || !callee->builtin)
        return false;
    const char *library_name = builtin_library_name(callee->builtin);
    for (size_t i = 0; i < COUNT(folded_builtins); i++) {
        const FoldedBuiltin *row = &folded_builtins[i];
        if (builtin_is_named(callee->builtin, row->name, row->suffixes) ||
            string_equal(library_name, row->name))
            return call->call.args.count >= row->argument_count &&
                   row->fold(ev, call, row->variant, out);
    }
    return false;
}
