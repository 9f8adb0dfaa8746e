/* The setting of tests without a lit configuration: what LLVM's and clang's would provide. */
#ifndef RUNNER_SUITE_H
#define RUNNER_SUITE_H

#include "runner/test.h"
#include "support/diag.h"

/* Adds this machine's features and substitutions after the suite's own, and gives it an
 * environment with LLVM's programs on its PATH. `compiler` is the command of --with, or NULL.
 * Returns false after reporting a compiler that cannot be found. */
bool suite_complete(Arena *arena, TestSuite *suite, const char *compiler, double timeout,
                    Diagnostics *diags);

/* Has the tests run this command as their opt. Returns false after reporting that it is missing. */
bool suite_use_opt(Arena *arena, TestSuite *suite, const char *command, Diagnostics *diags);

#endif
