/* The parts of the fuzzer that only handle text. */
#include "fuzz/constructs.h"
#include "fuzz/edits.h"
#include "fuzz/generate.h"
#include "harness.h"

static const struct {
    const char *rule, *source;
    EditFamily family;
    const char *result; /* one of the edits must give it */
} edit_cases[] = {
    {"a declaration goes", "int a; int b;", EDITS_OF_ITEMS, " int b;"},
    {"a function ends at its brace", "void f(void) {} int b;", EDITS_OF_ITEMS, " int b;"},
    {"a struct goes on to its semicolon", "struct S { int a; } s; int b;", EDITS_OF_ITEMS,
     " int b;"},
    {"an if takes its else along", "{ if (a) {} else {} b; }", EDITS_OF_ITEMS, "{  b; }"},
    {"a class ends at @end", "@interface A\n- (id)a;\n@end int b;", EDITS_OF_ITEMS, " int b;"},
    {"a method goes", "@interface A\n- (id)a;\n@end", EDITS_OF_ITEMS, "@interface A\n\n@end"},
    {"a directive is one item", "#define A ; \\\n {\nint b;", EDITS_OF_ITEMS, "\nint b;"},
    {"strings and comments hide brackets", "f(\")\" /* ; */); b;", EDITS_OF_ITEMS, " b;"},
    {"a stray bracket is a word", "a ); b;", EDITS_OF_ITEMS, " b;"},
    {"a body replaces its loop", "{ while (a) { b; } }", EDITS_OF_NESTING, "{ b; }"},
    {"a condition becomes a statement", "{ if (a()) {} }", EDITS_OF_NESTING, "{ a(); }"},
    {"an argument replaces its call", "{ x = f(a, b); }", EDITS_OF_NESTING, "{ x = b; }"},
    {"an arm replaces its conditional", "{ f((a ? b : c)); }", EDITS_OF_NESTING, "{ f(c); }"},
    {"an expression becomes zero", "{ f(a + b); }", EDITS_OF_NESTING, "{ f(0); }"},
    {"a method becomes a function", "@implementation A\n- (id)m:(id)x { f(x); return 0; }\n@end",
     EDITS_OF_NESTING, "void test(id x) {\nf(x);\n}"},
    {"a variable stands in", "{ f(a.b); }", EDITS_OF_WORDS, "id some_object;\n{ f(some_object); }"},
    {"an attribute goes", "int a __attribute__((used));", EDITS_OF_WORDS, "int a ;"},
    {"words do not run together", "return(a);", EDITS_OF_WORDS, "return a;"},
};

START_TEST(proposed_edit) {
    Arena *arena = arena_create();
    Tokens tokens = tokens_scan(arena, edit_cases[_i].source);
    EditVec edits = edits_propose(arena, &tokens, edit_cases[_i].family);
    bool is_proposed = false;
    for (size_t i = 0; i < edits.count; i++)
        is_proposed |=
            string_equal(edit_apply(arena, &tokens, edits.items[i]), edit_cases[_i].result);
    ck_assert_msg(is_proposed, "%s", edit_cases[_i].rule);
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *source, *constructs;
} construct_cases[] = {
    {"for (__block id x in c) f(^{});", "__block, block, for-in"},
    {"typedef void (^Action)(void); void f(void) { for (;;) {} }", "loop"},
    {"f((Pair){a}, ({ return; }));", "compound literal, statement expression, jump"},
    {"/* @try */ f(\"__weak\");", ""},
};

START_TEST(named_constructs) {
    Arena *arena = arena_create();
    ck_assert_str_eq(constructs_describe(arena, constructs_in(arena, construct_cases[_i].source)),
                     construct_cases[_i].constructs);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_seed_decides_its_program) {
    Arena *arena = arena_create();
    ProgramSetting setting = {.may_throw = true, .is_optimized = true};
    ck_assert_str_eq(generate_program(arena, 7, setting), generate_program(arena, 7, setting));
    ck_assert_str_ne(generate_program(arena, 7, setting), generate_program(arena, 8, setting));
    arena_destroy(arena);
}
END_TEST

START_TEST(exceptions_appear_only_when_allowed) {
    Arena *arena = arena_create();
    Constructs handling = constructs_in(arena, "@try @finally @throw"), seen[2] = {0};
    for (uint64_t seed = 1; seed <= 100; seed++)
        for (size_t may_throw = 0; may_throw < COUNT(seen); may_throw++)
            seen[may_throw] |= constructs_in(
                arena, generate_program(arena, seed, (ProgramSetting){.may_throw = may_throw}));
    ck_assert_uint_eq(seen[false] & handling, 0);
    ck_assert(constructs_include(seen[true], handling));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(fuzz_source) {
    tcase_add_loop_test(tests, proposed_edit, 0, COUNT(edit_cases));
    tcase_add_loop_test(tests, named_constructs, 0, COUNT(construct_cases));
    tcase_add_test(tests, a_seed_decides_its_program);
    tcase_add_test(tests, exceptions_appear_only_when_allowed);
}
