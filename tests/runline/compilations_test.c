#include "harness.h"
#include "runline/compilations.h"

#include <string.h>

/* Each compilation is shown as its compiler, a ? if it generates no code, and its flags. */
static const struct {
    const char *rule, *source, *want;
} cases[] = {
    {"the test and the output are left out",
     "RUN: rm %t\nRUN: %clang_cc1 -I %S/in %s -S -o %t '-DA=b c' | x -y",
     "cc1 -I,d/in,-S,-DA=b c;"},
    {"every command counts", "RUN: %clang_cc1 -S %s && %clang -c %s\nRUN: clang-22 -cc1 -S %s",
     "cc1 -S;driver -c;cc1 -S;"},
    {"through DEFINE and stdin", "DEFINE: %{cc} = %clang_cc1 -S\nRUN: %{cc} -b - < %s",
     "cc1 -S,-b;"},
    {"from a pipe", "RUN: cat %s | %clang_cc1 -S -", "cc1 -S;"},
    {"behind env", "RUN: env -u A B=c %clang %s", "driver ;"},
    {"one that is meant to fail", "RUN: not %clang_cc1 -S %s", "cc1? -S;"},
    {"one that only parses", "RUN: %clang_cc1 %s\nRUN: %clang -E %s", "cc1? ;driver? -E;"},
    {"one of another file", "RUN: %clang_cc1 -S %t.m", "cc1? -S,t.m;"},
    {"an argument is no compiler", "RUN: grep clang %s\n%clang_cc1", ""},
    {"despite a fault in another line", "RUN: '\nRUN: %clang_cc1 -S %s", "cc1 -S;"},
};

START_TEST(finds_compilations) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    const char *source = cases[_i].source;
    ScriptRequest request = {.name = "d/t.m",
                             .path = "d/t.m",
                             .source = source,
                             .length = strlen(source),
                             .temporary_path = "t"};
    TestCompilations found = test_compilations(arena, &request, &diags);
    Text shown = text_new(arena);
    for (size_t i = 0; i < found.count; i++)
        text_printf(&shown, "%s%s %s;", found.items[i].uses_driver ? "driver" : "cc1",
                    found.items[i].generates_code ? "" : "?",
                    strings_join(arena, &found.items[i].flags, ","));
    ck_assert_msg(string_equal(shown.data, cases[_i].want), "%s: %s", cases[_i].rule, shown.data);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(compilations) {
    tcase_add_loop_test(tests, finds_compilations, 0, COUNT(cases));
}
