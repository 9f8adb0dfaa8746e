/* The constructs of the language that a source uses. Those that are left in a reduced source
 * stand for the cause of its finding: any source with all of them may well share that cause. */
#ifndef FUZZ_CONSTRUCTS_H
#define FUZZ_CONSTRUCTS_H

#include "support/text.h"

#include <stdint.h>

typedef uint64_t Constructs; /* a bit for each */

Constructs constructs_in(Arena *arena, const char *source);

static inline bool constructs_include(Constructs all, Constructs some) {
    return (all & some) == some;
}

/* "__block, for-in, block" */
const char *constructs_describe(Arena *arena, Constructs constructs);

#endif
