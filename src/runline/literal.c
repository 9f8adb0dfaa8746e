#include "runline/literal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MARK = '\001' };

static bool is_plain(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("/._-+,:@=", byte));
}

static void append_protected(Text *out, char byte) {
    text_printf(out, "%c%02x", MARK, (unsigned char)byte);
}

const char *literal_protect(Arena *arena, const char *text) {
    Text out = text_new(arena);
    for (; *text; text++)
        if (is_plain(*text))
            text_append_char(&out, *text);
        else
            append_protected(&out, *text);
    return out.data;
}

const char *literal_protect_percents(Arena *arena, const char *text) {
    if (!strstr(text, "%%") && !strchr(text, MARK))
        return text;
    Text out = text_new(arena);
    for (; *text; text++)
        if (string_starts_with(text, "%%"))
            append_protected(&out, *text++);
        else if (*text == MARK)
            append_protected(&out, MARK);
        else
            text_append_char(&out, *text);
    return out.data;
}

bool literal_take(const char **cursor, char *byte) {
    const char *at = *cursor;
    if (*at != MARK || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
        return false;
    *byte = (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
    *cursor += 3;
    return true;
}
