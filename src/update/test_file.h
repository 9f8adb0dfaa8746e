/* A test as lines, from which directives can be taken out. Every other byte is kept, line endings
 * too. */
#ifndef UPDATE_TEST_FILE_H
#define UPDATE_TEST_FILE_H

#include "match/span.h"
#include "update/check_line.h"

/* Starts the line that says how a file's checks were written. */
#define UPDATE_MARK "// arcrepro-update:"

typedef struct {
    const char *text; /* without its ending */
    const char *ending;
    unsigned number;
    bool is_continuation; /* of a comment or a spliced line: nothing can be put before it */
    bool has_code;
    const CheckLine *directive; /* that a run reads in one of its comments, or NULL */
    const char *remainder;      /* the text without that; NULL if nothing would be left */
    bool is_bare;               /* a `//` comment of just the directive, without modifiers */
    bool is_generated;          /* update wrote it */
    bool is_removed;
    bool is_below_checks; /* a comment that the generated lines stood directly above */
} TestLine;

typedef struct {
    const char *byte_order_mark; /* or "" */
    const char *ending;          /* for new lines */
    VEC(TestLine) lines;
} TestFile;

/* The source must hold no NUL. */
TestFile test_file_read(Arena *arena, const Text *source, const CheckedRuns *runs);

/* Takes out every directive, or those for one function, and returns how many there were. */
size_t test_file_strip(Arena *arena, TestFile *file, const char *function);

/* The file without its generated and its removed lines. */
TestFile test_file_remainder(Arena *arena, const TestFile *file);

bool test_line_is_mark(const TestLine *line);

/* Whether it is a directive that is laid out exactly as update would do it. */
bool test_line_has_own_spacing(Arena *arena, const TestLine *line);

/* The index of the line before which the checks of a definition on that line belong. */
size_t test_file_place_for(const TestFile *file, unsigned line_number);

/* CHECK2, CHECK3 and so on from that number: the first that the source does not have. */
const char *test_file_new_prefix(Arena *arena, const Text *source, size_t number);

/* Gives a run's FileCheck command one more prefix. Returns false if the command is not spelled out
 * on its RUN line. */
bool test_file_add_prefix(const Text *source, const CheckedRun *run, const char *prefix,
                          Text *edited);

#endif
