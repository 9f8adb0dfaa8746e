/* Adds files to a folder that other runs and the user write to as well. Nothing there is ever
 * replaced, and only what this run made, and nobody has edited, is removed. */
#ifndef SUPPORT_ARCHIVE_H
#define SUPPORT_ARCHIVE_H

#include "support/diag.h"

typedef struct {
    const char *path;
    Text contents;
    bool is_ours; /* it was not there before */
} ArchivedFile;

/* Stores the text as STEM.EXT or, if that holds something else, as STEM.2.EXT, STEM.3.EXT and so
 * on. Returns false after reporting a failure. */
bool archive_add(const char *stem, const char *extension, const Text *contents, Diagnostics *diags,
                 ArchivedFile *file);

void archive_withdraw(const ArchivedFile *file);

#endif
