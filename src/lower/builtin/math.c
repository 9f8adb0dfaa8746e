/* The mathematical library, and the classification of floating values. */
#include "lower/access.h"
#include "lower/builtin/internal.h"
#include "lower/expr.h"
#include "lower/tbaa.h"

#include <llvm-c/DebugInfo.h>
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

static bool takes_pointer(LLVMValueRef call) {
    return LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) == LLVMPointerTypeKind;
}

/* A call whose only effect is on errno says so to alias analysis. */
static RValue call_setting_errno(const BuiltinCall *call) {
    ModuleLowering *ml = call->lw->module;
    RValue result = builtin_call_library(call);
    if (ml->options->math_errno && LLVMIsACallInst(result.scalar.ref) &&
        !takes_pointer(result.scalar.ref))
        tbaa_tag(ml, result.scalar.ref, tbaa_of_type(ml, type_builtin(ml->unit->types, TYPE_INT)));
    return result;
}

static bool must_set_errno(const BuiltinCall *call) {
    return call->lw->options->math_errno && !attribute_has(&call->callee->attributes, ATTR_CONST);
}

static RValue lower_unless_errno(const BuiltinCall *call) {
    return must_set_errno(call) ? call_setting_errno(call) : builtin_call_intrinsic(call);
}

static RValue lower_remainder(const BuiltinCall *call) {
    if (must_set_errno(call))
        return call_setting_errno(call);
    IrValue left = builtin_argument(call, 0);
    IrValue right = builtin_argument(call, 1);
    return rvalue_scalar(ir_binary(call->lw->b, LLVMFRem, IR_NO_FLAGS, left, right, "fmod"));
}

static RValue lower_rounding_to_integer(const BuiltinCall *call) {
    if (must_set_errno(call))
        return call_setting_errno(call);
    IrValue value = builtin_argument(call, 0);
    IrCallee round = ir_intrinsic(call->lw->ir, call->builtin->intrinsic,
                                  IR_TYPES(builtin_result_type(call), value.type));
    return rvalue_scalar(ir_call(call->lw->b, round, &value, 1, ""));
}

static RValue lower_integer_power(const BuiltinCall *call) {
    IrValue value = builtin_argument(call, 0);
    IrValue exponent = builtin_argument(call, 1);
    IrCallee power =
        ir_intrinsic(call->lw->ir, call->builtin->intrinsic, IR_TYPES(value.type, exponent.type));
    return rvalue_scalar(ir_call(call->lw->b, power, IR_VALUES(value, exponent), ""));
}

static RValue lower_scaling(const BuiltinCall *call) {
    return must_set_errno(call) ? call_setting_errno(call) : lower_integer_power(call);
}

static RValue lower_fraction_and_exponent(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue value = builtin_argument(call, 0);
    IrValue pointer = builtin_argument(call, 1);
    const Type *stored = call->args[1]->type->pointee;
    IrCallee split = ir_intrinsic(lw->ir, "llvm.frexp", IR_TYPES(value.type, lw->ir->i32));
    IrValue pair = ir_call(lw->b, split, &value, 1, "");
    IrValue exponent = ir_extract_value(lw->b, pair, 1, "");
    store_scalar(lw, exponent, lvalue_at(lw, address_of_pointee(lw, pointer, stored), stored));
    return rvalue_scalar(ir_extract_value(lw->b, pair, 0, ""));
}

static RValue lower_fraction_and_whole(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue value = builtin_argument(call, 0);
    IrValue pointer = builtin_argument(call, 1);
    const Type *stored = call->args[1]->type->pointee;
    IrValue pair = call_intrinsic(lw, "llvm.modf", value.type, &value, 1);
    IrValue fraction = ir_extract_value(lw->b, pair, 0, "");
    IrValue whole = ir_extract_value(lw->b, pair, 1, "");
    store_scalar(lw, whole, lvalue_at(lw, address_of_pointee(lw, pointer, stored), stored));
    return rvalue_scalar(fraction);
}

/* A node that is its own first operand, and so equal to no other. The parent may be NULL. */
static LLVMMetadataRef unique_node(Ir *ir, LLVMMetadataRef parent) {
    LLVMMetadataRef operands[] = {LLVMTemporaryMDNode(ir->context, NULL, 0), parent};
    LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, operands, parent ? 2 : 1);
    LLVMMetadataReplaceAllUsesWith(operands[0], node);
    return node;
}

/* The two stores are marked as never aliasing each other. */
static RValue lower_sine_and_cosine(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    if (must_set_errno(call))
        return builtin_call_library(call);
    IrValue angle = builtin_argument(call, 0), pointers[2], results[2];
    for (size_t i = 0; i < COUNT(pointers); i++)
        pointers[i] = builtin_argument(call, i + 1);
    IrValue pair = call_intrinsic(lw, "llvm.sincos", angle.type, &angle, 1);
    for (unsigned i = 0; i < COUNT(results); i++)
        results[i] = ir_extract_value(lw->b, pair, i, "");
    LLVMMetadataRef scope = unique_node(lw->ir, unique_node(lw->ir, NULL));
    LLVMMetadataRef scopes = LLVMMDNodeInContext2(lw->ir->context, &scope, 1);
    for (size_t i = 0; i < COUNT(results); i++) {
        Address target = address_of_pointee(lw, pointers[i], call->args[0]->type);
        ir_set_metadata(lw->ir, ir_store(lw->b, results[i], target), i ? "noalias" : "alias.scope",
                        scopes);
    }
    return NO_RESULT;
}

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

const Builtin math_builtins[] = {
    {"ceil", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.ceil", 0},
    {"copysign", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.copysign", 0},
    {"fabs", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.fabs", 0},
    {"floor", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.floor", 0},
    {"fmax", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.maxnum", 0},
    {"fmin", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.minnum", 0},
    {"fmaximum_num", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.maximumnum", 0},
    {"fminimum_num", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.minimumnum", 0},
    {"nearbyint", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.nearbyint", 0},
    {"rint", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.rint", 0},
    {"round", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.round", 0},
    {"roundeven", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.roundeven", 0},
    {"trunc", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.trunc", 0},
    {"acos", REAL_SUFFIXES, lower_unless_errno, "llvm.acos", 0},
    {"asin", REAL_SUFFIXES, lower_unless_errno, "llvm.asin", 0},
    {"atan", REAL_SUFFIXES, lower_unless_errno, "llvm.atan", 0},
    {"atan2", REAL_SUFFIXES, lower_unless_errno, "llvm.atan2", 0},
    {"cos", REAL_SUFFIXES, lower_unless_errno, "llvm.cos", 0},
    {"cosh", REAL_SUFFIXES, lower_unless_errno, "llvm.cosh", 0},
    {"exp", REAL_SUFFIXES, lower_unless_errno, "llvm.exp", 0},
    {"exp2", REAL_SUFFIXES, lower_unless_errno, "llvm.exp2", 0},
    {"fma", REAL_SUFFIXES, lower_unless_errno, "llvm.fma", 0},
    {"log", REAL_SUFFIXES, lower_unless_errno, "llvm.log", 0},
    {"log10", REAL_SUFFIXES, lower_unless_errno, "llvm.log10", 0},
    {"log2", REAL_SUFFIXES, lower_unless_errno, "llvm.log2", 0},
    {"pow", REAL_SUFFIXES, lower_unless_errno, "llvm.pow", 0},
    {"sin", REAL_SUFFIXES, lower_unless_errno, "llvm.sin", 0},
    {"sinh", REAL_SUFFIXES, lower_unless_errno, "llvm.sinh", 0},
    {"sqrt", REAL_SUFFIXES, lower_unless_errno, "llvm.sqrt", 0},
    {"tan", REAL_SUFFIXES, lower_unless_errno, "llvm.tan", 0},
    {"tanh", REAL_SUFFIXES, lower_unless_errno, "llvm.tanh", 0},
    {"__builtin_exp10", REAL_SUFFIXES, lower_unless_errno, "llvm.exp10", 0},
    {"lrint", REAL_SUFFIXES, lower_rounding_to_integer, "llvm.lrint", 0},
    {"llrint", REAL_SUFFIXES, lower_rounding_to_integer, "llvm.llrint", 0},
    {"lround", REAL_SUFFIXES, lower_rounding_to_integer, "llvm.lround", 0},
    {"llround", REAL_SUFFIXES, lower_rounding_to_integer, "llvm.llround", 0},
    {"fmod", REAL_SUFFIXES, lower_remainder, NULL, 0},
    {"__builtin_powi", REAL_SUFFIXES, lower_integer_power, "llvm.powi", 0},
    {"__builtin_ldexp", REAL_SUFFIXES, lower_scaling, "llvm.ldexp", 0},
    {"__builtin_frexp", REAL_SUFFIXES, lower_fraction_and_exponent, NULL, 0},
    {"modf", REAL_SUFFIXES, lower_fraction_and_whole, NULL, 0},
    {"acosh", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"asinh", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"atanh", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"erf", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"erfc", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"expm1", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"fdim", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"hypot", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"ilogb", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"ldexp", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"log1p", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"logb", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"nextafter", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"nexttoward", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"remainder", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"scalbln", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"scalbn", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"tgamma", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"__exp10", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"__cospi", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"__sinpi", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"__tanpi", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"cabs", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"carg", REAL_SUFFIXES, call_setting_errno, NULL, 0},
    {"sincos", REAL_SUFFIXES, lower_sine_and_cosine, NULL, 0},
    {"cbrt", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"lgamma", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"nan", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"remquo", REAL_SUFFIXES, builtin_call_library, NULL, 0},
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
    {"__builtin_flt_rounds", "", builtin_call_intrinsic, "llvm.get.rounding", 0},
    {0},
};
