/* Runs one test, in a worker whose output is captured (support/pool.h). */
#ifndef RUNNER_EXECUTE_H
#define RUNNER_EXECUTE_H

#include "runner/test.h"

/* `scratch` is an empty folder for this test alone. `capture` may be NULL. */
TestOutcome execute_test(Arena *arena, const TestSuite *suite, const Test *test,
                         const char *scratch, Capture *capture);

/* Fills in the line, command and output from what a worker had captured. That names the RUN line
 * in progress, so that it can still be told after the worker is lost. */
void execute_read_transcript(const Text *transcript, TestOutcome *result);

#endif
