/* Flags that cannot change what runs. Since release 19, clang guards some cleanups with a flag that
 * is set on every path to its test; earlier releases run those cleanups unguarded. */
#ifndef COMPARE_FLAGS_H
#define COMPARE_FLAGS_H

#include "support/map.h"

#include <llvm-c/Types.h>

typedef struct {
    Map slots;   /* each such flag's alloca */
    Map targets; /* a branch that tests one -> the block that it always goes to */
} IdleFlags;

/* A flag is a local `i1` that is only set to constants and tested. One whose tests are far from its
 * stores is taken to matter. */
IdleFlags idle_flags_find(Arena *arena, LLVMValueRef function);

#endif
