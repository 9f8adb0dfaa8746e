#include "harness.h"
#include "support/words.h"

static const struct {
    const char *rule, *line, *words; /* joined by `|`; NULL if the line is bad */
} splits[] = {
    {"blanks separate", " a\tb\r\nc ", "a|b|c"},
    {"single quotes keep everything", "'a \\\" b'", "a \\\" b"},
    {"double quotes escape only a few characters", "\"a\\\"b\\nc\"", "a\"b\\nc"},
    {"quoted parts join", "-D'A B'=\"c\"", "-DA B=c"},
    {"a backslash escapes a blank", "a\\ b", "a b"},
    {"a line continues", "a \\\n b\\\nc", "a|bc"},
    {"an empty word counts", "a '' b", "a||b"},
    {"nothing is expanded", "$HOME `x` * ; |", "$HOME|`x`|*|;||"},
    {"an open quotation is bad", "a 'b", NULL},
};

START_TEST(splits_and_joins) {
    Arena *arena = arena_create();
    StringVec words = {0}, again = {0};
    bool split = words_split(arena, splits[_i].line, &words);
    ck_assert_msg(split == (splits[_i].words != NULL), "%s", splits[_i].rule);
    if (split) {
        ck_assert_str_eq(strings_join(arena, &words, "|"), splits[_i].words);
        ck_assert(words_split(arena, words_join(arena, &words), &again));
        ck_assert_str_eq(strings_join(arena, &again, "|"), splits[_i].words);
    }
    arena_destroy(arena);
}
END_TEST

START_TEST(a_backslash_may_escape_everywhere) {
    Arena *arena = arena_create();
    StringVec words = {0};
    ck_assert(
        !words_split_as(arena, &(Quoting){.separators = ","}, "'\\'a',\"\\n\",\\\n,'b,", &words));
    ck_assert_str_eq(strings_join(arena, &words, "|"), "'a|n|\n|b,");
    arena_destroy(arena);
}
END_TEST

START_TEST(quotes_only_what_needs_it) {
    Arena *arena = arena_create();
    StringVec words = {0};
    strings_append(arena, &words, (const char *[]){"-I/a.b", "it's", "$x", ""}, 4);
    ck_assert_str_eq(words_join(arena, &words), "-I/a.b 'it'\\''s' '$x' ''");
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *pattern, *words[2];
    size_t taken;
    const char *value;
} flags[] = {
    {"-a", {"-a", "x"}, 1, NULL},    {"-a", {"-ab"}, 0, NULL},       {"-ab", {"-a"}, 0, NULL},
    {"-a*", {"-ab"}, 1, "b"},        {"-a*", {"-a"}, 0, NULL},       {"-a*", {"-a*"}, 1, "*"},
    {"-a *", {"-a", "-b"}, 2, "-b"}, {"-a *", {"-a"}, 2, NULL},      {"-a *", {"-a b"}, 0, NULL},
    {"-a b", {"-a", "b"}, 2, "b"},   {"-a b", {"-a", "c"}, 0, NULL},
};

START_TEST(matches_flags) {
    const char *value;
    size_t count = flags[_i].words[1] ? 2 : 1;
    size_t taken = words_match_flag(flags[_i].pattern, flags[_i].words, count, &value);
    ck_assert_uint_eq(taken, flags[_i].taken);
    if (taken)
        ck_assert_pstr_eq(value, flags[_i].value);
}
END_TEST

START_TEST(finds_whole_choices) {
    unsigned position = 0;
    ck_assert(words_find_choice("non-leaf|all|non-leaf-no", "non-leaf-no", &position));
    ck_assert_uint_eq(position, 2);
    ck_assert(!words_find_choice("text|json", "js", NULL));
    ck_assert(!words_find_choice("text|json", "", NULL));
}
END_TEST

TEST_SUITE(words) {
    tcase_add_loop_test(tests, splits_and_joins, 0, COUNT(splits));
    tcase_add_test(tests, a_backslash_may_escape_everywhere);
    tcase_add_test(tests, quotes_only_what_needs_it);
    tcase_add_loop_test(tests, matches_flags, 0, COUNT(flags));
    tcase_add_test(tests, finds_whole_choices);
}
