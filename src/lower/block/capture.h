/* A literal's storage on the stack: filling in its captures, and ending their lives. */
#ifndef LOWER_BLOCK_CAPTURE_H
#define LOWER_BLOCK_CAPTURE_H

#include "lower/block/layout.h"

typedef struct {
    const BlockLayout *layout;
    Address storage; /* none if the literal is global after all */

    /* Set if the cleanups were pushed ahead of the literal, and wait to be activated. */
    ScopeDepth *cleanups; /* for each of the layout's captures */
    LLVMValueRef dominator;
} StackLiteral;

/* Lays the literal out and allocates it, unless block_enter_full_expression has. */
const StackLiteral *stack_literal(Lowering *lw, const BlockDecl *block);
void stack_literal_capture(Lowering *lw, const StackLiteral *literal);

#endif
