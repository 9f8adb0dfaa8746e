/* The Microsoft ABI names a string literal by its length, a checksum and its first bytes, so
 * that the linker can merge equal ones. */
#include "lower/data/internal.h"

#include <string.h>

enum { SPELLED_BYTES = 32 };

/* 1 to 10 are one digit; other numbers are hexadecimal in the letters A to P. */
static void append_number(Text *name, uint64_t number) {
    if (number >= 1 && number <= 10) {
        text_append_char(name, (char)('0' + number - 1));
        return;
    }
    int shift = 0;
    while (shift < 60 && number >> (shift + 4))
        shift += 4;
    for (; shift >= 0; shift -= 4)
        text_append_char(name, (char)('A' + (number >> shift & 15)));
    text_append_char(name, '@');
}

/* CRC-32 without its final inversion. */
static uint32_t checksum(const char *bytes, size_t length) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < length; i++) {
        sum ^= (unsigned char)bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? UINT32_C(0xEDB88320) : 0);
    }
    return sum;
}

static bool is_letter(unsigned byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static void append_byte(Text *name, unsigned byte) {
    static const char numbered[] = ",/\\:. \n\t'-";
    const char *special = byte ? strchr(numbered, (int)byte) : NULL;
    if (is_letter(byte) || (byte >= '0' && byte <= '9') || byte == '_' || byte == '$')
        text_append_char(name, (char)byte);
    else if (is_letter(byte & 0x7F))
        text_printf(name, "?%c", (char)(byte & 0x7F));
    else if (special)
        text_printf(name, "?%d", (int)(special - numbered));
    else
        text_printf(name, "?$%c%c", (char)('A' + (byte >> 4)), (char)('A' + (byte & 15)));
}

const char *microsoft_string_name(Arena *arena, const char *bytes, size_t length, bool is_wide) {
    Text name = text_new(arena);
    text_printf(&name, "??_C@_%d", is_wide);
    append_number(&name, length);
    append_number(&name, checksum(bytes, length));
    /* A wide character is spelled high byte first. */
    for (size_t i = 0; i < length && i < (size_t)SPELLED_BYTES << is_wide; i++)
        append_byte(&name, (unsigned char)bytes[i ^ is_wide]);
    text_append_char(&name, '@');
    return name.data;
}
