/* Finding tests. A file that is named is always one. In a folder, .m, .mm, .ll and .test files are,
 * and so are other sources and texts that have a RUN line; Inputs/, Output/ and hidden names are
 * passed over. */
#ifndef RUNNER_DISCOVER_H
#define RUNNER_DISCOVER_H

#include "runner/test.h"
#include "support/diag.h"

/* In the order of the paths, then by name; each once. Reports a path that cannot be read. */
TestList discover_tests(Arena *arena, const StringVec *paths, Diagnostics *diags);

/* For a file in a folder. One that cannot be read counts, so that running it says so. */
bool discover_is_test(const char *name);

#endif
