#include "support/text.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

Text text_new(Arena *arena) {
    return (Text){arena, arena_alloc(arena, FIRST_CAPACITY), 0, FIRST_CAPACITY};
}

void text_reserve(Text *text, size_t more) {
    size_t needed = text->length + more + 1;
    if (needed <= text->capacity)
        return;
    text->capacity = needed > 2 * text->capacity ? needed : 2 * text->capacity;
    text->data = memcpy(arena_alloc(text->arena, text->capacity), text->data, text->length);
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    if (!length)
        return;
    text_reserve(text, length);
    memcpy(text->data + text->length, bytes, length);
    text_truncate(text, text->length + length);
}

void text_append_char(Text *text, char character) {
    text_append_bytes(text, &character, 1);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t room = text->capacity - text->length;
    int written = vsnprintf(text->data + text->length, room, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= room) {
        text_reserve(text, length);
        vsnprintf(text->data + text->length, length + 1, format, again);
    }
    va_end(again);
    text_truncate(text, text->length + length);
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_truncate(Text *text, size_t length) {
    text->length = length;
    text->data[length] = '\0';
}

bool text_is_utf16(const Text *text) {
    const char *at = text->data;
    return string_starts_with(at, "\xFF\xFE") || string_starts_with(at, "\xFE\xFF") ||
           (text->length >= 4 && !at[0] != !at[1] && !at[0] == !at[2] && !at[1] == !at[3]);
}

size_t byte_order_mark_length(const char *bytes, size_t length) {
    static const char mark[] = "\xEF\xBB\xBF";
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

bool string_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && string_equal(string + length - suffix_length, suffix);
}

bool string_to_unsigned(const char *string, unsigned *number) {
    unsigned value = 0;
    for (const char *digit = string; *digit; digit++)
        if (*digit < '0' || *digit > '9' || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *digit - '0', &value))
            return false;
    if (*string)
        *number = value;
    return *string != '\0';
}

const char *strings_join(Arena *arena, const StringVec *strings, const char *separator) {
    Text joined = text_new(arena);
    for (size_t i = 0; i < strings->count; i++)
        text_printf(&joined, "%s%s", i ? separator : "", strings->items[i]);
    return joined.data;
}

void strings_append(Arena *arena, StringVec *strings, const char *const *more, size_t count) {
    for (size_t i = 0; i < count; i++)
        vec_push(arena, strings, more[i]);
}

bool strings_contain(const StringVec *strings, const char *string) {
    for (size_t i = 0; i < strings->count; i++)
        if (string_equal(strings->items[i], string))
            return true;
    return false;
}
