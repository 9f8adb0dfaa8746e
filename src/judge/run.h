/* Puts a side before the third witness, execution. */
#ifndef JUDGE_RUN_H
#define JUDGE_RUN_H

#include "compile/side.h"
#include "execute/execute.h"

/* The verdicts on a module in memory. If it comes with its source, the reference is edition
 * `spec`'s lowering of that. A caller that has a reference already can use execute_module. */
Execution judge_run_module(Arena *arena, const SideModule *made, RunSettings settings);

/* The verdicts on what the side makes of the job, with source lines in the stories where it can
 * give them. Returns false after reporting why there are none. */
bool judge_run_side(Arena *arena, const Side *side, SideRequest request, RunSettings settings,
                    Diagnostics *diags, Execution *execution);

/* NULL if the execution has no verdict on that function. */
const RunVerdict *execution_find(const Execution *execution, const char *function);

#endif
