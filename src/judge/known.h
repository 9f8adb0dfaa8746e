/* Tells the faults that edition spec corrects from new ones. */
#ifndef JUDGE_KNOWN_H
#define JUDGE_KNOWN_H

#include "judge/findings.h"

/* Whether edition 22 has the compiler's fault or crash too. */
bool known_is_shared(Arena *arena, const Judge *judge, FuzzFinding finding, const char *source);

/* The one correction that leaves the source with no finding. Failing that, the one that removes
 * this fault, if the others remove the rest; or NULL. Edition 22 must share the compiler's fault.
 * It takes a compilation for each correction, so give it a reduced source. */
const char *known_correction(Arena *arena, const Judge *judge, FuzzFinding finding,
                             const char *source);

/* Sets `is_new` for each fault that edition 22 lacks or that edition spec keeps. One that
 * edition 22 lacks is reason enough for the IR to differ from ours, so the differences go. Call it
 * in a worker, as it may crash. */
void known_mark_new_faults(Arena *arena, const Judge *judge, const char *source, Verdict *verdict);

#endif
