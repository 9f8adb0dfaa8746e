/* Does a command's work for each file in a worker, so that not even a crash stops the others.
 * Diagnostics are printed, and results delivered, in the order of the files. Headers that the
 * files have in common are parsed once. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "compile/plan.h"
#include "support/json.h"

typedef struct {
    Plan *plan;
    const Edition *edition; /* that the shared headers are for; NULL is the default */
    unsigned worker_count;  /* 0 is one for each processor */
    bool is_external;       /* only another compiler reads the sources */
    bool has_fixed_flags;   /* the command has no option that adds to them */
    json_t *problems;       /* an array for report_problems, or NULL */
    void *context;
    /* In a worker. Appends the result's bytes, and returns a status for the diagnostics' to join.
     */
    Status (*produce)(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                      Text *result);
    /* In the caller, for each job whose worker answered. Returns the file's final status. */
    Status (*deliver)(void *context, size_t index, Status status, const Text *result);
} Batch;

/* Returns the worst status of any file. */
Status batch_run(const Batch *batch);

#endif
