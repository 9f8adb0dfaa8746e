#include "harness.h"
#include "support/c_token.h"
#include "support/text.h"

#include <string.h>

static const struct {
    const char *rule;
    size_t (*measure)(const char *text);
    const char *text, *want;
} cases[] = {
    {"a word may have dollars and UTF-8", c_token_length, "a$\xC3\xA9_1.b", "a$\xC3\xA9_1"},
    {"a number has its dots", c_token_length, "10.15.1)", "10.15.1"},
    {"the longest operator wins", c_token_length, "<<=1", "<<="},
    {"an assignment is one operator", c_token_length, "*=1", "*="},
    {"colons stay apart, as in a selector", c_token_length, "::", ":"},
    {"a quote can be escaped", c_token_length, "\"a\\\"b\" c", "\"a\\\"b\""},
    {"a literal spans lines", c_token_length, "\"a\nb\" c", "\"a\nb\""},
    {"an open literal ends with the text", c_token_length, "'a\\", "'a\\"},
    {"a comment's stars are not shared", c_comment_length, "/*/ a */ b", "/*/ a */"},
    {"an open comment is none", c_comment_length, "/* a", ""},
    {"a backslash continues a comment", c_comment_length, "// a\\\nb\r\nc", "// a\\\nb"},
};

START_TEST(measures) {
    size_t length = cases[_i].measure(cases[_i].text);
    ck_assert_msg(length == strlen(cases[_i].want), "%s: got %zu", cases[_i].rule, length);
}
END_TEST

TEST_SUITE(c_token) {
    tcase_add_loop_test(tests, measures, 0, COUNT(cases));
}
