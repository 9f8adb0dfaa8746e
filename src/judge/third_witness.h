/* What execution adds to the verifier's verdicts on a module, for `fuzz` and `reduce`. */
#ifndef JUDGE_THIRD_WITNESS_H
#define JUDGE_THIRD_WITNESS_H

#include "judge/findings.h"
#include "verify/verify.h"

typedef struct {
    VEC(FuzzFinding) findings; /* faults that only execution shows, and disagreements */
} RunTestimony;

RunTestimony third_witness_hear(Arena *arena, const SideModule *made,
                                const Verification *verification, bool seeks_disagreement);

/* Whether it takes execution to come to that finding. */
bool third_witness_gives(FuzzFinding finding);
bool third_witness_finds_wrong_behaviour(FuzzFinding finding);

#endif
