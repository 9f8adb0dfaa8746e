/* Every place where a match of a regex can end. The matcher only gives the longest, and fitting a
 * pattern to a line has to weigh them all. */
#ifndef UPDATE_MEND_REACH_H
#define UPDATE_MEND_REACH_H

#include "match/syntax.h"

enum { REACH_LONGEST_LINE = 4095 };

/* A set of offsets into a line. */
typedef struct {
    uint64_t bits[(REACH_LONGEST_LINE + 1) / 64];
} Offsets;

static inline bool offsets_have(const Offsets *offsets, size_t offset) {
    return offsets->bits[offset / 64] >> (offset % 64) & 1;
}

/* A NULL syntax matches the empty text. A back-reference matches nothing. */
Offsets reach_from(const Syntax *syntax, Span line, size_t start);

#endif
