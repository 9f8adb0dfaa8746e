/* The conditions of REQUIRES, UNSUPPORTED, XFAIL and %if: names of features under `!`, `&&`, `||`
 * and parentheses. A name may hold `{{regex}}` parts, and `true` is always a feature. */
#ifndef RUNLINE_CONDITION_H
#define RUNLINE_CONDITION_H

#include "support/text.h"

/* Returns what is wrong with the condition, or NULL. */
const char *condition_evaluate(Arena *arena, const char *condition, const StringVec *features,
                               bool *holds);

#endif
