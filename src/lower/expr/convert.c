/* Conversions between scalar types. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/builtin.h"
#include "lower/cxx.h"
#include "lower/expr/parts.h"
#include "lower/objc.h"
#include "lower/types.h"

IrValue widened_truth(const Lowering *lw, IrValue value) {
    LLVMValueRef narrow = LLVMIsAZExtInst(value.ref) ? LLVMGetOperand(value.ref, 0) : NULL;
    return narrow && LLVMTypeOf(narrow) == lw->ir->i1->llvm ? (IrValue){narrow, lw->ir->i1}
                                                            : NO_VALUE;
}

IrValue convert_to_bool(Lowering *lw, IrValue value, const Type *from) {
    if (from->kind == TYPE_BOOL)
        return value;
    if (from->kind == TYPE_MEMBER_POINTER)
        return cxx_test_member_pointer(lw, value, from);
    if (value.type->kind == IR_FLOAT)
        return ir_fcmp(lw->b, LLVMRealUNE, value, ir_const_null(value.type), "tobool");
    IrValue truth = widened_truth(lw, value);
    if (!truth.ref)
        return ir_test_not_null(lw->b, value, "tobool");
    if (!LLVMGetFirstUse(value.ref))
        LLVMInstructionEraseFromParent(value.ref);
    return truth;
}

static IrValue integer_to_pointer(Lowering *lw, IrValue value, const Type *from, const IrType *to,
                                  const char *name) {
    value = ir_int_cast(lw->b, value, lw->ir->intptr, type_is_signed(from), "conv");
    return ir_cast(lw->b, LLVMIntToPtr, value, to, name);
}

static IrValue convert_number(Lowering *lw, IrValue value, const Type *from, const Type *to) {
    const IrType *target = lower_type(lw->module, to);
    bool from_integer = value.type->kind == IR_INTEGER, to_integer = target->kind == IR_INTEGER;
    if (from_integer && to_integer)
        return ir_int_cast(lw->b, value, target, type_is_signed(from), "conv");
    LLVMOpcode opcode = from_integer ? (type_is_signed(from) ? LLVMSIToFP : LLVMUIToFP)
                        : to_integer ? (type_is_signed(to) ? LLVMFPToSI : LLVMFPToUI)
                        : target->count < value.type->count ? LLVMFPTrunc
                                                            : LLVMFPExt;
    return ir_cast(lw->b, opcode, value, target, "conv");
}

IrValue convert_scalar(Lowering *lw, IrValue value, const Type *from, const Type *to) {
    if (type_same(from, to))
        return value;
    if (type_is_void(to))
        return NO_VALUE;
    if (to->kind == TYPE_BOOL)
        return convert_to_bool(lw, value, from);

    /* __fp16 is only a format for storage: it meets integers by way of float. */
    if ((from->kind == TYPE_HALF && type_is_integer(to)) ||
        (to->kind == TYPE_HALF && type_is_integer(from))) {
        const Type *single = type_builtin(lw->module->unit->types, TYPE_FLOAT);
        return convert_number(lw, convert_number(lw, value, from, single), single, to);
    }
    const IrType *target = lower_type(lw->module, to);
    if (to->kind == TYPE_HALF)
        return ir_cast(lw->b, LLVMFPTrunc, value, target, "");
    bool from_pointer = value.type->kind == IR_POINTER, to_pointer = target->kind == IR_POINTER;
    if (to_pointer && !from_pointer)
        return integer_to_pointer(lw, value, from, target, "conv");
    if (from_pointer && !to_pointer)
        return ir_cast(lw->b, LLVMPtrToInt, value, target, "conv");
    if (to_pointer || value.type->kind == IR_VECTOR || target->kind == IR_VECTOR)
        return ir_bitcast(lw->b, value, target, "conv");
    return convert_number(lw, value, from, to);
}

IrValue lower_scalar_cast(Lowering *lw, const Expr *cast, bool is_ignored) {
    const Expr *operand = cast->cast.operand;
    ModuleLowering *ml = lw->module;
    lower_cast_type(lw, cast);
    switch (cast->cast.kind) {
    case CAST_LOAD:
        if (!cast->type->is_nullptr)
            return lower_scalar(lw, operand);
        lower_ignored(lw, operand);
        return ir_const_null(lw->ir->ptr);
    case CAST_TO_BASE:
    case CAST_TO_DERIVED: return cxx_lower_class_cast(lw, cast);
    case CAST_COPY_BLOCK: return objc_copy_and_autorelease(lw, lower_scalar(lw, operand));
    case CAST_CONVERTED:
    case CAST_LVALUE_BITCAST:
    case CAST_NO_OP:
    case CAST_TO_ATOMIC:
    case CAST_FROM_ATOMIC: return lower_scalar(lw, operand);
    case CAST_BITCAST:
    case CAST_POINTER_TO_OBJECT:
    case CAST_BLOCK_TO_OBJECT:
    case CAST_POINTER_TO_BLOCK: {
        IrValue value = lower_scalar(lw, operand);
        return ir_bitcast(lw->b, value, lower_type(ml, cast->type), "");
    }
    case CAST_ARRAY_DECAY: return lower_array_decay(lw, operand).pointer;
    case CAST_FUNCTION_DECAY: return lower_lvalue(lw, operand).address.pointer;
    case CAST_TO_VOID: lower_ignored(lw, operand); return NO_VALUE;
    case CAST_NULL_TO_POINTER:
        if (operand->type->is_nullptr)
            lower_scalar(lw, operand);
        return cast->type->kind == TYPE_MEMBER_POINTER ? cxx_null_member_pointer(ml, cast->type)
                                                       : ir_const_null(lower_type(ml, cast->type));
    case CAST_INTEGER_TO_POINTER:
        return integer_to_pointer(lw, lower_scalar(lw, operand), operand->type,
                                  lower_type(ml, cast->type), "");
    case CAST_POINTER_TO_INTEGER:
        return ir_cast(lw->b, LLVMPtrToInt, lower_scalar(lw, operand), lower_type(ml, cast->type),
                       "");
    case CAST_BOOL_TO_SIGNED:
        return ir_int_cast(lw->b, lower_scalar(lw, operand), lower_type(ml, cast->type), true,
                           "conv");
    case CAST_INTEGER_TO_BOOL:
        if (operand->type->kind == TYPE_BOOL) /* to an enum over bool, which tests it again */
            return ir_test_not_null(lw->b, lower_scalar(lw, operand), "tobool");
        return lower_condition(lw, operand);
    case CAST_POINTER_TO_BOOL:
    case CAST_FLOAT_TO_BOOL:
    case CAST_INTEGER:
    case CAST_INTEGER_TO_FLOAT:
    case CAST_FLOAT:
    case CAST_FLOAT_TO_INTEGER:
        return convert_scalar(lw, lower_scalar(lw, operand), operand->type, cast->type);
    case CAST_COMPLEX_TO_REAL:
    case CAST_COMPLEX_TO_BOOL: return lower_scalar_of_complex(lw, cast);
    case CAST_VECTOR_SPLAT: return lower_vector_operation(lw, cast);
    case CAST_ARC_PRODUCE:
    case CAST_ARC_CONSUME:
    case CAST_ARC_RECLAIM:
    case CAST_ARC_EXTEND_BLOCK: return arc_lower_cast(lw, cast, is_ignored);
    case CAST_TO_UNION:
    case CAST_REAL_TO_COMPLEX:
    case CAST_COMPLEX: break;
    }
    refuse_expr(lw, cast, "a scalar");
}
