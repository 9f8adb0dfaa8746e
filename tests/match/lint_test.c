#include "harness.h"
#include "match/fixture.h"

#include <string.h>

static const char opening[] = "// RUN: tool %s | FileCheck %s\n"
                              "// RUN: tool %s | FileCheck %s \\\n"
                              "// RUN:   --check-prefixes=ARM,CHECK-O2\n"
                              "// CHECK: [[T0:a]]\n";

/* `advice` must appear in the warning; NULL wants no warning. */
static const struct {
    const char *rule, *line, *advice;
} cases[] = {
    {"a misspelled suffix", "// CHECK-NXT: b", "mean 'CHECK-NEXT:'"},
    {"a suffix in lower case", "// ARM-not: b", "mean 'ARM-NOT:'"},
    {"a count without its hyphen", "// CHECK-COUNT2: b", "mean 'CHECK-COUNT-2:'"},
    {"a misspelled prefix", "// CHEKC-DAG: b", "mean 'CHECK-DAG:'"},
    {"a misspelled modifier", "// CHECK{LITERL}: b", "mean 'CHECK{LITERAL}:'"},
    {"a slip after code", "int x; // CHECK-LABLE: b", "mean 'CHECK-LABEL:'"},
    {"no colon", "// CHECK-NEXT ret void", "mean 'CHECK-NEXT:'"},
    {"a space before the colon", "// ARM : b", "mean 'ARM:'"},
    {"a space for the hyphen", "// CHECK NEXT: b", "mean 'CHECK-NEXT:'"},
    {"an unused prefix", "// X86: movl %eax", "--check-prefix=X86"},
    {"an unused prefix with a suffix", "// CHECK-GNU-NOT: b", "--check-prefix=CHECK-GNU"},
    {"an unused relative of a prefix", "// ARM-O2: ret void", "--check-prefix=ARM-O2"},
    {"a field of a header is fine", "// SEEN-IN: 16 19 22", NULL},
    {"a regex without a brace", "// CHECK-NOT: b {.*}}", "mean '{{.*}}'"},
    {"a regex that runs on", "// CHECK-NOT: {{.*} b {{.*}}", "mean '{{.*}}'"},
    {"a use without a bracket", "// CHECK-NOT: b [T0]]", "mean '[[T0]]'"},
    {"a definition without a bracket", "// CHECK-NOT: [T1:%.*]]", "mean '[[T1:%.*]]'"},
    {"another run's prefix is fine", "// CHECK-O2-NEXT: b", NULL},
    {"prose is fine", "// ARM passes it in registers", NULL},
    {"prose after a label is fine", "// ARC: the callee keeps the object", NULL},
    {"talk of directives is fine", "// CHECK lines follow", NULL},
    {"lit's keywords are fine", "// REQUIRES: x86", NULL},
    {"a disabled pattern is fine", "// %[[NAME:.*]] = load", NULL},
    {"a macro is fine", "CHECK(x == 1);", NULL},
    {"a comment directive is fine", "// COM: CHECK-NXT: b", NULL},
    {"nested arrays are fine", "// CHECK-NOT: [2 x [4 x i8]] { i32 0 }", NULL},
};

START_TEST(warns_of_what_checks_nothing) {
    Fixture fixture = fixture_create();
    const char *checks = arena_printf(fixture.arena, "%s%s\n", opening, cases[_i].line);
    FilecheckResult result = fixture_run(&fixture, checks, "a\n", NULL);
    const char *warnings = result.warnings.data, *advice = cases[_i].advice;
    ck_assert_msg(result.status == 0, "%s: %s", cases[_i].rule, result.err.data);
    ck_assert_msg(advice ? string_starts_with(warnings, "checks:5:") && strstr(warnings, advice)
                         : !*warnings,
                  "%s: got \"%s\"", cases[_i].rule, warnings);
    ck_assert_int_eq(fixture_run(&fixture, checks, "a\n", "--strict").status, advice != NULL);
    ck_assert_str_eq(fixture_run(&fixture, checks, "a\n", "--no-warnings").warnings.data, "");
    fixture_destroy(&fixture);
}
END_TEST

START_TEST(no_prefix_is_unused_without_run_lines) {
    Fixture fixture = fixture_create();
    FilecheckResult result = fixture_run(&fixture, "CHECK: a\nCHECK2-NEXT: b\n", "a\n", NULL);
    ck_assert_str_eq(result.warnings.data, "");
    fixture_destroy(&fixture);
}
END_TEST

TEST_SUITE(match_lint) {
    tcase_add_loop_test(tests, warns_of_what_checks_nothing, 0, COUNT(cases));
    tcase_add_test(tests, no_prefix_is_unused_without_run_lines);
}
