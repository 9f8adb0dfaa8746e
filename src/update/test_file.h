/* A test's own lines, with its directives taken out. Every other byte is kept, line endings too. */
#ifndef UPDATE_TEST_FILE_H
#define UPDATE_TEST_FILE_H

#include "match/span.h"
#include "update/runs.h"

/* Starts the line that says how a file's checks were written. */
#define UPDATE_MARK "// arcrepro-update:"

typedef struct {
    const char *text; /* without its ending */
    const char *ending;
    unsigned number;
    bool is_continuation; /* of a comment or a spliced line: nothing can be put before it */
    bool has_code;
} TestLine;

typedef struct {
    const char *byte_order_mark; /* or "" */
    const char *ending;          /* for new lines */
    VEC(TestLine) lines;
    size_t removed_count;
} TestFile;

/* Takes out the directives that the runs read. The source must hold no NUL. */
TestFile test_file_read(Arena *arena, const Text *source, const CheckedRuns *runs);

/* The index of the line before which the checks of a definition on that line belong. */
size_t test_file_place_for(const TestFile *file, unsigned line_number);

/* Gives a run's FileCheck command one more prefix. Returns false if the command is not spelled out
 * on its RUN line. */
bool test_file_add_prefix(const Text *source, const CheckedRun *run, const char *prefix,
                          Text *edited);

#endif
