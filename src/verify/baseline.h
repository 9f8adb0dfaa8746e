/* The findings that a project already knows of. Each is known by its file, its function and its
 * cause, so that it stays known when lines move; one more of the same is new. */
#ifndef VERIFY_BASELINE_H
#define VERIFY_BASELINE_H

#include "verify/report.h"

typedef struct {
    Arena *arena;
    const char *folder; /* files are named from here, so that the project can move */
    bool is_recording;
    Map remaining; /* a finding's key -> how many more of it are known */
    json_t *recorded;
} Baseline;

/* It records if the file is missing or empty, or if `rewrite` is set. Returns false after reporting
 * a file that is no baseline; that file is never to be written. */
bool baseline_open(Arena *arena, const char *path, bool rewrite, Diagnostics *diags,
                   Baseline *baseline);

/* Marks what is known in a file's report. `source` is the file's path from the current folder. */
void baseline_apply(Baseline *baseline, const char *source, json_t *file);

/* Frees what was recorded, after appending it as the file's new contents. */
void baseline_close(Baseline *baseline, Text *out);

#endif
