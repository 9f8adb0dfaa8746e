/* The line that says that update wrote a file's checks, how, and which they are. */
#ifndef UPDATE_MARK_H
#define UPDATE_MARK_H

#include "update/update.h"

typedef enum { MARK_ABSENT, MARK_WITHOUT_RECORD, MARK_WITH_RECORD } MarkFormat;

typedef struct {
    MarkFormat format; /* its number in the file */
    UpdateLevel level;
    const Edition *edition;
    const char *record; /* see fingerprints.h */
    bool is_partial;    /* see scope.h */
} Mark;

bool mark_is_in(const Text *source);

/* Without a mark, the level and the edition are the defaults. Returns false after reporting a
 * setting that we do not know. */
bool mark_read(Arena *arena, const char *path, const Text *source, Diagnostics *diags, Mark *mark);

const char *mark_spell(Arena *arena, const Mark *mark);

/* Returns false if there is no level of that name. */
bool update_level_find(const char *name, UpdateLevel *level);

#endif
