/* Puts each coroutine back together as one function, whose frame is its locals. */
#ifndef VERIFY_COROUTINE_COROUTINE_H
#define VERIFY_COROUTINE_COROUTINE_H

#include "verify/bind/bind.h"

typedef struct {
    LLVMModuleRef
        module; /* a copy for the caller to dispose of, or NULL if there is no coroutine */
    Map joined; /* the function of each that is whole again */
} Coroutines;

/* join.c */

/* The module need not be valid, and is not changed. */
Coroutines coroutines_join(Arena *arena, LLVMModuleRef module);

/* The coroutine that LLVM has split the function off; NULL if it is no such part. */
LLVMValueRef coroutine_of_part(Arena *arena, LLVMValueRef function);
/* Whether the function is a coroutine, or has one inlined in it that is not yet finished. */
bool function_has_coroutine_frame(Arena *arena, LLVMValueRef function);

/* verdict.c */

/* Whether the function holds a piece of a coroutine, which cannot be judged alone. It then gets a
 * doubt, unless neither it nor its reference, which may be NULL, handles an object. */
bool coroutines_keep_from_judging(const Coroutines *coroutines, Binder *binder,
                                  LLVMValueRef reference, Explored *explored);
/* A part is as sound as the whole. Its faults are told once, with the coroutine. */
void coroutines_judge_parts(Arena *arena, const Coroutines *coroutines, Verification *verification);

#endif
