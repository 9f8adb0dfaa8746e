#include "support/utf8.h"

#include <iconv.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_CHARACTER = 4, LAST_ASCII = 0x7f, REPLACEMENT_CHARACTER = 0xfffd };

/* Converts what fits in one character's room, and moves `*in` past it. Returns the size written. */
static size_t convert(const char *to, const char *from, const char **in, size_t size, char *out) {
    size_t room = LONGEST_CHARACTER;
    iconv_t converter = iconv_open(to, from);
    iconv(converter, (char **)in, &size, &out, &room);
    iconv_close(converter);
    return LONGEST_CHARACTER - room;
}

uint32_t utf8_take(const char **at, const char *end) {
    const char *next = (*at)++;
    uint32_t code_point = (unsigned char)*next;
    if (code_point <= LAST_ASCII)
        return code_point;
    size_t size = MIN((size_t)(end - next), LONGEST_CHARACTER);
    if (!convert("WCHAR_T", "UTF-8", &next, size, (char *)&code_point) ||
        code_point >= UTF8_MALFORMED)
        return UTF8_MALFORMED;
    *at = next;
    return code_point;
}

size_t utf8_count(const char *at, const char *end) {
    size_t count = 0;
    for (; at < end; count++)
        utf8_take(&at, end);
    return count;
}

bool utf8_append(Text *text, uint32_t code_point) {
    const char *in = (const char *)&code_point;
    char bytes[LONGEST_CHARACTER];
    size_t size = code_point < UTF8_MALFORMED
                      ? convert("UTF-8", "WCHAR_T", &in, sizeof code_point, bytes)
                      : 0;
    text_append_bytes(text, bytes, size);
    return size;
}

const char *utf8_sanitize(Arena *arena, const char *string, bool (*is_unwanted)(uint32_t)) {
    Text clean = text_new(arena);
    for (const char *at = string, *end = strchr(string, '\0'); at < end; string = at) {
        uint32_t code_point = utf8_take(&at, end);
        if (code_point == UTF8_MALFORMED || (is_unwanted && is_unwanted(code_point)))
            utf8_append(&clean, REPLACEMENT_CHARACTER);
        else
            text_append_bytes(&clean, string, (size_t)(at - string));
    }
    return clean.data;
}
