/* Carries out a run, on a source that may not be on disk yet. Each function reports its failures,
 * and then returns false. */
#ifndef UPDATE_COMPILE_H
#define UPDATE_COMPILE_H

#include "update/runs.h"

/* Fills in the run's IR, and the lines of its functions. */
bool run_compile(Arena *arena, const UpdateRequest *request, CheckedRun *run, Diagnostics *diags);

/* Whether the checks in the source that the run was compiled from match its IR. */
bool run_passes(const CheckedRun *run, Diagnostics *diags);

#endif
