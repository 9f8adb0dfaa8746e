/* Generated lines are refreshed without question after an edit of the source. They must not as
 * easily follow another compiler into a change of ownership. */
#ifndef UPDATE_GUARD_H
#define UPDATE_GUARD_H

#include "update/mend/mend.h"
#include "update/runs.h"

/* The runs' IR, as mending takes it. */
CheckedOutputs runs_outputs(Arena *arena, const CheckedRuns *runs);

/* The runs have been compiled as the request says. Returns false after reporting the changes of
 * ownership that the file's lines see there, but not under the edition that they describe. */
bool guard_ownership(Arena *arena, const UpdateRequest *request, const Edition *described,
                     const CheckedRuns *runs, Diagnostics *diags);

#endif
