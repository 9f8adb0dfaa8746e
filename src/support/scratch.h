/* Temporary folders, under $TMPDIR or else /tmp. To be sure of removing one, hold interrupts
 * (support/pool.h) for as long as it exists. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include "support/diag.h"

/* The absolute path of a new folder, in the sink's arena; or NULL, after reporting why not. */
const char *scratch_folder_create(Diagnostics *diags);

/* Removes all that the folder holds too. Follows no link, and is not stopped by a folder that has
 * been made read-only. */
void scratch_folder_remove(const char *folder);

#endif
