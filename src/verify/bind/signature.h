/* Conventions for the IR's functions and calls: from a prototype, or from the IR alone. */
#ifndef VERIFY_BIND_SIGNATURE_H
#define VERIFY_BIND_SIGNATURE_H

#include "verify/source/source.h"

/* Lays a prototype over a function's parameters or a call's arguments, whatever the target's way
 * of passing structs. Returns NULL if it cannot be theirs. */
Convention *convention_declared(Arena *arena, const Prototype *prototype,
                                LLVMValueRef function_or_call);

/* For a constructor of that class, of which nothing else is known. */
Convention *convention_of_constructor(Arena *arena, const Type *object,
                                      LLVMValueRef function_or_call);

/* Every argument and the result are +0, for certain or as far as anyone knows. */
Convention *convention_plain(Arena *arena, LLVMValueRef function_or_call);
Convention *convention_open(Arena *arena, LLVMValueRef function_or_call);
/* Makes it a method's, with what the selector's family implies. If it heeds the IR, a result that
 * is treated as +0 is taken to be so. */
void convention_apply_family(Arena *arena, Convention *convention, LLVMValueRef function_or_call,
                             const char *selector, bool heeds_ir);

/* Whether any retain changes hands. */
bool prototype_transfers(const Prototype *prototype);
/* Gives a convention that is open wherever the two differ, and has the doubt if they do. The first
 * may be NULL; either may be changed. */
Convention *conventions_merge(Convention *merged, Convention *other, const char *doubt);

/* Whether a call's result goes to the runtime as a +0 one does. */
bool result_is_reclaimed(LLVMValueRef call);

#endif
