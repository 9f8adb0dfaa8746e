/* The folder of findings, which other campaigns and the user write to as well. Nothing in it is
 * ever replaced, and only what this campaign made, and nobody has edited, is removed. */
#ifndef FUZZ_ARCHIVE_H
#define FUZZ_ARCHIVE_H

#include "support/diag.h"

typedef struct {
    const char *path;
    Text contents;
    bool is_ours; /* it was not there before */
} ArchivedFile;

/* Stores the text as STEM.m or, if that holds something else, as STEM.2.m, STEM.3.m and so on.
 * Returns false after reporting a failure. */
bool archive_add(const char *stem, const Text *contents, Diagnostics *diags, ArchivedFile *file);

void archive_withdraw(const ArchivedFile *file);

#endif
