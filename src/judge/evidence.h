/* Turns what a witness has seen into a finding: a symptom that holds nothing particular to the
 * source, and the evidence that a reader needs to believe it. Nothing here fails. */
#ifndef JUDGE_EVIDENCE_H
#define JUDGE_EVIDENCE_H

#include "compare/compare.h"
#include "execute/execute.h"
#include "judge/findings.h"
#include "verify/verify.h"

/* The evidence is the fault's story, with its counts and instructions. */
FuzzFinding finding_of_fault(Arena *arena, const FunctionVerdict *function, const Fault *fault);

/* The story of the run that went wrong. */
const char *evidence_of_run(Arena *arena, const RunVerdict *function);
/* What edition `spec` and the side do, up to where they part. */
const char *evidence_of_behaviour(Arena *arena, const Behaviour *behaviour);

/* The evidence is the two sides' IR where they part. Ours is the first side. */
FuzzFinding finding_of_difference(Arena *arena, const Difference *difference, const char *edition,
                                  const char *compiler);

/* For a compiler that gave no IR. The evidence is how it ended, and what it said. Returns false if
 * it only rejected the source. */
bool finding_of_failure(Arena *arena, const ProcessResult *ending, FuzzFinding *finding);

/* Where that function first differs in the two modules, side by side; "" if it does not. */
const char *evidence_of_change(Arena *arena, const Comparison *comparison, const char *function,
                               const char *from, const char *to);

#endif
