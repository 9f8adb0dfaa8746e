#include "harness.h"
#include "support/utf8.h"

#include <string.h>

#define BAD "\xef\xbf\xbd"

static const struct {
    const char *rule, *bytes, *sanitized;
    size_t count;
} cases[] = {
    {"each length is read", "a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80z", NULL, 5},
    {"the last code point is one", "\xf4\x8f\xbf\xbf", NULL, 1},
    {"the next is not", "\xf4\x90\x80\x80", BAD BAD BAD BAD, 4},
    {"nor is a surrogate", "\xed\xa0\x80", BAD BAD BAD, 3},
    {"nor an overlong form", "\xc0\x80", BAD BAD, 2},
    {"a character may be cut short", "\xe2\x82z\xe2\x82", BAD BAD "z" BAD BAD, 5},
    {"a bad byte spoils no neighbour", "\xc3\xa9\xa9\xc3\xa9", "\xc3\xa9" BAD "\xc3\xa9", 3},
};

START_TEST(reads_any_bytes) {
    Arena *arena = arena_create();
    const char *bytes = cases[_i].bytes;
    ck_assert_msg(utf8_count(bytes, strchr(bytes, '\0')) == cases[_i].count, "%s", cases[_i].rule);
    ck_assert_str_eq(utf8_sanitize(arena, bytes, NULL),
                     cases[_i].sanitized ? cases[_i].sanitized : bytes);
    arena_destroy(arena);
}
END_TEST

START_TEST(writes_only_code_points) {
    Text text = text_new(arena_create());
    ck_assert(utf8_append(&text, 'a') && utf8_append(&text, 0xe9) && utf8_append(&text, 0x1f600));
    ck_assert(!utf8_append(&text, 0xd800) && !utf8_append(&text, UTF8_MALFORMED));
    ck_assert_str_eq(text.data, "a\xc3\xa9\xf0\x9f\x98\x80");
    arena_destroy(text.arena);
}
END_TEST

TEST_SUITE(utf8) {
    tcase_add_loop_test(tests, reads_any_bytes, 0, COUNT(cases));
    tcase_add_test(tests, writes_only_code_points);
}
