#ifndef EXECUTE_STORY_H
#define EXECUTE_STORY_H

#include "execute/execute.h"
#include "execute/trial.h"

/* Makes the run again, and records it. `culprit` gets the function in which it went wrong, or NULL.
 */
RunFault *story_tell(Arena *arena, const ExecuteRequest *request, Program *program, Symbol *entry,
                     const Script *script, Trial trial, const Symbol **culprit);

/* Where the function is defined, if anything says. */
SourceLoc story_locate(Arena *arena, Program *program, Symbol *function);

#endif
