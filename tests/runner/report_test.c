#include "harness.h"
#include "runner/report.h"

#include <jansson.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

static const struct {
    const char *rule, *text, *want;
} printable_cases[] = {
    {"UTF-8 stays", "\t\xc3\xa9\xe2\x82\xac\xf0\x9f\x8d\x8e\n",
     "\t\xc3\xa9\xe2\x82\xac\xf0\x9f\x8d\x8e\n"},
    {"Latin-1", "caf\xe9!", "caf" REPLACEMENT "!"},
    {"a character cut short", "\xe2\x82", REPLACEMENT REPLACEMENT},
    {"an overlong form", "\xc0\xbc", REPLACEMENT REPLACEMENT},
    {"a surrogate", "\xed\xa0\x80", REPLACEMENT REPLACEMENT REPLACEMENT},
    {"a control character", "\001x", REPLACEMENT "x"},
    {"colours", "\033[1;31merror\033[0m", "error"},
};

START_TEST(makes_text_printable) {
    Arena *arena = arena_create();
    const char *got = report_printable(arena, printable_cases[_i].text);
    ck_assert_msg(string_equal(got, printable_cases[_i].want), "%s: got %s",
                  printable_cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

static Report awkward_report(Arena *arena) {
    static const Test test = {.name = "d/a \"<b>&.m", .path = "/root/d/a \"<b>&.m"};
    Report report = {.arena = arena};
    vec_push(arena, &report.repeat_command, "check");
    TestOutcome failure = test_outcome_new(VERDICT_FAIL, "why");
    failure.output = "/root/d/a \"<b>&.m: ]]></failure>\xff";
    report_add(&report, &test, &failure);
    TestOutcome undecided = test_outcome_new(VERDICT_UNDECIDED, "cannot");
    report_add(&report, &test, &undecided);
    return report;
}

START_TEST(json_holds_any_text) {
    Arena *arena = arena_create();
    Report report = awkward_report(arena);
    Text out = text_new(arena);
    report_json(&report, &out);
    json_t *root = json_loads(out.data, 0, NULL);
    int passed, failed, undecided;
    const char *output, *repeat;
    ck_assert_int_eq(json_unpack(root, "{si si si s[{ss ss}]}", "passed", &passed, "failed",
                                 &failed, "undecided", &undecided, "tests", "output", &output,
                                 "repeat", &repeat),
                     0);
    ck_assert(passed == 0 && failed == 1 && undecided == 1);
    ck_assert_str_eq(output, "d/a \"<b>&.m: ]]></failure>" REPLACEMENT);
    ck_assert_str_eq(repeat, "check 'd/a \"<b>&.m'");
    json_decref(root);
    arena_destroy(arena);
}
END_TEST

START_TEST(junit_holds_any_text) {
    Arena *arena = arena_create();
    Report report = awkward_report(arena);
    Text out = text_new(arena);
    report_junit(&report, &out);
    ck_assert_ptr_nonnull(strstr(out.data, "tests=\"2\" failures=\"1\" errors=\"1\""));
    ck_assert_ptr_nonnull(strstr(out.data, "name=\"a &#34;&#60;b&#62;&#38;.m\""));
    ck_assert_ptr_nonnull(strstr(out.data, "]]&#62;&#60;/failure&#62;" REPLACEMENT));
    ck_assert_ptr_nonnull(strstr(out.data, "<error message=\"cannot\" type=\"undecided\">"));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(report) {
    tcase_add_loop_test(tests, makes_text_printable, 0, COUNT(printable_cases));
    tcase_add_test(tests, json_holds_any_text);
    tcase_add_test(tests, junit_holds_any_text);
}
