#include "support/c_token.h"

#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

bool c_is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$' ||
           (unsigned char)character > SCHAR_MAX;
}

/* Up to the first of `ends` that no backslash escapes. */
static size_t length_before(const char *text, const char *ends) {
    size_t length = 0;
    while (!strchr(ends, text[length]))
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

size_t c_token_length(const char *text) {
    static const char *const operators[] = {"...", "<<=", ">>=", "<<", "->",
                                            "++",  "--",  "&&",  "||"};
    size_t length = 1;
    if (*text == '"' || *text == '\'') {
        length += length_before(text + 1, (char[]){*text, '\0'});
        return length + (text[length] != '\0');
    }
    if (c_is_word_character(*text)) {
        while (c_is_word_character(text[length]) ||
               (text[length] == '.' && isdigit((unsigned char)*text)))
            length++;
        return length;
    }
    for (size_t i = 0; i < COUNT(operators); i++)
        if (string_starts_with(text, operators[i]))
            return strlen(operators[i]);
    return strchr("+-*/%&|^<>=!", *text) && text[1] == '=' ? 2 : 1;
}

size_t c_comment_length(const char *text) {
    if (string_starts_with(text, "//"))
        return c_line_length(text);
    const char *end = string_starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

size_t c_line_length(const char *text) {
    return length_before(text, "\r\n");
}
