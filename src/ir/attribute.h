/* The attributes of a holder: a function, a call or an invoke. Names are as the IR spells them. */
#ifndef IR_ATTRIBUTE_H
#define IR_ATTRIBUTE_H

#include "ir/type.h"

/* Parameter i has the index i + 1. */
#define IR_FUNCTION_ATTRIBUTES ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)
#define IR_RESULT_ATTRIBUTES ((LLVMAttributeIndex)LLVMAttributeReturnIndex)

/* The value of `memory` has a read bit and a write bit for each kind, the arguments' first. */
enum {
    IR_MEMORY_NONE = 0,
    IR_MEMORY_ARGUMENTS = 3,
    IR_MEMORY_READ_ALL = 0x555,
    IR_MEMORY_WRITE_ALL = IR_MEMORY_READ_ALL << 1,
};

/* Values of `captures`. */
enum { IR_CAPTURES_NOTHING = 0, IR_CAPTURES_ADDRESS = 0x33 };

LLVMAttributeRef ir_attribute(Ir *ir, const char *name, uint64_t value);
LLVMAttributeRef ir_type_attribute(Ir *ir, const char *name, const IrType *type);
LLVMAttributeRef ir_string_attribute(Ir *ir, const char *key, const char *value);
void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute);
void ir_add_function_attribute(Ir *ir, LLVMValueRef holder, const char *name);
/* A function attribute of the form "key"="value". */
void ir_add_string_attribute(Ir *ir, LLVMValueRef holder, const char *key, const char *value);
bool ir_has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);

#endif
