#include "flow/constant.h"

bool gep_next_step(GepStep *step) {
    if (++step->position >= (unsigned)LLVMGetNumOperands(step->gep))
        return false;
    step->index = LLVMGetOperand(step->gep, step->position);
    step->scale = step->offset = 0;
    if (step->position > 1 && LLVMGetTypeKind(step->type) == LLVMStructTypeKind) {
        unsigned field =
            LLVMIsAConstantInt(step->index) ? LLVMConstIntGetZExtValue(step->index) : 0;
        step->offset = (int64_t)LLVMOffsetOfElement(step->layout, step->type, field);
        step->type = LLVMStructGetTypeAtIndex(step->type, field);
        step->index = NULL;
        return true;
    }
    step->type = step->position == 1 ? LLVMGetGEPSourceElementType(step->gep)
                                     : LLVMGetElementType(step->type);
    if (LLVMTypeIsSized(step->type))
        step->scale = (int64_t)LLVMABISizeOfType(step->layout, step->type);
    return true;
}

static bool add_gep_offset(LLVMTargetDataRef layout, LLVMValueRef gep, int64_t *offset) {
    uint64_t sum = *offset;
    for (GepStep step = {.layout = layout, .gep = gep}; gep_next_step(&step);) {
        if (step.index && !LLVMIsAConstantInt(step.index))
            return false;
        sum += step.index ? (uint64_t)step.scale * LLVMConstIntGetSExtValue(step.index)
                          : (uint64_t)step.offset;
    }
    *offset = (int64_t)sum;
    return true;
}

Displaced pointer_displacement(LLVMTargetDataRef layout, LLVMValueRef pointer) {
    enum { MAX_DEPTH = 64 }; /* unreachable code may define a value by itself */
    Displaced found = {.base = pointer};
    for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
        LLVMOpcode opcode = value_opcode(found.base);
        if (LLVMIsAGlobalAlias(found.base))
            found.base = LLVMAliasGetAliasee(found.base);
        else if (opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast ||
                 (opcode == LLVMGetElementPtr && add_gep_offset(layout, found.base, &found.offset)))
            found.base = LLVMGetOperand(found.base, 0);
        else
            break;
    }
    return found;
}

bool constant_is_aggregate(LLVMValueRef value) {
    return LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) ||
           LLVMIsAConstantVector(value) || LLVMIsAConstantDataSequential(value);
}

/* A constant aggregate stands for the memory that holds it. */
static LLVMValueRef initializer_of(LLVMValueRef global) {
    if (constant_is_aggregate(global))
        return global;
    return LLVMIsAGlobalVariable(global) ? LLVMGetInitializer(global) : NULL;
}

LLVMValueRef constant_function(LLVMValueRef value) {
    while (LLVMIsAConstantPtrAuth(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetNumOperands(value) == 1))
        value = LLVMGetOperand(value, 0);
    return LLVMIsAFunction(value);
}

BlockHelpers descriptor_helpers(LLVMValueRef descriptor) {
    enum { COPY_FIELD = 2, DISPOSE_FIELD };
    LLVMValueRef fields = initializer_of(descriptor);
    if (!LLVMIsAConstantStruct(fields) || LLVMGetNumOperands(fields) <= DISPOSE_FIELD)
        return (BlockHelpers){0};
    return (BlockHelpers){
        constant_function(LLVMGetOperand(fields, COPY_FIELD)),
        constant_function(LLVMGetOperand(fields, DISPOSE_FIELD)),
    };
}

LLVMValueRef constant_at(LLVMTargetDataRef layout, Displaced address) {
    LLVMValueRef value = address.offset < 0 ? NULL : initializer_of(address.base);
    uint64_t offset = address.offset;
    while (value) {
        LLVMTypeRef type = LLVMTypeOf(value);
        LLVMTypeKind kind = LLVMGetTypeKind(type);
        if (offset >= LLVMABISizeOfType(layout, type))
            return NULL;
        if (kind == LLVMStructTypeKind) {
            unsigned field = LLVMElementAtOffset(layout, type, offset);
            offset -= LLVMOffsetOfElement(layout, type, field);
            value = LLVMGetAggregateElement(value, field);
        } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
            uint64_t size = LLVMABISizeOfType(layout, LLVMGetElementType(type));
            value = LLVMGetAggregateElement(value, offset / size);
            offset %= size;
        } else {
            return offset ? NULL : value;
        }
    }
    return NULL;
}

const char *constant_string(LLVMTargetDataRef layout, LLVMValueRef pointer) {
    Displaced address = pointer_displacement(layout, pointer);
    LLVMValueRef bytes = initializer_of(address.base);
    if (!bytes || !LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes))
        return NULL;
    size_t length = 0;
    const char *string = LLVMGetAsString(bytes, &length);
    return (uint64_t)address.offset < length && !string[length - 1] ? string + address.offset
                                                                    : NULL;
}
