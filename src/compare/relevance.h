/* What the ARC level keeps, and what it looks through. */
#ifndef COMPARE_RELEVANCE_H
#define COMPARE_RELEVANCE_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* The value itself, behind casts and the ARC calls that hand their argument back. */
LLVMValueRef underlying_value(LLVMValueRef value);

/* Whether a load gets a line of its own. Others are described where they are used. */
bool is_ordered_load(LLVMModuleRef module, LLVMValueRef load);

/* Every call does, but those of mathematics and of intrinsics that move no pointers. */
bool is_reported_call(LLVMValueRef instruction);

/* Pointers carry ownership, and constants steer cleanups and the Blocks runtime. */
bool is_reported_store(LLVMValueRef store);

#endif
