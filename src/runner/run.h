/* Runs tests side by side in warm workers. Each gets a temporary folder of its own, and all are
 * gone afterwards, even after Ctrl-C. */
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "runner/test.h"
#include "support/diag.h"

typedef struct {
    const TestSuite *suite;
    const TestList *tests;
    unsigned worker_count; /* 0 is one for each processor */
    double timeout;        /* seconds for each test; 0 waits for ever */
    void *context;
    /* What a worker does with a test, or NULL for running it (runner/execute.h). */
    TestOutcome (*execute)(void *context, Arena *arena, const Test *test, const char *scratch);
    /* Called in the tests' order. The result lasts until it returns; false abandons the run. */
    bool (*report)(void *context, const Test *test, const TestOutcome *result);
} RunRequest;

/* Returns whether every test was reported. Only a lack of temporary space goes to `diags`. */
bool run_tests(const RunRequest *request, Diagnostics *diags);

#endif
