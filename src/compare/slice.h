/* The numbers of a module that the ARC level cannot set aside: those that choose an object, a slot
 * or a path. */
#ifndef COMPARE_SLICE_H
#define COMPARE_SLICE_H

#include "support/map.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

typedef struct {
    Map members;
} Slice;

Slice slice_create(Arena *arena, LLVMModuleRef module);

/* Whether a choice depends on the value, on what the instruction writes or returns, or on the
 * numbers that the global variable starts with. */
bool slice_has(const Slice *slice, LLVMValueRef value);

#endif
