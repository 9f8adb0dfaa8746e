#include "ir/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *spelling_skip_quoted(const char *quote) {
    const char *closing = strchrnul(quote + 1, '"');
    return *closing ? closing + 1 : closing;
}

const char *spelling_skip_name(const char *name) {
    if (*name == '"')
        return spelling_skip_quoted(name);
    while (isalnum((unsigned char)*name) || (*name && strchr("-$._", *name)))
        name++;
    return name;
}

const char *spelling_unquote(Arena *arena, const char *name) {
    const char *end = spelling_skip_name(name);
    char *symbol = arena_alloc(arena, (size_t)(end - name) + 1), *out = symbol;
    for (const char *at = name; at < end; at++) {
        if (*at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *out++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (*at != '"') {
            *out++ = *at;
            at += *at == '\\' && at[1] == '\\';
        }
    }
    return symbol;
}
