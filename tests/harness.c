/* Runs every registered suite. CK_RUN_SUITE=name picks one. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 120 };

static SRunner *runner;
static const char *registering; /* the suite's name */
static int skipped;

void harness_skip(int count, const char *reason) {
    const char *picked = getenv("CK_RUN_SUITE");
    if (picked && strcmp(picked, registering) != 0)
        return;
    printf("SKIP: %s: %s\n", registering, reason);
    fflush(stdout); /* or each test's process would print it again */
    skipped += count;
}

void harness_register(const char *name, void (*add_tests)(TCase *tests)) {
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    registering = name;
    add_tests(tests);
    suite_add_tcase(suite, tests);
    if (runner)
        srunner_add_suite(runner, suite);
    else
        runner = srunner_create(suite);
}

int main(void) {
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
    srunner_free(runner);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
