/* The findings that a project already knows of. Each is known by its file, its function and its
 * cause, so that it stays known when lines move; one more of the same is new. Each
 * configuration of a file is held to the list by itself. */
#ifndef JUDGE_BASELINE_H
#define JUDGE_BASELINE_H

#include "judge/report.h"

typedef struct {
    Arena *arena;
    const char *path;
    const char *folder; /* files are named from here, so that the project can move */
    bool is_recording;
    Map known;      /* a finding's key -> how many times it is listed */
    json_t *found;  /* by file, the findings of this run */
    Map incomplete; /* files with a configuration that was not judged */
} Baseline;

/* Only one that is to record may be missing. Returns false after reporting a file that is no
 * baseline; that file is never to be written. */
bool baseline_open(Arena *arena, const char *path, bool is_recording, Diagnostics *diags,
                   Baseline *baseline);

/* Marks what is known in the report on one configuration of a file. `source` is the file's path
 * from the current folder. A NULL report says that the configuration could not be judged. */
void baseline_apply(Baseline *baseline, const char *source, json_t *report);

/* Replaces what the file lists for the sources of this run, and keeps the rest. Runs that do so at
 * once take turns. Returns false after reporting a failure. */
bool baseline_record(const Baseline *baseline, Diagnostics *diags);

void baseline_close(Baseline *baseline);

#endif
