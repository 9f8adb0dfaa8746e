/* Each test file defines one suite with TEST_SUITE; the runner finds them all. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <check.h>

void harness_register(const char *name, void (*add_tests)(TCase *tests));

/* For a suite to call in place of adding tests that cannot run on this machine. */
void harness_skip(int count, const char *reason);

/* TEST_SUITE(arena) { tcase_add_test(tests, allocations_are_zeroed); } */
#define TEST_SUITE(name)                                                                           \
    static void add_##name##_tests(TCase *tests);                                                  \
    __attribute__((constructor)) static void register_##name##_suite(void) {                       \
        harness_register(#name, add_##name##_tests);                                               \
    }                                                                                              \
    static void add_##name##_tests(TCase *tests)

#endif
