/* What execution adds to the verifier's verdicts on a module, for `fuzz` and `reduce`. */
#ifndef JUDGE_THIRD_WITNESS_H
#define JUDGE_THIRD_WITNESS_H

#include "judge/findings.h"
#include "verify/verify.h"

typedef struct {
    VEC(FuzzFinding) findings; /* faults that only execution shows, and disagreements */
    const char *confirmation;  /* a line for the evidence of the verifier's faults, or "" */
} RunTestimony;

RunTestimony third_witness_hear(Arena *arena, const SideModule *made,
                                const Verification *verification);

/* Whether it takes execution to come to that finding. */
bool third_witness_gives(FuzzFinding finding);

#endif
