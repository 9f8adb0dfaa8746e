#include "harness.h"
#include "support/diag.h"

#include <string.h>

static const char source[] = "first\r\n\t\xC3\xA9 = x;";

static const struct {
    const char *rule;
    DiagKind kind;
    SourceLoc loc;
    Status status;
    const char *text;
} reports[] = {
    {"no location names the program", DIAG_ERROR, {0}, STATUS_ERROR, "arcrepro: error: m\n"},
    {"line 0 is the whole file", DIAG_NOTE, {"a.m", 0, 0}, STATUS_OK, "a.m: note: m\n"},
    {"a line is quoted without its ending",
     DIAG_WARNING,
     {"a.m", 1, 2},
     STATUS_OK,
     "a.m:1:2: warning: m\nfirst\n ^\n"},
    {"the caret follows tabs and counts characters",
     DIAG_REFUSAL,
     {"a.m", 2, 7},
     STATUS_UNDECIDED,
     "a.m:2:7: error: m\n\t\xC3\xA9 = x;\n\t    ^\n"},
    {"a line past the end is not quoted",
     DIAG_ERROR,
     {"a.m", 3, 1},
     STATUS_ERROR,
     "a.m:3:1: error: m\n"},
};

START_TEST(renders) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    Text text = text_new(arena);
    diag_add_source(&diags, "a.m", source, strlen(source));
    diag_report(&diags, reports[_i].kind, reports[_i].loc, "m");
    diag_render(&diags, false, &text);
    ck_assert_msg(string_equal(text.data, reports[_i].text), "%s: %s", reports[_i].rule, text.data);
    ck_assert_int_eq(diags.status, reports[_i].status);
    arena_destroy(arena);
}
END_TEST

static const char *quotation(Arena *arena, const char *line, unsigned column) {
    Diagnostics diags = diag_new(arena);
    Text text = text_new(arena);
    diag_add_source(&diags, "a.m", line, strlen(line));
    diag_report(&diags, DIAG_ERROR, (SourceLoc){"a.m", 1, column}, "m");
    diag_render(&diags, false, &text);
    return strchr(text.data, '\n') + 1;
}

START_TEST(odd_lines_are_quoted_readably) {
    Arena *arena = arena_create();
    ck_assert_str_eq(quotation(arena, "\xEF\xBB\xBFxy", 5), "xy\n ^\n");
    ck_assert_str_eq(quotation(arena, "\033[2J x", 6), "?[2J x\n     ^\n");
    ck_assert_str_eq(quotation(arena, arena_printf(arena, "%09999dx%09999d", 0, 0), 10000),
                     arena_printf(arena, "...%050dx%049d...\n%53s^\n", 0, 0, ""));
    arena_destroy(arena);
}
END_TEST

START_TEST(an_error_outranks_a_finding_and_that_undecided) {
    const Status rising[] = {STATUS_OK, STATUS_UNDECIDED, STATUS_FINDING, STATUS_ERROR};
    for (size_t a = 0; a < COUNT(rising); a++)
        for (size_t b = 0; b < COUNT(rising); b++)
            ck_assert_int_eq(status_worst(rising[a], rising[b]), rising[a > b ? a : b]);
}
END_TEST

TEST_SUITE(diag) {
    tcase_add_loop_test(tests, renders, 0, COUNT(reports));
    tcase_add_test(tests, odd_lines_are_quoted_readably);
    tcase_add_test(tests, an_error_outranks_a_finding_and_that_undecided);
}
