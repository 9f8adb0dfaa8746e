#include "execute/program/program.h"

#include "ir/address.h"

#include <string.h>

Shape shape_of(const Program *program, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (!LLVMTypeIsSized(type) || kind == LLVMScalableVectorTypeKind)
        return (Shape){.kind = SHAPE_AGGREGATE};
    if (kind == LLVMVectorTypeKind) {
        Shape shape = shape_of(program, LLVMGetElementType(type));
        shape.lanes = LLVMGetVectorSize(type);
        shape.size *= shape.lanes;
        return shape;
    }
    uint64_t stored = LLVMStoreSizeOfType(program->layout, type);
    uint32_t size = stored < INT32_MAX ? stored : INT32_MAX;
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind)
        return (Shape){SHAPE_AGGREGATE, size, 1, size, 0};
    if (kind == LLVMIntegerTypeKind)
        return (Shape){SHAPE_INTEGER, size, 1, size, LLVMGetIntTypeWidth(type)};
    return (Shape){kind == LLVMPointerTypeKind ? SHAPE_POINTER : SHAPE_FLOAT, size, 1, size,
                   size * 8};
}

uint64_t block_label(LLVMBasicBlockRef block) {
    uint64_t label = 0;
    for (; block; block = LLVMGetPreviousBasicBlock(block))
        label++;
    return label;
}

/* LLVM-C gives the digits of an integer beyond 64 bits only as text. */
static void write_wide_integer(LLVMValueRef constant, Shape shape, Byte *out) {
    char *text = LLVMPrintValueToString(constant);
    const char *digits = strrchr(text, ' ') + 1;
    bool is_negative = *digits == '-';
    bytes_write(out, shape.size, 0);
    for (digits += is_negative; *digits; digits++)
        for (unsigned i = 0, carry = *digits - '0'; i < shape.size; i++, carry >>= 8)
            out[i].value = (uint8_t)(carry += out[i].value * 10U);
    for (unsigned i = 0, carry = 1; is_negative && i < shape.size; i++, carry >>= 8)
        out[i].value = (uint8_t)(carry += (uint8_t)~out[i].value);
    LLVMDisposeMessage(text);
}

static bool evaluate_elements(Program *program, LLVMValueRef constant, Shape shape, Byte *out) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    uint64_t count = is_struct  ? LLVMCountStructElementTypes(type)
                     : is_array ? LLVMGetArrayLength2(type)
                                : shape.lanes;
    uint64_t stride =
        is_array ? LLVMABISizeOfType(program->layout, LLVMGetElementType(type)) : shape.lane_size;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef element = LLVMGetAggregateElement(constant, i);
        uint64_t offset = is_struct ? LLVMOffsetOfElement(program->layout, type, i) : i * stride;
        if (!element || !constant_evaluate(program, element, out + offset))
            return false;
    }
    return true;
}

/* An integer or a pointer of at most 64 bits. */
static bool evaluate_scalar(Program *program, LLVMValueRef constant, uint64_t *value) {
    const Symbol *symbol = map_get_pointer(&program->symbols, constant);
    uint64_t right = 0;
    *value = symbol ? symbol->address : 0;
    if (symbol || LLVMIsNull(constant))
        return true;
    if (LLVMIsAConstantInt(constant) && ir_type_width(LLVMTypeOf(constant)) <= 64) {
        *value = LLVMConstIntGetZExtValue(constant);
        return true;
    }
    if (LLVMIsABlockAddress(constant)) {
        *value = block_label(LLVMGetBlockAddressBasicBlock(constant));
        return true;
    }
    if (LLVMIsAGlobalAlias(constant) || LLVMIsAConstantPtrAuth(constant))
        return evaluate_scalar(program, LLVMGetOperand(constant, 0), value);
    if (!LLVMIsAConstantExpr(constant) ||
        !evaluate_scalar(program, LLVMGetOperand(constant, 0), value))
        return false;
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr) {
        for (GepStep step = {.layout = program->layout, .gep = constant}; gep_next_step(&step);) {
            if (step.index && !evaluate_scalar(program, step.index, &right))
                return false;
            *value += step.index ? (uint64_t)step.scale *
                                       sign_extended(right, ir_type_width(LLVMTypeOf(step.index)))
                                 : (uint64_t)step.offset;
        }
        return true;
    }
    if (LLVMGetNumOperands(constant) == 1)
        return true;
    if (!evaluate_scalar(program, LLVMGetOperand(constant, 1), &right))
        return false;
    *value = opcode == LLVMAdd   ? *value + right
             : opcode == LLVMSub ? *value - right
                                 : *value ^ right;
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor;
}

bool constant_evaluate(Program *program, LLVMValueRef constant, Byte *out) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    Shape shape = shape_of(program, type);
    uint64_t value = 0;
    if (LLVMIsUndef(constant))
        bytes_undefine(out, shape.size);
    else if (LLVMIsNull(constant))
        bytes_write(out, shape.size, 0);
    else if (shape.kind == SHAPE_AGGREGATE || LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return evaluate_elements(program, constant, shape, out);
    else if (LLVMIsAConstantFP(constant))
        bytes_write_float(out, shape.size, LLVMConstRealGetDouble(constant, &(LLVMBool){0}));
    else if (LLVMIsAConstantInt(constant) && shape.lane_bits > 64)
        write_wide_integer(constant, shape, out);
    else if (evaluate_scalar(program, constant, &value))
        bytes_write(out, shape.size, value);
    else
        return false;
    return true;
}
