/* All that `verify` can be asked about one job. */
#ifndef JUDGE_INQUIRY_H
#define JUDGE_INQUIRY_H

#include "judge/passes.h"

/* Zero is a sound value for every field but the first. */
typedef struct {
    Side side;
    const Side *before; /* the IR that the job's IR was made from */
    const char *pipeline, *opt;
    bool blames;
} Inquiry;

/* Returns false after reporting why there are no verdicts. */
bool judge_inquiry(Arena *arena, const Inquiry *inquiry, Plan *plan, const CompileJob *job,
                   Diagnostics *diags, Verification *verification);

#endif
