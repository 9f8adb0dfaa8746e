/* Mends a test's directives against whatever its RUN lines give to FileCheck, be that a compiler's
 * output, opt's or llc's. It is for a worker of runner/run.h, and changes no file. */
#ifndef RUNNER_MEND_H
#define RUNNER_MEND_H

#include "runner/test.h"
#include "update/mend/mend.h"

/* The request needs no outputs. The outcome's verdict has the status of the mending, and its output
 * the messages. Its `mended` is empty unless the test has to change, and passes once it has. */
TestOutcome mend_test(Arena *arena, const TestSuite *suite, const Test *test, const char *scratch,
                      MendRequest request);

/* What `update` could do about a FileCheck command that has failed. It does not try for long. */
Remedy mend_remedy(Arena *arena, const Text *source, CheckedOutput failed, bool is_our_lowering);

/* The same for a test whose lines chose an older edition, which `update` would not use. It is run
 * again, in the default edition. */
Remedy mend_remedy_of_old_test(Arena *arena, const TestSuite *suite, const Test *test,
                               const char *scratch, const Text *source);

#endif
