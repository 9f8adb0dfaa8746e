/* Arithmetic that reports overflow or a carry. */
#include "lower/access.h"
#include "lower/builtin/internal.h"
#include "lower/data.h"
#include "lower/expr.h"

typedef struct {
    IrValue value, overflowed;
} Checked;

typedef struct {
    unsigned width;
    bool is_signed;
} IntegerRange;

static IntegerRange range_of(const Type *type) {
    return (IntegerRange){type_is_bool(type) ? 1 : (unsigned)type->size * 8, type_is_signed(type)};
}

/* The narrowest type that holds all three. */
static IntegerRange common_range(const IntegerRange ranges[3]) {
    IntegerRange common = {0, ranges[0].is_signed || ranges[1].is_signed || ranges[2].is_signed};
    for (size_t i = 0; i < 3; i++) {
        unsigned width = ranges[i].width + (common.is_signed && !ranges[i].is_signed);
        common.width = width > common.width ? width : common.width;
    }
    return common;
}

static Checked compute_checked(Lowering *lw, const char *operation, bool is_signed, IrValue left,
                               IrValue right) {
    const char *name =
        arena_printf(lw->arena, "llvm.%c%s.with.overflow", is_signed ? 's' : 'u', operation);
    IrValue pair = call_intrinsic(lw, name, left.type, IR_VALUES(left, right));
    IrValue overflowed = ir_extract_value(lw->b, pair, 1, "");
    return (Checked){ir_extract_value(lw->b, pair, 0, ""), overflowed};
}

static IrValue either(Lowering *lw, IrValue a, IrValue b) {
    return ir_binary(lw->b, LLVMOr, IR_NO_FLAGS, a, b, "");
}

static Checked compute_in_range(Lowering *lw, const char *operation, const IntegerRange ranges[3],
                                IrValue left, IrValue right) {
    IntegerRange common = common_range(ranges);
    const IrType *wide = ir_integer(lw->ir, common.width);
    left = ir_int_cast(lw->b, left, wide, ranges[0].is_signed, "");
    right = ir_int_cast(lw->b, right, wide, ranges[1].is_signed, "");
    Checked result = compute_checked(lw, operation, common.is_signed, left, right);
    if (common.width == ranges[2].width)
        return result;
    IrValue narrow =
        ir_int_cast(lw->b, result.value, ir_integer(lw->ir, ranges[2].width), false, "");
    IrValue restored = ir_int_cast(lw->b, narrow, wide, ranges[2].is_signed, "");
    IrValue is_cut = ir_icmp(lw->b, LLVMIntNE, result.value, restored, "");
    return (Checked){narrow, either(lw, result.overflowed, is_cut)};
}

static IrValue negated_if(Lowering *lw, IrValue condition, IrValue value) {
    IrValue negated = ir_binary(lw->b, LLVMSub, IR_NO_FLAGS, ir_const_null(value.type), value, "");
    return ir_select(lw->b, condition, negated, value, "");
}

static IrValue largest_in(const IrType *type, IntegerRange range) {
    unsigned __int128 bits = ~(unsigned __int128)0 >> (128 - range.width + range.is_signed);
    return constant_integer(type, (__int128)bits);
}

static Checked fail_above(Lowering *lw, Checked result, IrValue limit) {
    IrValue is_above = ir_icmp(lw->b, LLVMIntUGT, result.value, limit, "");
    return (Checked){result.value, either(lw, result.overflowed, is_above)};
}

/* Multiplies the magnitudes, and sees to the sign afterwards. */
static Checked multiply_mixed(Lowering *lw, IrValue with_sign, IrValue without,
                              IntegerRange stored) {
    IrBuilder *b = lw->b;
    const IrType *type = with_sign.type;
    IrValue is_negative = ir_icmp(b, LLVMIntSLT, with_sign, ir_const_null(type), "");
    Checked result =
        compute_checked(lw, "mul", false, negated_if(lw, is_negative, with_sign), without);
    IrValue limit = largest_in(type, stored);
    if (stored.is_signed) {
        IrValue extra = ir_int_cast(b, is_negative, type, false, "");
        result = fail_above(lw, result, ir_binary(b, LLVMAdd, IR_NO_FLAGS, limit, extra, ""));
    } else {
        IrValue is_nonzero = ir_test_not_null(b, result.value, "");
        result.overflowed = either(lw, result.overflowed,
                                   ir_binary(b, LLVMAnd, IR_NO_FLAGS, is_negative, is_nonzero, ""));
        if (stored.width < type->count)
            result = fail_above(lw, result, limit);
    }
    IrValue product = negated_if(lw, is_negative, result.value);
    result.value = ir_int_cast(b, product, ir_integer(lw->ir, stored.width), false, "");
    return result;
}

static bool are_mixed_factors(const IntegerRange ranges[3]) {
    return ranges[0].is_signed != ranges[1].is_signed &&
           (ranges[0].width >= ranges[2].width || ranges[1].width >= ranges[2].width);
}

/* A product avoids a type that is one bit wider than its operands. */
static Checked multiply(Lowering *lw, const IntegerRange ranges[3], IrValue left, IrValue right) {
    IntegerRange first = ranges[0], second = ranges[1], stored = ranges[2];
    if (are_mixed_factors(ranges))
        return multiply_mixed(lw, first.is_signed ? left : right, first.is_signed ? right : left,
                              stored);
    if (!first.is_signed && stored.is_signed && first.width == stored.width &&
        second.width == stored.width)
        return fail_above(lw, compute_checked(lw, "mul", false, left, right),
                          largest_in(left.type, stored));
    return compute_in_range(lw, "mul", ranges, left, right);
}

static RValue lower_overflow(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    const Type *stored = call->args[2]->type->pointee;
    const char *operation = call->builtin->intrinsic;
    IntegerRange ranges[] = {range_of(call->args[0]->type), range_of(call->args[1]->type),
                             range_of(stored)};
    bool is_product = string_equal(operation, "mul");
    bool is_mixed = is_product && are_mixed_factors(ranges);
    /* Of mixed factors, the signed one is evaluated first. */
    size_t first = is_mixed && ranges[1].is_signed;
    IrValue operands[2];
    operands[first] = builtin_argument(call, first);
    operands[!first] = builtin_argument(call, !first);
    if (is_mixed) {
        const IrType *type = operands[operands[1].type->count > operands[0].type->count].type;
        operands[first] = ir_int_cast(lw->b, operands[first], type, true, "op.sext");
        operands[!first] = ir_int_cast(lw->b, operands[!first], type, false, "op.zext");
    }
    Address target = lower_pointer(lw, call->args[2]);
    Checked result = is_product ? multiply(lw, ranges, operands[0], operands[1])
                                : compute_in_range(lw, operation, ranges, operands[0], operands[1]);
    LLVMSetVolatile(ir_store(lw->b, scalar_to_memory(lw, result.value, stored), target),
                    stored->qualifiers.is_volatile);
    return rvalue_scalar(result.overflowed);
}

static RValue lower_carry(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue left = builtin_argument(call, 0);
    IrValue right = builtin_argument(call, 1);
    IrValue carry = builtin_argument(call, 2);
    Address carry_out = lower_pointer(lw, call->args[3]);
    Checked first = compute_checked(lw, call->builtin->intrinsic, false, left, right);
    Checked second = compute_checked(lw, call->builtin->intrinsic, false, first.value, carry);
    carry = either(lw, first.overflowed, second.overflowed);
    ir_store(lw->b, ir_int_cast(lw->b, carry, left.type, false, ""), carry_out);
    return rvalue_scalar(second.value);
}

#define OVERFLOW_SUFFIXES "_overflow l_overflow ll_overflow "
#define CARRY_SUFFIXES "b s l ll "

const Builtin overflow_builtins[] = {
    {"__builtin_add_overflow", "", lower_overflow, "add", 0},
    {"__builtin_sub_overflow", "", lower_overflow, "sub", 0},
    {"__builtin_mul_overflow", "", lower_overflow, "mul", 0},
    {"__builtin_sadd", OVERFLOW_SUFFIXES, lower_overflow, "add", 0},
    {"__builtin_uadd", OVERFLOW_SUFFIXES, lower_overflow, "add", 0},
    {"__builtin_ssub", OVERFLOW_SUFFIXES, lower_overflow, "sub", 0},
    {"__builtin_usub", OVERFLOW_SUFFIXES, lower_overflow, "sub", 0},
    {"__builtin_smul", OVERFLOW_SUFFIXES, lower_overflow, "mul", 0},
    {"__builtin_umul", OVERFLOW_SUFFIXES, lower_overflow, "mul", 0},
    {"__builtin_addc", CARRY_SUFFIXES, lower_carry, "add", 0},
    {"__builtin_subc", CARRY_SUFFIXES, lower_carry, "sub", 0},
    {0},
};
