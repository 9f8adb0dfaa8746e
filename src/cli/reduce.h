/* What the two parts of `reduce` share: one takes a source, and the other a file of IR. */
#ifndef CLI_REDUCE_H
#define CLI_REDUCE_H

#include "cli/sources.h"
#include "judge/passes.h"
#include "support/json.h"

typedef struct {
    const char *test, *versions, *output, *format;
    SideOptions side;
    SourceOptions sources;
    unsigned worker_count;
    Passes passes;      /* its pipeline may be NULL */
    StringVec symptoms; /* the one to keep, and then those that may stay */
    bool only_checks;
} ReduceOptions;

/* Writes the reduced file, and the report if JSON is asked for. It frees the report. */
Status reduce_write(const ReduceOptions *options, const Text *reduced, json_t *report);

Status reduce_ir_file(Arena *arena, const ReduceOptions *options, const CompileJob *job,
                      Diagnostics *diags);

#endif
