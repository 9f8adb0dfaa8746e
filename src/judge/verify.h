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

/* A job that the user named may itself be IR, by its name or its text. */
bool job_is_ir(const CompileJob *job);

/* Makes such a job its own side, and asks for the source of any other. Returns false after
 * reporting a failure. */
bool judge_choose_side(Arena *arena, Side *side, SideRequest *request, Diagnostics *diags);

/* Returns false after reporting given IR that has not even a name in common with its source. */
bool judge_fits_source(const Verification *verification, const SideModule *made,
                       Diagnostics *diags);

bool verdict_has_fault(const FunctionVerdict *verdict, FaultKind kind);

/* A file of IR is of one configuration of its source, so this keeps the job that it fits best. */
void judge_keep_fitting_job(const Side *side, Plan *plan);

#endif
