/* Runs a pipeline of LLVM's passes on a file of IR, and validates each step. */
#ifndef JUDGE_PASSES_H
#define JUDGE_PASSES_H

#include "judge/verify.h"

typedef struct {
    const char *pipeline;
    const char *opt;      /* a command, or NULL for our own LLVM */
    bool shows_functions; /* each fault's origin has the function before and after the pass */
} Passes;

typedef struct {
    Verification verification; /* each fault has its origin */
    const char *breakdown;     /* "crashes in gvn" or "hangs in gvn", or NULL */
} PassesOutcome;

/* Returns false after reporting why there are no verdicts. A breakdown is reported too, but leaves
 * the faults that came before it; the other functions are then undecided. */
bool judge_passes(Arena *arena, const Passes *passes, const Side *input, Diagnostics *diags,
                  PassesOutcome *outcome);

#endif
