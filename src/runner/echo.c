#include "runner/echo.h"

#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>

static const char octal_digits[] = "01234567", hex_digits[] = "0123456789abcdefABCDEF";

static uint32_t take_number(const char **cursor, size_t count, int base) {
    char digits[9] = {0};
    memcpy(digits, *cursor, count);
    *cursor += count;
    return (uint32_t)strtoul(digits, NULL, base);
}

/* The escapes are those of a Python string, and each byte or number is a code point. */
static bool append_unescaped(Text *out, const char *at) {
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    while (*at) {
        uint32_t code = (unsigned char)*at++;
        size_t octal_count = strspn(at, octal_digits);
        size_t hex_count = *at == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
        if (code != '\\') {
            utf8_append(out, code);
            continue;
        }
        if (!*at || (hex_count && strspn(at + 1, hex_digits) < hex_count))
            return false;
        const char *letter = strchr(letters, *at);
        at += letter || hex_count;
        if (letter)
            code = (unsigned char)meanings[letter - letters];
        else if (hex_count)
            code = take_number(&at, hex_count, 16);
        else if (octal_count)
            code = take_number(&at, octal_count < 3 ? octal_count : 3, 8);
        if (!utf8_append(out, code))
            return false;
    }
    return true;
}

int echo_run(Shell *shell, Invocation *invocation) {
    const StringVec *words = &invocation->words;
    /* Without options the two agree. */
    if (invocation->in_pipeline && words->count > 1 && *words->items[1] == '-')
        return RUN_PROGRAM;
    bool newline = true, escapes = false;
    size_t first = 1;
    for (; first < words->count; first++)
        if (string_equal(words->items[first], "-n"))
            newline = false;
        else if (string_equal(words->items[first], "-e"))
            escapes = true;
        else
            break;
    Text out = text_new(shell->arena);
    for (size_t i = first; i < words->count; i++) {
        text_append(&out, i > first ? " " : "");
        if (!escapes)
            text_append(&out, words->items[i]);
        else if (!append_unescaped(&out, words->items[i]))
            return shell_halt_unresolved(shell, "'echo -e' has a broken escape");
    }
    text_append(&out, newline ? "\n" : "");
    return invocation_finish(0, &out, NULL);
}
