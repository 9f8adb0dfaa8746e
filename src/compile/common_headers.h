/* Guesses which headers the files of a plan open with, without a compiler. A wrong guess only costs
 * time, because the front end checks each file again. */
#ifndef COMPILE_COMMON_HEADERS_H
#define COMPILE_COMMON_HEADERS_H

#include "compile/plan.h"
#include "frontend/shared_headers/shared_headers.h"

/* Jobs with equal flags, enough of them to repay precompiling, and what they open with. */
typedef struct {
    VEC(CompileJob *) jobs;
    SharedRequest request; /* without an output, and with no folder if none is needed */
} CommonHeaders;

typedef VEC(CommonHeaders *) CommonHeadersVec;

CommonHeadersVec common_headers_find(Arena *arena, Plan *plan);

#endif
