/* The calls that a function's IR makes, by the names that the source would give them. */
#ifndef VERIFY_BIND_CALL_LIST_H
#define VERIFY_BIND_CALL_LIST_H

#include "support/map.h"
#include "support/vec.h"

#include <llvm-c/Types.h>

/* The calls of one function, or the sends of one selector, in the IR's order. */
typedef VEC(LLVMValueRef) CallList;

/* A symbol or a selector; "" for an indirect call, and for a send of an unknown selector. */
const char *called_name(Arena *arena, LLVMValueRef call);
/* Maps each such name to its CallList. The runtime's own operations are left out. */
Map list_calls(Arena *arena, LLVMValueRef function);

#endif
