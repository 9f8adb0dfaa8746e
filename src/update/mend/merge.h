/* Makes one test of the runs' drafts. */
#ifndef UPDATE_MEND_MERGE_H
#define UPDATE_MEND_MERGE_H

#include "update/mend/run.h"

typedef struct {
    const char *prefix;
    DirectiveKind kind;
    const char *pattern;
    bool is_gained;
} MendedLine;

typedef VEC(MendedLine) MendedLines;

/* Gives each WrittenCheck the MendedLines that take its place. One that the runs cannot agree on is
 * remarked on, and gets none. */
Map merge_drafts(Arena *arena, const MendRuns *runs, const WrittenTest *test);

#endif
