/* A string that grows in an arena. `data` is always NUL-terminated, and may hold NULs. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/vec.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Text;

Text text_new(Arena *arena);
/* Makes room for that many more bytes, so that appending them moves nothing. */
void text_reserve(Text *text, size_t more);
void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append_char(Text *text, char character);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void text_truncate(Text *text, size_t length);

/* Goes by a byte order mark, or by the NULs between the first letters. */
bool text_is_utf16(const Text *text);
/* The length of UTF-8's byte order mark if the bytes open with one, or 0. */
size_t byte_order_mark_length(const char *bytes, size_t length);

bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* Accepts decimal digits only, and fails on overflow. */
bool string_to_unsigned(const char *string, unsigned *number);

const char *strings_join(Arena *arena, const StringVec *strings, const char *separator);
bool strings_contain(const StringVec *strings, const char *string);
void strings_append(Arena *arena, StringVec *strings, const char *const *more, size_t count);

#endif
