#include "ir/attribute.h"

#include <string.h>

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef ir_attribute(Ir *ir, const char *name, uint64_t value) {
    return LLVMCreateEnumAttribute(ir->context, attribute_kind(name), value);
}

LLVMAttributeRef ir_type_attribute(Ir *ir, const char *name, const IrType *type) {
    return LLVMCreateTypeAttribute(ir->context, attribute_kind(name), type->llvm);
}

void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
    if (LLVMIsAFunction(holder))
        LLVMAddAttributeAtIndex(holder, index, attribute);
    else
        LLVMAddCallSiteAttribute(holder, index, attribute);
}

void ir_add_function_attribute(Ir *ir, LLVMValueRef holder, const char *name) {
    ir_add_attribute(holder, IR_FUNCTION_ATTRIBUTES, ir_attribute(ir, name, 0));
}

LLVMAttributeRef ir_string_attribute(Ir *ir, const char *key, const char *value) {
    return LLVMCreateStringAttribute(ir->context, key, (unsigned)strlen(key), value,
                                     (unsigned)strlen(value));
}

void ir_add_string_attribute(Ir *ir, LLVMValueRef holder, const char *key, const char *value) {
    ir_add_attribute(holder, IR_FUNCTION_ATTRIBUTES, ir_string_attribute(ir, key, value));
}

bool ir_has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    if (LLVMIsAFunction(holder))
        return LLVMGetEnumAttributeAtIndex(holder, index, attribute_kind(name));
    return LLVMGetCallSiteEnumAttribute(holder, index, attribute_kind(name));
}
