/* Counting and moving the bits of integers, and their absolute values. */
#include "lower/builtin/internal.h"

static IrValue as_result(const BuiltinCall *call, IrValue count) {
    return ir_int_cast(call->lw->b, count, builtin_result_type(call), false, "cast");
}

static IrValue count_zeros(Lowering *lw, const char *intrinsic, IrValue value,
                           bool zero_is_poison) {
    return call_intrinsic(lw, intrinsic, value.type,
                          IR_VALUES(value, ir_const_int(lw->ir->i1, zero_is_poison)));
}

/* ARM's instruction gives the width for zero. The generic forms may name a result for it. */
static RValue lower_zero_count(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    bool has_fallback = call->count > 1;
    IrValue value = builtin_argument(call, 0);
    IrValue count =
        as_result(call, count_zeros(lw, call->builtin->intrinsic, value,
                                    has_fallback || target_is_x86(&lw->options->target)));
    if (!has_fallback)
        return rvalue_scalar(count);
    IrValue is_zero = ir_test_null(lw->b, value, "iszero");
    return rvalue_scalar(ir_select(lw->b, is_zero, builtin_argument(call, 1), count,
                                   builtin_library_name(call->callee->builtin)));
}

static RValue lower_first_set(const BuiltinCall *call) {
    IrBuilder *b = call->lw->b;
    IrValue value = builtin_argument(call, 0);
    IrValue position =
        ir_binary(b, LLVMAdd, IR_NO_FLAGS, count_zeros(call->lw, "llvm.cttz", value, true),
                  ir_const_int(value.type, 1), "");
    IrValue is_zero = ir_test_null(b, value, "iszero");
    return rvalue_scalar(
        as_result(call, ir_select(b, is_zero, ir_const_null(value.type), position, "ffs")));
}

static RValue lower_redundant_signs(const BuiltinCall *call) {
    IrBuilder *b = call->lw->b;
    IrValue value = builtin_argument(call, 0);
    IrValue is_negative = ir_icmp(b, LLVMIntSLT, value, ir_const_null(value.type), "isneg");
    IrValue inverse = ir_binary(b, LLVMXor, IR_NO_FLAGS, value, ir_const_ones(value.type), "not");
    IrValue zeros =
        count_zeros(call->lw, "llvm.ctlz", ir_select(b, is_negative, inverse, value, ""), false);
    IrValue count =
        ir_binary(b, LLVMSub, call->lw->edition->counts_signs_without_nuw ? IR_NO_FLAGS : IR_NUW,
                  zeros, ir_const_int(value.type, 1), "");
    return rvalue_scalar(ir_int_cast(b, count, builtin_result_type(call), true, "cast"));
}

static RValue lower_population(const BuiltinCall *call) {
    return rvalue_scalar(as_result(call, builtin_call_intrinsic(call).scalar));
}

static RValue lower_parity(const BuiltinCall *call) {
    IrValue count = builtin_call_intrinsic(call).scalar;
    return rvalue_scalar(as_result(call, ir_binary(call->lw->b, LLVMAnd, IR_NO_FLAGS, count,
                                                   ir_const_int(count.type, 1), "")));
}

static RValue lower_rotation(const BuiltinCall *call) {
    IrValue value = builtin_argument(call, 0);
    IrValue distance = ir_int_cast(call->lw->b, builtin_argument(call, 1), value.type, false, "");
    if (call->lw->edition->reduces_rotations)
        distance = ir_binary(call->lw->b, LLVMURem, IR_NO_FLAGS, distance,
                             ir_const_int(value.type, (int64_t)value.type->count), "");
    return rvalue_scalar(call_intrinsic(call->lw, call->builtin->intrinsic, value.type,
                                        IR_VALUES(value, value, distance)));
}

static RValue lower_absolute(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue value = builtin_argument(call, 0);
    return rvalue_scalar(
        call_intrinsic(lw, "llvm.abs", value.type,
                       IR_VALUES(value, ir_const_int(lw->ir->i1, !lw->options->wrapv))));
}

const Builtin integer_builtins[] = {
    {"__builtin_clz", INTEGER_SUFFIXES, lower_zero_count, "llvm.ctlz", 0},
    {"__builtin_ctz", INTEGER_SUFFIXES, lower_zero_count, "llvm.cttz", 0},
    {"__builtin_ffs", INTEGER_SUFFIXES, lower_first_set, NULL, 0},
    {"__builtin_clrsb", INTEGER_SUFFIXES, lower_redundant_signs, NULL, 0},
    {"__builtin_popcount", INTEGER_SUFFIXES, lower_population, "llvm.ctpop", 0},
    {"__builtin_parity", INTEGER_SUFFIXES, lower_parity, "llvm.ctpop", 0},
    {"__builtin_bswap", WIDTH_SUFFIXES, builtin_call_intrinsic, "llvm.bswap", 0},
    {"__builtin_bitreverse", WIDTH_SUFFIXES, builtin_call_intrinsic, "llvm.bitreverse", 0},
    {"__builtin_rotateleft", WIDTH_SUFFIXES, lower_rotation, "llvm.fshl", 0},
    {"__builtin_rotateright", WIDTH_SUFFIXES, lower_rotation, "llvm.fshr", 0},
    {"abs", "", lower_absolute, NULL, 0},
    {"labs", "", lower_absolute, NULL, 0},
    {"llabs", "", lower_absolute, NULL, 0},
    {0},
};
