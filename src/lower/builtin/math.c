/* The mathematical library. */
#include "lower/access.h"
#include "lower/builtin/internal.h"
#include "lower/tbaa.h"

static bool takes_pointer(LLVMValueRef call) {
    return LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) == LLVMPointerTypeKind;
}

/* A call whose only effect is on errno says so to alias analysis. */
static RValue call_setting_errno(const BuiltinCall *call) {
    ModuleLowering *ml = call->lw->module;
    RValue result = builtin_call_library(call);
    bool is_tagged = !ml->edition->omits_errno_tags && !ml->edition->gives_errno_a_struct;
    if (is_tagged && ml->options->math_errno && LLVMIsACallInst(result.scalar.ref) &&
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

/* The flag that is meant for the call also goes on all that its arguments compute. */
static RValue lower_extremum(const BuiltinCall *call) {
    IrBuilder *b = call->lw->b;
    bool outer = b->ignores_signed_zeros;
    b->ignores_signed_zeros = call->lw->edition->extrema_ignore_signed_zeros;
    RValue result = builtin_call_intrinsic(call);
    b->ignores_signed_zeros = outer;
    return result;
}

static RValue lower_scaling(const BuiltinCall *call) {
    return must_set_errno(call) ? call_setting_errno(call) : lower_integer_power(call);
}

static void store_through(Lowering *lw, IrValue value, IrValue pointer, const Type *stored) {
    store_scalar(lw, value, lvalue_at(lw, address_of_pointee(lw, pointer, stored), stored));
}

static RValue lower_fraction_and_exponent(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue value = builtin_argument(call, 0);
    IrValue pointer = builtin_argument(call, 1);
    IrCallee split = ir_intrinsic(lw->ir, "llvm.frexp", IR_TYPES(value.type, lw->ir->i32));
    IrValue pair = ir_call(lw->b, split, &value, 1, "");
    IrValue exponent = ir_extract_value(lw->b, pair, 1, "");
    store_through(lw, exponent, pointer, call->args[1]->type->pointee);
    return rvalue_scalar(ir_extract_value(lw->b, pair, 0, ""));
}

static RValue lower_fraction_and_whole(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue value = builtin_argument(call, 0);
    IrValue pointer = builtin_argument(call, 1);
    IrValue pair = call_intrinsic(lw, "llvm.modf", value.type, &value, 1);
    IrValue fraction = ir_extract_value(lw->b, pair, 0, "");
    IrValue whole = ir_extract_value(lw->b, pair, 1, "");
    store_through(lw, whole, pointer, call->args[1]->type->pointee);
    return rvalue_scalar(fraction);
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
    LLVMMetadataRef domain = ir_metadata_unique_node(lw->ir, NULL, 0);
    LLVMMetadataRef scope = ir_metadata_unique_node(lw->ir, &domain, 1);
    LLVMMetadataRef scopes = ir_metadata_node(lw->ir, &scope, 1);
    for (size_t i = 0; i < COUNT(results); i++) {
        Address target = address_of_pointee(lw, pointers[i], call->args[0]->type);
        ir_set_metadata(lw->ir, ir_store(lw->b, results[i], target), i ? "noalias" : "alias.scope",
                        scopes);
    }
    return NO_RESULT;
}

const Builtin math_builtins[] = {
    {"ceil", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.ceil", 0},
    {"copysign", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.copysign", 0},
    {"fabs", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.fabs", 0},
    {"floor", REAL_SUFFIXES, builtin_call_intrinsic, "llvm.floor", 0},
    {"fmax", REAL_SUFFIXES, lower_extremum, "llvm.maxnum", 0},
    {"fmin", REAL_SUFFIXES, lower_extremum, "llvm.minnum", 0},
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
    {"__builtin_flt_rounds", "", builtin_call_intrinsic, "llvm.get.rounding", 0},
    {0},
};
