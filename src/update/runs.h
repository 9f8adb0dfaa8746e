/* The places where a test gives its own IR to FileCheck: through a pipe, or by way of a file that
 * an earlier command wrote. */
#ifndef UPDATE_RUNS_H
#define UPDATE_RUNS_H

#include "compile/job.h"
#include "update/update.h"

typedef struct {
    SourceLoc loc;       /* of the RUN line */
    size_t command;      /* that line's place among the test's */
    unsigned occurrence; /* how many FileCheck commands that line has before this one */
    CompileJob job;
    StringVec options;  /* FileCheck's, without its files */
    StringVec prefixes; /* those that it checks */
    bool has_default_prefix, allows_unused_prefixes, scopes_variables;

    const char *ir; /* set by run_compile, as is the next */
    Map lines;      /* symbol -> the line of its definition, if the test itself has it */
} CheckedRun;

typedef struct {
    VEC(CheckedRun) list;
    StringVec prefixes;         /* of the runs in the list */
    StringVec comment_prefixes; /* likewise */
    StringVec all_prefixes;     /* of every FileCheck command, and CHECK */
} CheckedRuns;

/* `source` stands for the file's contents. Returns false after reporting why no run, or
 * not every run, can be updated. */
bool runs_find(Arena *arena, const UpdateRequest *request, const Text *source, Diagnostics *diags,
               CheckedRuns *runs);

#endif
