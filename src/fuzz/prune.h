/* Drops, in one step, the thousands of declarations that headers bring and the code never names. */
#ifndef FUZZ_PRUNE_H
#define FUZZ_PRUNE_H

#include "support/arena.h"

/* It goes by spelling alone, so the caller must find out whether the result still compiles. */
const char *prune_declarations(Arena *arena, const char *source);

#endif
