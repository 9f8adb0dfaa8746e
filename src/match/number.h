/* The integers of numeric blocks, of any size, and the formats that they are matched in. */
#ifndef MATCH_NUMBER_H
#define MATCH_NUMBER_H

#include "match/span.h"

/* Immutable, in an arena. NULL `decimal` is no value: undefined, or a failed operation. */
typedef struct {
    const char *decimal;
} Number;

typedef struct {
    char conversion;    /* u, d, x or X; 0 when nothing has chosen one */
    bool has_prefix;    /* 0x comes first */
    unsigned precision; /* the least number of digits */
} NumberFormat;

typedef enum {
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_DIVIDE,
    ARITHMETIC_MAXIMUM,
    ARITHMETIC_MINIMUM,
} Arithmetic;

/* Steps over a literal, if one comes next: an optional minus, then digits. Unless
 * `decimal_only`, 0x, 0b, 0o or 0 picks another base. */
Number number_take_literal(Arena *arena, Span *text, bool decimal_only);

/* Reads text that the format's regex has matched. */
Number number_read(Arena *arena, Span text, NumberFormat format);

/* No value after a division by zero, or past 10,000 digits. */
Number number_apply(Arena *arena, Arithmetic operation, Number left, Number right);

/* NULL if the format has no way to write the number. */
const char *number_write(Arena *arena, Number number, NumberFormat format);

/* The regex for any number in the format. */
const char *number_format_regex(Arena *arena, NumberFormat format);

bool number_formats_equal(NumberFormat a, NumberFormat b);

#endif
