/* Plain questions about LLVM's values, types and instructions. Nothing here fails. */
#ifndef FLOW_INSTRUCTION_H
#define FLOW_INSTRUCTION_H

#include <llvm-c/Core.h>
#include <stdbool.h>

/* "" for a nameless value. */
const char *value_name(LLVMValueRef value);
/* Of an instruction or a constant expression; otherwise 0. */
LLVMOpcode value_opcode(LLVMValueRef value);

/* Looks through bitcasts, address-space casts, aliases and GEPs whose indices are all zero. */
LLVMValueRef strip_pointer_casts(LLVMValueRef value);

bool ir_type_is_pointer(LLVMTypeRef type);
/* 0 unless it is an integer. */
unsigned ir_type_width(LLVMTypeRef type);
bool ir_type_is_truth(LLVMTypeRef type);
bool ir_type_holds_pointers(LLVMTypeRef type);

/* Looks at a function, or at a call and then its callee. `index` is as for LLVM-C. */
LLVMAttributeRef find_attribute(LLVMValueRef function_or_call, unsigned index, const char *name);

/* The position of the argument that follows a struct result's: a receiver, a block, or the first.
 */
unsigned first_declared_argument(LLVMValueRef function_or_call);

/* Whether only its own module can call it. */
bool function_is_local(LLVMValueRef function);
LLVMModuleRef module_of(LLVMValueRef function_or_instruction);
/* A function's instructions, across its blocks; NULL after the last. */
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);

#endif
