/* FileCheck starts the match of `(a*|c)b` in "cb" at the b, though POSIX asks for the c. */
#ifndef MATCH_LATE_START_H
#define MATCH_LATE_START_H

#include "match/regex.h"

/* The first place in `text` at which FileCheck would let a match of the steps start. Adds to
 * `work`, and stops when that is over `work_allowed`. */
const char *late_start_find(const RegexStepVec *steps, bool ignore_case, Span text, size_t *work,
                            size_t work_allowed);

#endif
