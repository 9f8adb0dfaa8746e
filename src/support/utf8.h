/* UTF-8, converted by libc's iconv, so no locale is involved. Any bytes may be given: each one that
 * is no part of a well-formed character counts as a character of its own. */
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include "support/text.h"

#include <stdint.h>

enum { UTF8_MALFORMED = 0x110000 }; /* just past the last code point */

/* Steps over the character at `*at`, which is before `end`. Returns its code point. */
uint32_t utf8_take(const char **at, const char *end);

size_t utf8_count(const char *at, const char *end);

/* Fails for a surrogate, and past the last code point. */
bool utf8_append(Text *text, uint32_t code_point);

/* The string with U+FFFD for each malformed byte, and for each character that `is_unwanted`, which
 * may be NULL. */
const char *utf8_sanitize(Arena *arena, const char *string, bool (*is_unwanted)(uint32_t));

#endif
