/* Driver flags that the user adds to a file's own. */
#ifndef COMPILE_ADDED_FLAGS_H
#define COMPILE_ADDED_FLAGS_H

#include "compile/external.h"
#include "support/diag.h"

typedef struct {
    Arena *arena;
    StringVec flags;    /* for the driver, with paths as seen from the current folder */
    Compiler *compiler; /* whose driver is asked, or NULL */
    Map effects;        /* on cc1's words, by what they are added to */
} AddedFlags;

/* Adds the flags to the job's, in its own dialect. Returns false after reporting the driver's
 * objection to them. */
bool added_flags_apply(AddedFlags *added, CompileJob *job, Diagnostics *diags);

#endif
