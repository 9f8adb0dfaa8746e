#include "harness.h"
#include "match/fixture.h"

#include <stdint.h>
#include <string.h>

enum { MATCH, MISMATCH, MALFORMED };

/* `says` must appear in the error output; NULL wants none at all. */
static const struct {
    const char *rule, *checks, *input, *options;
    int status;
    const char *says;
} cases[] = {
    {"matches in order", "CHECK: a\nCHECK: b\n", "a\nx\nb\n", NULL, MATCH, NULL},
    {"never goes back", "CHECK: b\nCHECK: a\n", "a\nb\n", NULL, MISMATCH,
     "checks:2:8: error: CHECK: expected string not found in input\n"},
    {"folds blanks and CRLF", "CHECK: a  b{{$}}\r\n", "a\t b\r\n", NULL, MATCH, NULL},
    {"can mind blanks", "CHECK: a b\n", "a\tb\n", "--strict-whitespace", MISMATCH, "not found"},
    {"-NEXT rejects a gap", "CHECK: a\nCHECK-NEXT: b\n", "a\n\nb\n", NULL, MISMATCH,
     "CHECK-NEXT: is not on the line after the previous match"},
    {"-NEXT cannot be first", "CHECK-NEXT: a\n", "a\n", NULL, MALFORMED, "without previous"},
    {"-SAME stays on the line", "CHECK: a\nCHECK-SAME: b\n", "a\nb\n", NULL, MISMATCH,
     "is not on the same line"},
    {"-EMPTY takes an empty line", "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b\n", "a\n\nb\n", NULL,
     MATCH, NULL},
    {"-NOT looks only between matches", "CHECK: a\nCHECK-NOT: x\nCHECK: b\n", "x a b x\n", NULL,
     MATCH, NULL},
    {"-NOT reaches the end", "CHECK: a\nCHECK-NOT: x\n", "a\nx\n", NULL, MISMATCH, "excluded"},
    {"-DAG takes any order", "CHECK-DAG: a\nCHECK-DAG: b\n", "b a\n", NULL, MATCH, NULL},
    {"-DAGs do not overlap", "CHECK-DAG: a\nCHECK-DAG: a\n", "a\n", NULL, MISMATCH, "checks:2:"},
    {"a -DAG looks between and behind the lines that others took",
     "CHECK-DAG: a1\nCHECK-DAG: a3\nCHECK-DAG: a[[X:.]]\nCHECK-DAG: a[[Y:.]]\nCHECK: [[X]][[Y]]\n",
     "a1\na2\na3\na4\n24\n", NULL, MATCH, NULL},
    {"a discarded -DAG match still sets its variables",
     "CHECK-DAG: a b\nCHECK-DAG: [[V]] [[V:.]]\n", "a b\na c\n", "-DV=a", MISMATCH, "not found"},
    {"-LABEL bounds a section", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\n", "f\ng\nx\n", NULL,
     MISMATCH, "checks:2:"},
    {"-COUNT counts", "CHECK-COUNT-3: a\n", "a a\n", NULL, MISMATCH, "(3 out of 3)"},
    {"{LITERAL} ignores brackets", "CHECK{LITERAL}: [[a]]\n", "[[a]]\n", NULL, MATCH, NULL},
    {"COM hides a directive", "COM: CHECK: x\nCHECK: a\n", "a\n", NULL, MATCH, NULL},
    {"a regex takes the longest choice", "CHECK: [[V:a|ab]]\nCHECK-SAME: {{^}}c\n", "abc\n", NULL,
     MATCH, NULL},
    {"an anchor holds in every repetition", "CHECK: {{(^ab){2}c}}\n", "ababc\n", NULL, MISMATCH,
     "not found"},
    {"a match starts leftmost", "CHECK: [[V:c|a*]]b\nCHECK: [[V]]!\n", "cb !\n", NULL, MISMATCH,
     "with \"V\" equal to \"c\""},
    {"but after the last alternative of a choice that may be empty",
     "CHECK: [[V:a*|c]]b\nCHECK: [[V]]!\n", "cb !\n", NULL, MATCH, NULL},
    {"characters have names", "CHECK: {{a[[.space.]][[.zero.]-[.two.]][[=tilde=]]}}\n", "a 1~\n",
     NULL, MATCH, NULL},
    {"LLVM's general options change nothing", "CHECK: a\n", "a\n", "--stats", MATCH, NULL},
    {"a use follows its definition in a line", "CHECK: [[R:r.]], [[R]]\n", "r1, r2\n", NULL,
     MISMATCH, "not found"},
    {"a value is not a regex", "CHECK: [[V]]\n", "ab\n", "-DV=a.", MISMATCH, "not found"},
    {"a label can end a scope", "CHECK: [[V:a]]\nCHECK-LABEL: f\nCHECK: [[V]]\n", "a f a\n",
     "--enable-var-scope", MISMATCH, "undefined variable: V"},
    {"numbers keep their format", "CHECK: [[#%#.4x,N:]]\nCHECK: [[#N+1]]\n", "0x00ff 0x0100\n",
     NULL, MATCH, NULL},
    {"numbers have any size", "CHECK: [[#mul(N,N)]]\n", "340282366920938463463374607431768211456",
     "-D#N=0x10000000000000000", MATCH, NULL},
    {"an unsigned value cannot be negative", "CHECK: [[#0-1]]\n", "-1\n", NULL, MISMATCH,
     "overflow error"},
    {"@LINE is the directive's line", "\nCHECK: :[[@LINE+1]]:\n", ":3:\n", NULL, MATCH, NULL},
    {"every prefix must be used", "A: a\n", "a\n", "-check-prefixes A,B", MALFORMED,
     "no check strings found with prefix 'B:'"},
    {"a prefix is given once", "RUN: a\n", "a\n", "--check-prefix=RUN", MALFORMED, "be unique"},
    {"an empty input is suspect", "CHECK-NOT: a\n", "", NULL, MALFORMED, "'<stdin>' is empty"},
    {"a missing input is named", "CHECK: a\n", "a", "--input-file=absent", MALFORMED,
     "Could not open input file 'absent'"},
    {"an unknown option gets a guess", "CHECK: a\n", "a", "--ignore-cas", MISMATCH,
     "Did you mean '--ignore-case'?"},
    {"the first -D of a string holds", "CHECK: [[V]]\n", "a", "-DV=a -DV=b", MATCH, NULL},
    {"the last -D of a number holds", "CHECK: [[#N]]\n", "2", "-D#N=1 -D#N=2", MATCH, NULL},
    {"-D needs a value", "CHECK: a\n", "a", "-D#N=", MALFORMED, "missing operand"},
    {"the dump marks a match", "CHECK: b\n", "a b\n", "-v --dump-input=always", MATCH,
     "         1: a b \ncheck:1       ^\n"},
    {"a regex may not explode", "CHECK: {{((ab){200}c){200}d}}\n", "a", NULL, MALFORMED,
     "limit of 20000"},
    {"a back-reference may repeat", "CHECK: {{^(a)(\\1b)*c$}}\n", "aababc", NULL, MATCH, NULL},
    {"a back-reference sees the last round", "CHECK: {{^([ab])+\\1$}}\n", "aba", NULL, MISMATCH,
     "not found"},
    {"a back-reference cannot name the variable that it is in", "CHECK: [[V:(a)\\1?]]\n", "aa",
     NULL, MISMATCH, "not found"},
    {"a back-reference counts the groups of earlier regexes", "CHECK: {{(a)*}}-{{(b)\\1}}\n",
     "a-ba", NULL, MATCH, NULL},
    {"copies of an anchor cannot share a place", "CHECK: {{(^c*){2}b}}\n", "b", NULL, MISMATCH,
     "not found"},
    {"unless as many are written", "CHECK: {{(^c*){2}b(^y)?}}\n", "b", NULL, MATCH, NULL},
    {"or the pattern is large", "CHECK: {{(^c*){2}b{50}c*}}\n",
     "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", NULL, MATCH, NULL},
    {"a word anchor may follow ^", "CHECK: {{^[[:<:]]b}}\n", "b", NULL, MATCH, NULL},
    {"but ^ may not follow it", "CHECK: {{[[:<:]]^b}}\n", "b", NULL, MISMATCH, "not found"},
    {"--strict fails on a slip", "CHECK: a\nCHECK-NXT: b\n", "a\n", "--strict", MISMATCH,
     "checks:2:1: error: 'CHECK-NXT:' checks nothing"},
};

START_TEST(follows_the_rule) {
    Fixture fixture = fixture_create();
    FilecheckResult result =
        fixture_run(&fixture, cases[_i].checks, cases[_i].input, cases[_i].options);
    bool says_it =
        cases[_i].says ? strstr(result.err.data, cases[_i].says) != NULL : !result.err.length;
    ck_assert_msg(result.status == cases[_i].status && says_it, "%s: status %d\n%s", cases[_i].rule,
                  result.status, result.err.data);
    fixture_destroy(&fixture);
}
END_TEST

static const char *repeat(Arena *arena, const char *piece, size_t times) {
    Text text = text_new(arena);
    while (times--)
        text_append(&text, piece);
    return text.data;
}

/* The directive is `opening`, `piece` so many times, and `closing`; the input is a line of a's. */
static const struct {
    const char *rule, *opening, *piece;
    size_t times;
    const char *closing;
    int status;
    const char *says;
} costs[] = {
    {"runs do not multiply", "", "{{.*}}a", 40, "{{b}}", MISMATCH, "not found"},
    {"optional bytes do not multiply", "", "{{a?}}", 100, "{{b}}", MISMATCH, "not found"},
    {"alternations do not multiply", "", "{{a|aa}}", 40, "{{b}}", MISMATCH, "not found"},
    {"nor do loops of alternations", "", "{{(a|aa)*}}", 40, "{{b}}", MISMATCH, "not found"},
    {"empty loops do not multiply", "{{(", "(a*|b*)", 100, ")*c}}", MISMATCH, "not found"},
    {"anchors do not multiply", "{{(", "(^|$|a)", 3, ")*c}}", MISMATCH, "not found"},
    {"counts around anchors have a limit", "{{((", "(a?|$){255}", 9, "){255}){255}c}}", MALFORMED,
     "limit of 20000"},
    {"back-references have a limit", "[[V:a*]]", "{{a*}}", 20, "[[V]]{{b}}", MALFORMED,
     "too costly"},
    {"nesting has a limit", "{{", "(", 100000, "}}", MALFORMED, "limit of 100"},
    {"length has a limit", "", "{{a?}}", 10001, "", MALFORMED, "limit of 10000"},
    {"expressions have a limit", "[[#", "(", 100000, "]]", MALFORMED, "limit of 1000"},
};

START_TEST(bounds_the_cost) {
    Fixture fixture = fixture_create();
    Arena *arena = fixture.arena;
    const char *checks =
        arena_printf(arena, "CHECK: %s%s%s\n", costs[_i].opening,
                     repeat(arena, costs[_i].piece, costs[_i].times), costs[_i].closing);
    FilecheckResult result = fixture_run(&fixture, checks, repeat(arena, "a", 500), NULL);
    ck_assert_msg(result.status == costs[_i].status && strstr(result.err.data, costs[_i].says),
                  "%s: status %d\n%.200s", costs[_i].rule, result.status, result.err.data);
    fixture_destroy(&fixture);
}
END_TEST

/* A deterministic automaton for this group would have 2^31 states. */
START_TEST(a_large_group_on_a_long_line_is_matched_or_refused) {
    static const char checks[] = "CHECK: {{^((a|b)*a(a|b){30}c|dd)}}\n";
    static const struct {
        size_t length;
        int status;
    } lines[] = {{10000, MATCH}, {1000000, MALFORMED}};
    Fixture fixture = fixture_create();
    Text input = text_new(fixture.arena);
    for (uint32_t state = 1; input.length < lines[_i].length; state = state * 1664525 + 1013904223)
        text_append_char(&input, state >> 31 ? 'a' : 'b');
    text_printf(&input, "%sc", repeat(fixture.arena, "a", 31));
    FilecheckResult result = fixture_run(&fixture, checks, input.data, "--readable");
    ck_assert_int_eq(result.status, lines[_i].status);
    ck_assert(result.status == MATCH || strstr(result.err.data, "the limit for one search"));
    fixture_destroy(&fixture);
}
END_TEST

/* Each start would read the rest of the line, were it not for the checkpoints. */
START_TEST(a_repeated_group_is_not_quadratic_in_a_long_line) {
    Fixture fixture = fixture_create();
    const char *line = repeat(fixture.arena, "ab", 100000);
    const char *input = arena_printf(fixture.arena, "%s\n%sc", line, line);
    ck_assert_int_eq(fixture_run(&fixture, "CHECK: {{(ab)+c|d}}\n", input, NULL).status, MATCH);
    fixture_destroy(&fixture);
}
END_TEST

START_TEST(reads_options_from_the_environment_and_bytes_past_nul) {
    Fixture fixture = fixture_create();
    Text checks = text_new(fixture.arena), input = text_new(fixture.arena);
    text_append(&checks, "CHECK: {{(x.|yy)}}[[V]]\n");
    text_append_bytes(&input, "x\0A b", 5);
    FilecheckRequest request = fixture_request(&fixture, &checks, &input, &(StringVec){0});
    request.environment_options = " -ignore-case  '-DV=a B'";
    ck_assert_int_eq(filecheck_run(fixture.arena, &request).status, MATCH);
    request.environment_options = "'-DV=a B'";
    ck_assert_int_eq(filecheck_run(fixture.arena, &request).status, MISMATCH);
    fixture_destroy(&fixture);
}
END_TEST

START_TEST(warns_of_utf16) {
    Fixture fixture = fixture_create();
    FilecheckResult result = fixture_run(&fixture, "CHECK-NOT: a\n", "\xFF\xFEz", NULL);
    ck_assert_str_eq(result.warnings.data, "<stdin>: warning: it is in UTF-16; save it as UTF-8\n");
    fixture_destroy(&fixture);
}
END_TEST

TEST_SUITE(match_filecheck) {
    tcase_add_loop_test(tests, follows_the_rule, 0, COUNT(cases));
    tcase_add_loop_test(tests, bounds_the_cost, 0, COUNT(costs));
    tcase_add_loop_test(tests, a_large_group_on_a_long_line_is_matched_or_refused, 0, 2);
    tcase_add_test(tests, a_repeated_group_is_not_quadratic_in_a_long_line);
    tcase_add_test(tests, warns_of_utf16);
    tcase_add_test(tests, reads_options_from_the_environment_and_bytes_past_nul);
}
