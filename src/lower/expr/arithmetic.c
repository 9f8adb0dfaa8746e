/* Operators on values that are already evaluated: numbers, vectors and pointers. */
#include "lower/expr/parts.h"
#include "lower/types.h"

static const struct {
    const char *name;
    unsigned if_signed, if_unsigned, if_floating; /* LLVMOpcodes */
    bool can_overflow;
} operators[] = {
    [BINARY_MUL] = {"mul", LLVMMul, LLVMMul, LLVMFMul, true},
    [BINARY_DIV] = {"div", LLVMSDiv, LLVMUDiv, LLVMFDiv, false},
    [BINARY_REM] = {"rem", LLVMSRem, LLVMURem, LLVMFRem, false},
    [BINARY_ADD] = {"add", LLVMAdd, LLVMAdd, LLVMFAdd, true},
    [BINARY_SUB] = {"sub", LLVMSub, LLVMSub, LLVMFSub, true},
    [BINARY_SHL] = {"shl", LLVMShl, LLVMShl, LLVMShl, false},
    [BINARY_SHR] = {"shr", LLVMAShr, LLVMLShr, LLVMLShr, false},
    [BINARY_AND] = {"and", LLVMAnd, LLVMAnd, LLVMAnd, false},
    [BINARY_XOR] = {"xor", LLVMXor, LLVMXor, LLVMXor, false},
    [BINARY_OR] = {"or", LLVMOr, LLVMOr, LLVMOr, false},
};

static const struct {
    unsigned if_signed, if_unsigned; /* LLVMIntPredicates */
    LLVMRealPredicate if_floating;
} comparisons[] = {
    [BINARY_LT] = {LLVMIntSLT, LLVMIntULT, LLVMRealOLT},
    [BINARY_GT] = {LLVMIntSGT, LLVMIntUGT, LLVMRealOGT},
    [BINARY_LE] = {LLVMIntSLE, LLVMIntULE, LLVMRealOLE},
    [BINARY_GE] = {LLVMIntSGE, LLVMIntUGE, LLVMRealOGE},
    [BINARY_EQ] = {LLVMIntEQ, LLVMIntEQ, LLVMRealOEQ},
    [BINARY_NE] = {LLVMIntNE, LLVMIntNE, LLVMRealUNE},
};

static bool is_floating(const IrType *type) {
    return (type->kind == IR_VECTOR ? type->element : type)->kind == IR_FLOAT;
}

static IrArithmeticFlags overflow_flags(const Lowering *lw, const Type *type) {
    return type_is_integer(type) && type_is_signed(type) && !lw->options->wrapv ? IR_NSW
                                                                                : IR_NO_FLAGS;
}

void require_plain_floating_point(Lowering *lw, const Type *type) {
    const Type *element = type->kind == TYPE_VECTOR ? type->element : type;
    if (element->kind == TYPE_FLOAT16 && lw->options->target.arch != ARCH_ARM64)
        refuse(lw->module, NO_LOC, "_Float16 arithmetic, which has excess precision here");
    if (lw->options->fp_contract == FP_CONTRACT_FAST)
        refuse(lw->module, NO_LOC, "floating-point arithmetic under -ffp-contract=fast");
}

IrValue negate_real(Lowering *lw, IrValue value, const char *name) {
    if (!lw->edition->negates_by_subtraction)
        return ir_fneg(lw->b, value, name);
    IrValue negative_zero = ir_fneg(lw->b, ir_const_null(value.type), "");
    return ir_binary(lw->b, LLVMFSub, IR_NO_FLAGS, negative_zero, value, "sub");
}

static IrValue compare(Lowering *lw, Operation operation) {
    IrValue left = operation.left, right = operation.right;
    BinaryOp op = operation.op;
    IrValue truth;
    if (is_floating(left.type)) {
        require_plain_floating_point(lw, operation.left_type);
        truth = ir_fcmp(lw->b, comparisons[op].if_floating, left, right, "cmp");
    } else {
        bool is_signed = type_is_signed(operation.left_type);
        truth = ir_icmp(lw->b, is_signed ? comparisons[op].if_signed : comparisons[op].if_unsigned,
                        left, right, "cmp");
    }
    bool is_mask = operation.type->kind == TYPE_VECTOR;
    return ir_int_cast(lw->b, truth, lower_type(lw->module, operation.type), is_mask,
                       is_mask ? "sext" : "conv");
}

/* --- Fusing a multiplication into the addition that alone uses it --- */

typedef struct {
    LLVMValueRef product, negation;
} Product;

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static Product fusable_product(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || LLVMGetFirstUse(value))
        return (Product){0};
    if (has_opcode(value, LLVMFMul))
        return (Product){value, NULL};
    LLVMValueRef negated = has_opcode(value, LLVMFNeg) ? LLVMGetOperand(value, 0) : NULL;
    if (has_opcode(negated, LLVMFMul) && !LLVMGetNextUse(LLVMGetFirstUse(negated)))
        return (Product){negated, value};
    return (Product){0};
}

static IrValue fuse(Lowering *lw, Product product, IrValue addend, bool negates_product,
                    bool negates_addend) {
    const IrType *type = addend.type;
    IrValue factor = {LLVMGetOperand(product.product, 0), type};
    IrValue other_factor = {LLVMGetOperand(product.product, 1), type};
    if (product.negation)
        LLVMInstructionEraseFromParent(product.negation);
    if (negates_product != (product.negation != NULL))
        factor = negate_real(lw, factor, "neg");
    if (negates_addend)
        addend = negate_real(lw, addend, "neg");
    IrValue fused = ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.fmuladd", &type, 1),
                            IR_VALUES(factor, other_factor, addend), "");
    LLVMInstructionEraseFromParent(product.product);
    return fused;
}

static IrValue try_fusing(Lowering *lw, Operation operation) {
    bool subtracts = operation.op == BINARY_SUB;
    if (lw->options->fp_contract != FP_CONTRACT_ON || (!subtracts && operation.op != BINARY_ADD))
        return NO_VALUE;
    Product product = fusable_product(operation.left.ref);
    if (product.product)
        return fuse(lw, product, operation.right, false, subtracts);
    product = fusable_product(operation.right.ref);
    return product.product ? fuse(lw, product, operation.left, subtracts, false) : NO_VALUE;
}

/* --- Pointers --- */

IrGepFlags gep_flags(const Lowering *lw, bool may_be_negative) {
    if (lw->options->wrapv_pointer)
        return IR_GEP_PLAIN;
    return may_be_negative ? IR_GEP_INBOUNDS : IR_GEP_INBOUNDS_NUW;
}

/* GNU C steps over void and functions by bytes. */
static bool steps_by_bytes(const Type *pointee) {
    return type_is_void(pointee) || pointee->kind == TYPE_FUNCTION;
}

static IrValue offset_pointer(Lowering *lw, IrValue pointer, const Type *pointee, IrValue count,
                              bool may_be_negative, const char *name) {
    if (pointee->kind == TYPE_OBJECT)
        refuse(lw->module, NO_LOC, "arithmetic on an object pointer");
    const IrType *element =
        steps_by_bytes(pointee) ? lw->ir->i8 : lower_memory_type(lw->module, pointee);
    IrValue moved =
        ir_gep(lw->b, gep_flags(lw, may_be_negative), element, pointer, &count, 1, name);
    return ir_bitcast(lw->b, moved, pointer.type, "");
}

static IrValue negate(Lowering *lw, IrArithmeticFlags flags, IrValue value, const char *name) {
    return ir_binary(lw->b, LLVMSub, flags, ir_const_null(value.type), value, name);
}

static IrValue add_to_pointer(Lowering *lw, Operation operation) {
    bool is_swapped = !type_is_pointer(operation.left_type), subtracts = operation.op == BINARY_SUB;
    IrValue pointer = is_swapped ? operation.right : operation.left;
    IrValue index = is_swapped ? operation.left : operation.right;
    const Type *pointee = (is_swapped ? operation.right_type : operation.left_type)->pointee;
    bool is_signed = type_is_signed(is_swapped ? operation.left_type : operation.right_type);

    /* (char *)0 + n is an old way to make a pointer from an integer. */
    bool is_char = pointee->kind >= TYPE_CHAR && pointee->kind <= TYPE_UCHAR;
    if (!subtracts && is_char && ir_is_null(pointer))
        return ir_cast(lw->b, LLVMIntToPtr, index, pointer.type, "");

    index = ir_int_cast(lw->b, index, lw->ir->intptr, is_signed, "idx.ext");
    if (subtracts)
        index = negate(lw, IR_NO_FLAGS, index, "idx.neg");
    if (type_is_variable_size(pointee))
        index = ir_binary(lw->b, LLVMMul, lw->options->wrapv_pointer ? IR_NO_FLAGS : IR_NSW, index,
                          vla_element_count(lw, &pointee), "vla.index");
    return offset_pointer(lw, pointer, pointee, index, is_signed || subtracts, "add.ptr");
}

static IrValue subtract_pointers(Lowering *lw, Operation operation) {
    IrBuilder *b = lw->b;
    const IrType *intptr = lw->ir->intptr;
    IrValue left = ir_cast(b, LLVMPtrToInt, operation.left, intptr, "sub.ptr.lhs.cast");
    IrValue right = ir_cast(b, LLVMPtrToInt, operation.right, intptr, "sub.ptr.rhs.cast");
    IrValue bytes = ir_binary(b, LLVMSub, IR_NO_FLAGS, left, right, "sub.ptr.sub");
    const Type *pointee = operation.left_type->pointee;
    if (steps_by_bytes(pointee) || pointee->size == 1)
        return bytes;
    return ir_binary(b, LLVMSDiv, IR_EXACT, bytes, lower_size_of(lw, pointee), "sub.ptr.div");
}

IrValue lower_size_of(Lowering *lw, const Type *type) {
    IrValue count = vla_element_count(lw, &type);
    IrValue size = ir_const_int(lw->ir->intptr, (int64_t)type->size);
    if (!count.ref)
        return size;
    return type->size == 1 ? count : ir_binary(lw->b, LLVMMul, IR_NUW, size, count, "");
}

IrValue lower_operation(Lowering *lw, Operation operation) {
    BinaryOp op = operation.op;
    if (op >= BINARY_LT && op <= BINARY_NE)
        return compare(lw, operation);
    if (type_is_pointer(operation.left_type) && type_is_pointer(operation.right_type))
        return subtract_pointers(lw, operation);
    if (type_is_pointer(operation.left_type) || type_is_pointer(operation.right_type))
        return add_to_pointer(lw, operation);

    IrValue left = operation.left, right = operation.right;
    if (is_floating(left.type)) {
        require_plain_floating_point(lw, operation.type);
        IrValue fused = try_fusing(lw, operation);
        return fused.ref ? fused
                         : ir_binary(lw->b, operators[op].if_floating, IR_NO_FLAGS, left, right,
                                     operators[op].name);
    }
    if (op == BINARY_SHL || op == BINARY_SHR)
        right = ir_int_cast(lw->b, right, left.type, false, "sh_prom");
    return ir_binary(
        lw->b, type_is_signed(operation.type) ? operators[op].if_signed : operators[op].if_unsigned,
        operators[op].can_overflow ? overflow_flags(lw, operation.type) : IR_NO_FLAGS, left, right,
        operators[op].name);
}

static IrValue step_pointer(Lowering *lw, IrValue pointer, const Type *pointee, bool is_increment) {
    if (type_is_variable_size(pointee)) {
        IrValue count = vla_element_count(lw, &pointee);
        if (!is_increment)
            count = negate(lw, IR_NSW, count, "vla.negsize");
        return offset_pointer(lw, pointer, pointee, count, !is_increment, "vla.inc");
    }
    return offset_pointer(lw, pointer, pointee, ir_const_int(lw->ir->i32, is_increment ? 1 : -1),
                          !is_increment,
                          pointee->kind == TYPE_FUNCTION ? "incdec.funcptr" : "incdec.ptr");
}

static IrValue constant_like(Lowering *lw, const IrType *type, int value) {
    if (type->kind != IR_VECTOR)
        return type->kind == IR_FLOAT ? ir_const_real(type, value) : ir_const_int(type, value);
    IrValue *lanes = ARENA_ARRAY(lw->arena, IrValue, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        lanes[i] = constant_like(lw, type->element, value);
    return ir_const_vector(lw->ir, lanes, type->count);
}

IrValue lower_step(Lowering *lw, IrValue value, const Type *type, bool is_increment) {
    const char *name = is_increment ? "inc" : "dec";
    if (type_is_pointer(type))
        return step_pointer(lw, value, type->pointee, is_increment);
    if (is_increment && type->kind == TYPE_BOOL)
        return ir_const_int(lw->ir->i1, 1);
    if (!is_floating(value.type))
        return ir_binary(lw->b, LLVMAdd,
                         type_is_promotable(type) ? IR_NO_FLAGS : overflow_flags(lw, type), value,
                         constant_like(lw, value.type, is_increment ? 1 : -1), name);

    require_plain_floating_point(lw, type);
    const IrType *stored = value.type;
    if (type->kind == TYPE_HALF)
        value =
            ir_cast(lw->b, LLVMFPExt, value, ir_float(lw->ir, LLVMFloatTypeKind), "incdec.conv");
    value = ir_binary(lw->b, LLVMFAdd, IR_NO_FLAGS, value,
                      constant_like(lw, value.type, is_increment ? 1 : -1), name);
    return ir_cast(lw->b, LLVMFPTrunc, value, stored, "incdec.conv");
}
