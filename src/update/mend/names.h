/* Gives the values in the runs' drafts their final names. */
#ifndef UPDATE_MEND_NAMES_H
#define UPDATE_MEND_NAMES_H

#include "update/mend/run.h"

/* Also takes out each definition that mending made and nothing uses. */
void names_settle(Arena *arena, const MendRuns *runs, const Text *source);

#endif
