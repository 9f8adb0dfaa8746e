/* Puts a side before the verifier. */
#ifndef JUDGE_VERIFY_H
#define JUDGE_VERIFY_H

#include "compile/side.h"
#include "verify/verify.h"

/* The verdicts on the side's module, by the source's declarations if it has them. */
Verification judge_module(Arena *arena, const Side *side, const SideModule *made);

/* The verdicts on what the side makes of the job, with source lines in the stories where it can
 * give them. Returns false after reporting why there are none. */
bool judge_side(Arena *arena, const Side *side, SideRequest request, Diagnostics *diags,
                Verification *verification);

/* The same for a job that the user named, which may itself be IR, by its name or its text. */
bool judge_job(Arena *arena, const Side *side, Plan *plan, const CompileJob *job,
               Diagnostics *diags, Verification *verification);

/* A file of IR is of one configuration of its source, so this keeps the job that it fits best. */
void judge_keep_fitting_job(const Side *side, Plan *plan);

#endif
