/* Finding tests. A file that is named is always one. In a folder, .m, .mm, .M, .ll and .test files
 * are, and so are other sources and texts that have a RUN line; Inputs/, Output/ and hidden names
 * are passed over. */
#ifndef RUNNER_DISCOVER_H
#define RUNNER_DISCOVER_H

#include "runner/test.h"
#include "support/diag.h"

/* In the order of the paths, then by name; each once. Reports a path that cannot be read. */
TestList discover_tests(Arena *arena, const StringVec *paths, Diagnostics *diags);

/* A file that cannot be read counts, so that running it says so. */
bool discover_has_run_line(const char *name);

/* Lets a caller find the tests of some paths in its own way. */
typedef struct {
    void *context;
    /* Asked of each path that is named, and of each folder below one. Returns false to leave the
     * path to the usual search. */
    bool (*take_over)(void *context, const char *path, bool is_named, TestList *found);
} DiscoveryHook;

TestList discover_tests_with(Arena *arena, const StringVec *paths, const DiscoveryHook *hook,
                             Diagnostics *diags);

/* Whatever some configuration could take for a test: also each other file that has a RUN line. */
TestList discover_possible_tests(Arena *arena, const char *path, Diagnostics *diags);

/* The tests of a folder that may be no suite: also preprocessed Objective-C, and what is in an
 * Inputs/ or Output/ with no lit configuration over it. */
TestList discover_sources(Arena *arena, const char *folder, Diagnostics *diags);

#endif
