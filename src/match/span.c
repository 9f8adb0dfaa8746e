#include "match/span.h"

#include "match/lanes.h"

#include <stdint.h>
#include <sys/param.h>

enum { LARGEST_DISTANCE = 64, MOST_FALSE_STARTS = 16 };

/* memmem is slow to start, and most needles are close by. It takes over where many places have the
 * needle's first and last bytes, because its time is linear whatever the text. */
const char *span_find_span(Span span, Span needle) {
    size_t length = span_length(needle);
    for (unsigned false_starts = 0;
         length && false_starts < MOST_FALSE_STARTS && span_length(span) >= length + LANE_COUNT;) {
        unsigned first =
            lanes_first(lanes_equal(lanes_at(span.start), *needle.start) &
                        lanes_equal(lanes_at(span.start + length - 1), needle.end[-1]));
        span.start += first;
        if (first == LANE_COUNT)
            continue;
        if (memcmp(span.start, needle.start, length) == 0)
            return span.start;
        span.start++;
        false_starts++;
    }
    return memmem(span.start, span_length(span), needle.start, length);
}

Span span_trim_left(Span span) {
    while (span.start < span.end && byte_is_blank(*span.start))
        span.start++;
    return span;
}

Span span_trim_right(Span span) {
    while (span.start < span.end && byte_is_blank(span.end[-1]))
        span.end--;
    return span;
}

Span span_trim(Span span) {
    return span_trim_right(span_trim_left(span));
}

Span span_trailing_digits(Span span) {
    const char *start = span.end;
    while (start > span.start && byte_is_digit(start[-1]))
        start--;
    return (Span){start, span.end};
}

Span span_first_line(Span span) {
    return (Span){span.start, lanes_find_any(span.start, span.end, '\n', '\r', '\r')};
}

Span span_take_line(Span *text) {
    Span line = {text->start, text->start};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->start = line.end;
    span_take(text, "\r");
    span_take(text, "\n");
    return line;
}

bool span_is_among(Span word, const StringVec *list) {
    for (size_t i = 0; i < list->count; i++)
        if (span_equal(word, span_of(list->items[i])))
            return true;
    return false;
}

bool span_take_count(Span *span, size_t *count) {
    const char *start = span->start;
    for (*count = 0; span->start < span->end && byte_is_digit(*span->start); span->start++)
        *count = *count >= SIZE_MAX / 10 ? SIZE_MAX : *count * 10 + (size_t)(*span->start - '0');
    return span->start > start;
}

/* Only cells within `limit` of the diagonal can be below it, so only that band is kept:
 * band[k] is the distance between a's first i bytes and b's first i + k - limit. */
size_t span_distance(Span a, Span b, size_t limit) {
    limit = MIN(limit, LARGEST_DISTANCE);
    size_t rows = span_length(a), columns = span_length(b);
    if (MAX(rows, columns) - MIN(rows, columns) >= limit)
        return limit;
    size_t band[2 * LARGEST_DISTANCE + 1];
    for (size_t k = 0; k < COUNT(band); k++)
        band[k] = k < limit ? limit : k - limit;
    for (size_t i = 1; i <= rows; i++) {
        size_t least = limit;
        for (size_t k = i < limit ? limit - i : 1; k < 2 * limit && i + k - limit <= columns; k++) {
            size_t j = i + k - limit;
            size_t replaced = j ? band[k] + (a.start[i - 1] != b.start[j - 1]) : i;
            band[k] = MIN(replaced, MIN(band[k - 1], band[k + 1]) + 1);
            least = MIN(least, band[k]);
        }
        if (least == limit)
            return limit;
    }
    return MIN(band[columns + limit - rows], limit);
}

const char *span_after_copy(Span text, Span earlier) {
    if (!earlier.end || span_length(text) < span_length(earlier))
        return NULL;
    text.end = text.start + span_length(earlier);
    return span_equal(text, earlier) ? text.end : NULL;
}
