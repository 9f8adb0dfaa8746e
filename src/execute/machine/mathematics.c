/* Floating-point functions, as intrinsics and by their names in C. An optimiser folds these, so
 * their results cannot be left to the adversary. */
#include "execute/machine/machine.h"

#include <math.h>
#include <string.h>

static double power_of_two_times(double value, double exponent) {
    return value * exp2(exponent);
}

static double multiply_add(double a, double b, double c) {
    return a * b + c;
}

static void compute(Machine *m, const Call *call, int row);

#define FUNCTIONS(F)                                                                               \
    F(fabs, .of_one = fabs), F(sqrt, .of_one = sqrt), F(cbrt, .of_one = cbrt),                     \
        F(floor, .of_one = floor), F(ceil, .of_one = ceil), F(trunc, .of_one = trunc),             \
        F(round, .of_one = round), F(lround, .of_one = round), F(llround, .of_one = round),        \
        F(rint, .of_one = rint), F(lrint, .of_one = rint), F(llrint, .of_one = rint),              \
        F(nearbyint, .of_one = rint), F(roundeven, .of_one = rint), F(sin, .of_one = sin),         \
        F(cos, .of_one = cos), F(tan, .of_one = tan), F(asin, .of_one = asin),                     \
        F(acos, .of_one = acos), F(atan, .of_one = atan), F(sinh, .of_one = sinh),                 \
        F(cosh, .of_one = cosh), F(tanh, .of_one = tanh), F(exp, .of_one = exp),                   \
        F(exp2, .of_one = exp2), F(exp10, .of_one = exp10), F(log, .of_one = log),                 \
        F(log2, .of_one = log2), F(log10, .of_one = log10), F(pow, .of_two = pow),                 \
        F(powi, .of_two = pow), F(fmod, .of_two = fmod), F(atan2, .of_two = atan2),                \
        F(hypot, .of_two = hypot), F(copysign, .of_two = copysign), F(fmin, .of_two = fmin),       \
        F(fmax, .of_two = fmax), F(minnum, .of_two = fmin), F(maxnum, .of_two = fmax),             \
        F(minimum, .of_two = fmin), F(maximum, .of_two = fmax),                                    \
        F(ldexp, .of_two = power_of_two_times), F(fma, .of_three = fma),                           \
        F(fmuladd, .of_three = multiply_add)

#define ROW_NUMBER(name, ...) ROW_##name
#define ROW_FUNCTION(name, ...) {__VA_ARGS__}
#define ROW_BUILTIN(name, ...) {#name, compute, ROW_##name}

enum { FUNCTIONS(ROW_NUMBER) };

static const struct {
    double (*of_one)(double);
    double (*of_two)(double, double);
    double (*of_three)(double, double, double);
} functions[] = {FUNCTIONS(ROW_FUNCTION)};

static const Builtin builtins[] = {FUNCTIONS(ROW_BUILTIN)};

static double read_lane(const Call *call, unsigned position, unsigned lane, bool *is_defined) {
    Shape shape = call->list.operands[position].shape;
    const Byte *bytes =
        call->arguments[position] + (lane < shape.lanes ? lane * shape.lane_size : 0);
    *is_defined &= bytes_are_defined(bytes, shape.lane_size);
    return shape.kind == SHAPE_FLOAT
               ? bytes_read_float(bytes, shape.lane_size)
               : (double)wide_signed(wide_read(bytes, shape.lane_size), shape.lane_bits);
}

static void compute(Machine *m, const Call *call, int row) {
    Shape shape = call->list.result;
    if (!call->list.count || call->list.operands->shape.kind != SHAPE_FLOAT)
        machine_end(m, END_UNPLAYABLE,
                    "it calls a mathematical function with other types than C's");
    for (unsigned lane = 0; lane < shape.lanes; lane++) {
        double in[3] = {0};
        bool is_defined = true;
        for (unsigned i = 0; i < call->list.count && i < COUNT(in); i++)
            in[i] = read_lane(call, i, lane, &is_defined);
        double value = functions[row].of_one   ? functions[row].of_one(in[0])
                       : functions[row].of_two ? functions[row].of_two(in[0], in[1])
                                               : functions[row].of_three(in[0], in[1], in[2]);
        Byte *out = call->result + lane * shape.lane_size;
        if (!is_defined)
            bytes_undefine(out, shape.lane_size);
        else if (shape.kind == SHAPE_FLOAT)
            bytes_write_float(out, shape.lane_size, value);
        else
            wide_write(out, shape, fabs(value) < 0x1p63 ? (int64_t)value : 0);
    }
}

/* The mask has two bits for NaNs, and then one for each class from -infinity to +infinity. */
static void classify(Machine *m, const Call *call, int variant) {
    enum { QUIET_NAN = 1, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    (void)variant;
    uint64_t mask = call_argument(m, call, 1);
    size_t size = call->list.operands->shape.lane_size;
    double least_normal = size == 2 ? 0x1p-14 : size == 4 ? 0x1p-126 : 0x1p-1022;
    for (unsigned lane = 0; lane < call->list.result.lanes; lane++) {
        bool is_defined = true;
        double value = read_lane(call, 0, lane, &is_defined);
        int rank = (value != 0) + (fabs(value) >= least_normal) + (isinf(value) != 0);
        int bit = isnan(value)     ? QUIET_NAN
                  : signbit(value) ? NEGATIVE_ZERO - rank
                                   : POSITIVE_ZERO + rank;
        call->result[lane] = (Byte){mask >> bit & 1, .undefined = !is_defined};
    }
}

/* The result is a pair: the fraction, and then the whole part. */
static void split(Machine *m, const Call *call, int variant) {
    (void)variant;
    if (!call->list.count || call->list.operands->shape.lanes != 1)
        machine_end(m, END_UNPLAYABLE, "it computes with a type that cannot be executed");
    size_t size = call->list.operands->shape.size;
    bool is_defined = true;
    double whole = 0, fraction = modf(read_lane(call, 0, 0, &is_defined), &whole);
    bytes_write_float(call->result, size, fraction);
    bytes_write_float(call->result + call->list.result.size / 2, size, whole);
    if (!is_defined)
        bytes_undefine(call->result, call->list.result.size);
}

const Builtin *mathematics_find(const char *name) {
    static const Builtin others[] = {{"llvm.is.fpclass*", classify, 0}, {"llvm.modf.*", split, 0}};
    const Builtin *other = builtin_among(others, COUNT(others), name);
    if (other)
        return other;
    bool is_intrinsic = string_starts_with(name, "llvm.");
    name += is_intrinsic ? strlen("llvm.") : 0;
    for (size_t i = 0; i < COUNT(builtins); i++) {
        if (!string_starts_with(name, builtins[i].name))
            continue;
        const char *rest = name + strlen(builtins[i].name);
        if (is_intrinsic ? *rest == '.' : !*rest || (strchr("fl", *rest) && !rest[1]))
            return &builtins[i];
    }
    return NULL;
}
