/* A block's layout, in the terms of its source. */
#ifndef EXPLAIN_CAPTURES_H
#define EXPLAIN_CAPTURES_H

#include "explain/explanation.h"

/* The function must be a block's body. */
ExplainedBlock captures_explain(Arena *arena, const ExplainedFunction *function);

#endif
