/* The classification and quiet comparison of floating values. */
#include "lower/builtin/internal.h"

#include <math.h>

/* The bits of llvm.is.fpclass's mask. */
enum {
    CLASS_SIGNALING_NAN = 0x001,
    CLASS_NAN = 0x003,
    CLASS_INFINITE = 0x204,
    CLASS_NORMAL = 0x108,
    CLASS_SUBNORMAL = 0x090,
    CLASS_ZERO = 0x060,
    CLASS_FINITE = CLASS_NORMAL | CLASS_SUBNORMAL | CLASS_ZERO,
};

static RValue truth_as_result(const BuiltinCall *call, IrValue truth) {
    return rvalue_scalar(ir_int_cast(call->lw->b, truth, builtin_result_type(call), false, ""));
}

static RValue lower_class_test(const BuiltinCall *call) {
    int64_t mask = call->count > 1 ? builtin_constant_argument(call, 1) : call->builtin->variant;
    IrValue value = builtin_argument(call, 0);
    return truth_as_result(call,
                           call_intrinsic(call->lw, "llvm.is.fpclass", value.type,
                                          IR_VALUES(value, ir_const_int(call->lw->ir->i32, mask))));
}

static RValue lower_quiet_comparison(const BuiltinCall *call) {
    IrValue left = builtin_argument(call, 0);
    IrValue right = builtin_argument(call, 1);
    return truth_as_result(call, ir_fcmp(call->lw->b, call->builtin->variant, left, right, "cmp"));
}

static IrValue sign_bit(Lowering *lw, IrValue value) {
    IrValue bits = bits_of(lw, value);
    return ir_icmp(lw->b, LLVMIntSLT, bits, ir_const_null(bits.type), "");
}

static RValue lower_sign_bit(const BuiltinCall *call) {
    return truth_as_result(call, sign_bit(call->lw, builtin_argument(call, 0)));
}

static IrValue magnitude_of(Lowering *lw, IrValue value) {
    IrValue magnitude = call_intrinsic(lw, "llvm.fabs", value.type, &value, 1);
    ir_add_function_attribute(lw->ir, magnitude.ref, "memory");
    return magnitude;
}

static IrValue is_infinity(Lowering *lw, IrValue magnitude) {
    return ir_fcmp(lw->b, LLVMRealOEQ, magnitude, ir_const_real(magnitude.type, INFINITY), "isinf");
}

static RValue lower_infinity_sign(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    const IrType *type = builtin_result_type(call);
    IrValue value = builtin_argument(call, 0);
    IrValue is_infinite = is_infinity(lw, magnitude_of(lw, value));
    IrValue sign =
        ir_select(lw->b, sign_bit(lw, value), ir_const_int(type, -1), ir_const_int(type, 1), "");
    return rvalue_scalar(ir_select(lw->b, is_infinite, sign, ir_const_null(type), ""));
}

static IrValue smallest_normal(const IrType *type) {
    const char *text = type->count == 16   ? "0x1p-14"
                       : type->count == 32 ? "0x1p-126"
                       : type->count == 64 ? "0x1p-1022"
                                           : "0x1p-16382";
    return (IrValue){LLVMConstRealOfString(type->llvm, text), type};
}

/* Leaves with that argument as the result if the test holds, and otherwise goes on. */
static void classify_as(const BuiltinCall *call, size_t argument, IrValue test, IrValue result,
                        const char *otherwise) {
    IrBuilder *b = call->lw->b;
    IrValue choice = builtin_argument(call, argument);
    IrBlock next = append_block(call->lw, otherwise);
    ir_cond_br(b, test, LLVMGetInstructionParent(result.ref), next);
    ir_add_incoming(result, choice, b->block);
    ir_position_at_end(b, next);
}

static RValue lower_classification(const BuiltinCall *call) {
    enum { IF_NAN, IF_INFINITE, IF_NORMAL, IF_SUBNORMAL, IF_ZERO, VALUE };
    Lowering *lw = call->lw;
    IrBuilder *b = lw->b;
    IrValue value = builtin_argument(call, VALUE);
    IrBlock start = b->block, end = append_block(lw, "fpclassify_end");
    ir_position_at_end(b, end);
    IrValue result = ir_phi(b, builtin_result_type(call), "fpclassify_result");
    ir_position_at_end(b, start);

    classify_as(call, IF_ZERO, ir_fcmp(b, LLVMRealOEQ, value, ir_const_null(value.type), "iszero"),
                result, "fpclassify_not_zero");
    classify_as(call, IF_NAN, ir_fcmp(b, LLVMRealUNO, value, value, "cmp"), result,
                "fpclassify_not_nan");
    IrValue magnitude = magnitude_of(lw, value);
    classify_as(call, IF_INFINITE, is_infinity(lw, magnitude), result, "fpclassify_not_inf");
    IrValue is_normal = ir_fcmp(b, LLVMRealUGE, magnitude, smallest_normal(value.type), "isnormal");
    IrValue normal = builtin_argument(call, IF_NORMAL);
    IrValue subnormal = builtin_argument(call, IF_SUBNORMAL);
    ir_add_incoming(result, ir_select(b, is_normal, normal, subnormal, ""), b->block);
    ir_br(b, end);
    ir_position_at_end(b, end);
    return rvalue_scalar(result);
}

const Builtin float_class_builtins[] = {
    {"__builtin_isnan", "", lower_class_test, NULL, CLASS_NAN},
    {"__builtin_issignaling", "", lower_class_test, NULL, CLASS_SIGNALING_NAN},
    {"__builtin_isinf", "", lower_class_test, NULL, CLASS_INFINITE},
    {"__builtin_isfinite", "", lower_class_test, NULL, CLASS_FINITE},
    {"__builtin_isnormal", "", lower_class_test, NULL, CLASS_NORMAL},
    {"__builtin_issubnormal", "", lower_class_test, NULL, CLASS_SUBNORMAL},
    {"__builtin_iszero", "", lower_class_test, NULL, CLASS_ZERO},
    {"finite", REAL_SUFFIXES, lower_class_test, NULL, CLASS_FINITE},
    {"__finite", REAL_SUFFIXES, lower_class_test, NULL, CLASS_FINITE},
    {"__builtin_isfpclass", "", lower_class_test, NULL, 0},
    {"__builtin_isgreater", "", lower_quiet_comparison, NULL, LLVMRealOGT},
    {"__builtin_isgreaterequal", "", lower_quiet_comparison, NULL, LLVMRealOGE},
    {"__builtin_isless", "", lower_quiet_comparison, NULL, LLVMRealOLT},
    {"__builtin_islessequal", "", lower_quiet_comparison, NULL, LLVMRealOLE},
    {"__builtin_islessgreater", "", lower_quiet_comparison, NULL, LLVMRealONE},
    {"__builtin_isunordered", "", lower_quiet_comparison, NULL, LLVMRealUNO},
    {"__builtin_signbit", REAL_SUFFIXES, lower_sign_bit, NULL, 0},
    {"__builtin_isinf_sign", "", lower_infinity_sign, NULL, 0},
    {"__builtin_fpclassify", "", lower_classification, NULL, 0},
    {0},
};
