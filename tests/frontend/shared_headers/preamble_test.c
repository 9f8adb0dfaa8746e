#include "frontend/shared_headers/preamble.h"
#include "harness.h"

#include <string.h>

/* What is read is written as the directives, the words, and "end" if that is the whole text. */
static const struct {
    const char *rule, *text, *want;
} cases[] = {
    {"passes comments and a byte order mark", "\xEF\xBB\xBF// a\r\n/* b\n*/ # import<a.h> // c",
     "#import <a.h>;end"},
    {"stops at a declaration", "#include \"a.h\"\nint x;\n#import <b.h>\n", "#include \"a.h\";"},
    {"notes a guard", "#ifndef A\n#define A\n#pragma once\n#endif\n", "A;A;end"},
    {"notes what a condition tests", "#if defined(A) && !defined B // c\n#else\n#endif", "A;B;end"},
    {"passes a question about the compiler", "#if !__has_feature(x)\n#error no\n#endif", "end"},
    {"stops at a macro's value", "#if A\n#import <a.h>\n", ""},
    {"stops at a question that a macro completes", "#if __has_include(A)\n#import <a.h>\n", ""},
    {"stops at a computed include", "#include A\n", ""},
    {"stops at other pragmas", "#pragma pack(1)\n#import <a.h>\n", ""},
    {"stops at a continued comment", "// a \\\n#import <a.h>\n", ""},
    {"stops at a comment's hidden end", "/* *\\ \n/ int x; /* */\n#import <a.h>\n", ""},
    {"stops at a continued directive", "#define A \\\n#import <a.h>\n", ""},
    {"stops at a comment that leaves a directive", "#define A /*\n#import <a.h>\n*/", ""},
    {"stops at an open comment", "/* a", ""},
};

START_TEST(reads_preamble) {
    Arena *arena = arena_create();
    Preamble preamble = preamble_read(arena, cases[_i].text, strlen(cases[_i].text));
    Text got = text_new(arena);
    for (size_t i = 0; i < preamble.includes.count; i++)
        text_printf(&got, "%s;", preamble.includes.items[i].directive);
    for (size_t i = 0; i < preamble.words.count; i++)
        text_printf(&got, "%s;", preamble.words.items[i]);
    text_append(&got, preamble.is_whole ? "end" : "");
    ck_assert_msg(string_equal(got.data, cases[_i].want), "%s: got %s", cases[_i].rule, got.data);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(preamble) {
    tcase_add_loop_test(tests, reads_preamble, 0, COUNT(cases));
}
