/* What the ARC level calls an operation on numbers. The name leaves out flags such as `nsw`, and
 * how a compiler chose to spell it. */
#ifndef COMPARE_ARITHMETIC_H
#define COMPARE_ARITHMETIC_H

#include "support/arena.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* "add", "slt", "sext.i64" or "fabs", for an instruction or a constant that has operands. */
const char *arithmetic_name(Arena *arena, LLVMValueRef value);

/* Whether it only passes on its first operand: a hint, or a truth value that is widened. */
bool arithmetic_is_idle(LLVMValueRef instruction);

/* "i32", "f64" or "4xf32", by the layout of the instruction's module. */
const char *arithmetic_type_name(Arena *arena, LLVMValueRef instruction, LLVMTypeRef type);

#endif
