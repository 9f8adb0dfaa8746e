#include "ir/contents.h"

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
