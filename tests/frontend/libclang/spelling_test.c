#include "frontend/libclang/spelling.h"
#include "harness.h"
#include "scenario.h"

static const struct {
    const char *rule, *declaration, *word;
} sections[] = {
    {"a string loses its quotes", "__attribute__((section(\"a, b\"))) int x", "a, b"},
    {"a name stays", "int x [[gnu::section(name)]]", "name"},
    {"a quote inside", "__attribute__((section(\"a\"b\"))) int x", NULL},
    {"a backslash at the end", "__attribute__((section(\"a\\\"))) int x", NULL},
    {"text that stops at the quote", "__attribute__((section(\"", NULL},
};

START_TEST(word_argument) {
    Arena *arena = arena_create();
    StringVec arguments = spelling_attribute_arguments(arena, sections[_i].declaration, "section");
    ck_assert_msg(arguments.count == 1, "%s: %zu uses", sections[_i].rule, arguments.count);
    ck_assert_pstr_eq(spelling_word(arena, arguments.items[0]), sections[_i].word);
    arena_destroy(arena);
}
END_TEST

START_TEST(unreadable_argument_is_refused) {
    scenario_check("printf '%s' '__attribute__((section(\"a,b\\\"c\"))) int x = 1;' > a.m",
                   &(Scenario){"a quote in a section", "arcrepro lower a.m", 3, NULL, "section"});
}
END_TEST

TEST_SUITE(spelling) {
    tcase_add_loop_test(tests, word_argument, 0, COUNT(sections));
    tcase_add_test(tests, unreadable_argument_is_refused);
}
