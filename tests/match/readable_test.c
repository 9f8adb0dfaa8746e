#include "harness.h"
#include "match/fixture.h"
#include "match/generator.h"

#include <string.h>

static const struct {
    const char *rule, *checks, *input, *report;
} cases[] = {
    {"shows the variables and the word that differs",
     "CHECK: [[T0:%.*]] = load\nCHECK-NEXT: release(ptr [[T0]])\n", "%3 = load\nrelease(ptr %4)\n",
     "checks:2:13: error: CHECK-NEXT: expected string not found in input\n"
     "     2 | CHECK-NEXT: release(ptr [[T0]])\n"
     "       = with \"T0\" equal to \"%3\"\n"
     "<stdin>:2:13: note: this line had to match\n"
     "     1 | %3 = load\n"
     "     2 | release(ptr %4)\n"
     "       |             ^~ expected \"%3\"\n"},
    {"a regex is no difference where it matches", "CHECK: {{%[0-9]+}} = call @retain({{.*}})\n",
     "%1 = load\n%2 = call @release(ptr %1)\nret\n",
     "     2 | %2 = call @release(ptr %1)\n"
     "       |           ^~~~~~~~ expected \"@retain\"\n"},
    {"a regex is a difference where it does not", "CHECK: store i32 {{[0-9]+}}, ptr\n",
     "store i32 x, ptr\n", "^ expected \"{{[0-9]+}}\"\n"},
    {"says where a -NEXT matched", "CHECK: a\nCHECK-NEXT: ret\n", "a\ncall\nret\n",
     "<stdin>:3:1: note: the pattern matches here instead\n"},
    {"marks what a -NOT found", "CHECK-NOT: load\n", "a load\n", "|   ^~~~ must not appear\n"},
    {"admits that nothing is near", "CHECK: retain\n", "zzz\n", "no line after it comes near"},
    {"counts the failures that it leaves out",
     "CHECK-NOT: a\nCHECK-NOT: b\nCHECK-NOT: c\nCHECK-NOT: d\n", "abcd\n", "... and 1 more\n"},
};

START_TEST(explains_a_failure) {
    Fixture fixture = fixture_create();
    FilecheckResult result = fixture_run(&fixture, cases[_i].checks, cases[_i].input, "--readable");
    ck_assert_msg(result.status == 1 && strstr(result.err.data, cases[_i].report), "%s:\n%s",
                  cases[_i].rule, result.err.data);
    fixture_destroy(&fixture);
}
END_TEST

START_TEST(keeps_the_verdict_and_the_first_line) {
    Fixture fixture = fixture_create();
    for (unsigned seed = 0; seed < 1000; seed++) {
        Job job = generate_job(fixture.arena, seed);
        vec_push(fixture.arena, &job.options, "-v=0");
        vec_push(fixture.arena, &job.options, "-vv=0");
        FilecheckRequest request = fixture_request(&fixture, &job.checks, &job.input, &job.options);
        FilecheckResult classic = filecheck_run(fixture.arena, &request);
        request.style = REPORT_READABLE;
        FilecheckResult readable = filecheck_run(fixture.arena, &request);
        size_t length = strcspn(classic.err.data, "\n");
        ck_assert_msg(classic.status == readable.status &&
                          strncmp(classic.err.data, readable.err.data, length) == 0,
                      "seed %u:\n%s", seed, readable.err.data);
    }
    fixture_destroy(&fixture);
}
END_TEST

TEST_SUITE(match_readable) {
    tcase_add_loop_test(tests, explains_a_failure, 0, COUNT(cases));
    tcase_add_test(tests, keeps_the_verdict_and_the_first_line);
}
