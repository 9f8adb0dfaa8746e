/* A view of bytes that something else owns. It may hold NULs. Positions in a span are plain
 * pointers, so a piece of a file always knows where it came from. */
#ifndef MATCH_SPAN_H
#define MATCH_SPAN_H

#include "support/text.h"

#include <string.h>

typedef struct {
    const char *start, *end;
} Span;

/* For "%.*s". */
#define SPAN_ARGUMENTS(span) (int)span_length(span), (span).start

static inline Span span_of(const char *string) {
    return (Span){string, string + strlen(string)};
}

static inline Span span_at(const char *at) {
    return (Span){at, at};
}

static inline Span span_of_text(const Text *text) {
    return (Span){text->data, text->data + text->length};
}

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.start);
}

static inline bool span_is_empty(Span span) {
    return span.start == span.end;
}

static inline bool span_equal(Span a, Span b) {
    return span_length(a) == span_length(b) && memcmp(a.start, b.start, span_length(a)) == 0;
}

static inline bool span_starts_with(Span span, const char *prefix) {
    size_t length = strlen(prefix);
    return span_length(span) >= length && memcmp(span.start, prefix, length) == 0;
}

/* Steps over `prefix` if the span starts with it. */
static inline bool span_take(Span *span, const char *prefix) {
    if (!span_starts_with(*span, prefix))
        return false;
    span->start += strlen(prefix);
    return true;
}

static inline const char *span_find_byte(Span span, char byte) {
    return memchr(span.start, byte, span_length(span));
}

/* The first copy of `needle`, or NULL. */
const char *span_find_span(Span span, Span needle);

static inline const char *span_find(Span span, const char *needle) {
    return span_find_span(span, span_of(needle));
}

static inline void span_append(Text *text, Span span) {
    text_append_bytes(text, span.start, span_length(span));
}

/* ASCII only, whatever the locale. */
static inline bool byte_is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline bool byte_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline char byte_to_lower(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

static inline bool byte_is_letter(char byte) {
    return byte_to_lower(byte) >= 'a' && byte_to_lower(byte) <= 'z';
}

static inline bool byte_is_word(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_';
}

/* Blanks are spaces and tabs. */
Span span_trim_left(Span span);
Span span_trim_right(Span span);
Span span_trim(Span span);

/* The decimal digits that end it. */
Span span_trailing_digits(Span span);

/* Everything before the first LF or CR. */
Span span_first_line(Span span);

/* Steps over that, and over the LF, CR or CR LF that ends it. */
Span span_take_line(Span *text);

bool span_is_among(Span word, const StringVec *list);

/* Steps over decimal digits, if there are any. A value too large saturates. */
bool span_take_count(Span *span, size_t *count);

/* The Levenshtein distance, or `limit` (64 at most) if it is at least that. */
size_t span_distance(Span a, Span b, size_t limit);

/* Where a copy of `earlier` at the start of `text` ends. NULL if there is none, or no `earlier`. */
const char *span_after_copy(Span text, Span earlier);

#endif
