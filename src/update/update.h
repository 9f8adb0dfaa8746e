/* Writes a test's CHECK lines from the IR of its RUN lines. Nothing here changes a file. A result
 * is given only if it passes under our matcher, and updating it again would change nothing. */
#ifndef UPDATE_UPDATE_H
#define UPDATE_UPDATE_H

#include "compile/side.h"
#include "options/edition.h"
#include "runline/script.h"
#include "support/diag.h"

typedef enum { UPDATE_EXACT, UPDATE_ARC } UpdateLevel;

typedef struct {
    const char *path;
    Text source;
    /* Left NULL, these are what the file's mark says, or else "exact" and the default. */
    const char *level;
    const Edition *edition;
    const char *function; /* the one whose lines are written, or NULL for all */
    bool replaces;        /* a person's lines, in a file that has no mark */
    bool accepts;         /* changes of ownership */
    const Side *compiler; /* whose output replaces ours, or NULL */
    StringVec features;   /* of the lit suite */
    Substitutions substitutions;
    const ConfiguredScript *configured; /* or NULL */
} UpdateRequest;

typedef struct {
    Text text;
    bool needs_backup; /* it lacks lines of the source that a person may have written */
} UpdateResult;

/* Whether the test is one to mend instead (mend/mend.h): it has no mark, and directives of its own.
 */
bool update_is_for_mending(Arena *arena, const UpdateRequest *request);

/* Returns false after reporting why the test cannot be updated. */
bool update_test(Arena *arena, const UpdateRequest *request, Diagnostics *diags,
                 UpdateResult *result);

#endif
