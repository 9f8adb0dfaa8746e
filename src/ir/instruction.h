/* Plain questions about LLVM's values, types and instructions. Nothing here fails. */
#ifndef IR_INSTRUCTION_H
#define IR_INSTRUCTION_H

#include "support/map.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stddef.h>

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
/* Structs, arrays, vectors, and integers that are wider than a pointer. */
bool ir_type_is_aggregate(LLVMTargetDataRef layout, LLVMTypeRef type);
/* The bytes that a store writes; 0 if that is not fixed. */
int64_t ir_store_size(LLVMTargetDataRef layout, LLVMTypeRef type);

/* Looks at a function, or at a call and then its callee. `index` is as for LLVM-C. */
LLVMAttributeRef find_attribute(LLVMValueRef function_or_call, unsigned index, const char *name);

void call_add_attribute(LLVMValueRef call, const char *name);
bool has_metadata(LLVMValueRef instruction, const char *kind);

/* The position of the argument that follows a struct result's: a receiver, a block, or the first.
 */
unsigned first_declared_argument(LLVMValueRef function_or_call);

/* Whether it is a `call` or an `invoke`. */
bool ir_is_call(LLVMValueRef value);
/* What a phi yields after a jump from that block, or NULL. A phi may have thousands of inputs, so
 * they are listed in `known` when it is first asked about. */
LLVMValueRef ir_phi_input(Arena *arena, Map *known, LLVMValueRef phi, LLVMBasicBlockRef from);

/* The first that is no phi. */
LLVMValueRef block_first_effect(LLVMBasicBlockRef block);
/* Without casts. NULL unless it is a function. */
LLVMValueRef called_function(LLVMValueRef call);

/* Whether only its own module can name it. */
bool symbol_is_local(LLVMValueRef symbol);
LLVMValueRef function_of(LLVMValueRef instruction);
LLVMModuleRef module_of(LLVMValueRef function_or_instruction);
/* A function's instructions, across its blocks; NULL after the last. */
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);

#endif
