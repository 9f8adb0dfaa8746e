#include "match/number.h"

#include <gmp.h>

/* Repeated squaring would otherwise fill the memory within a few dozen directives. */
enum { MOST_DIGITS = 10000 };

static const struct {
    const char *prefix;
    int base;
} bases[] = {{"0x", 16}, {"0X", 16}, {"0b", 2}, {"0B", 2}, {"0o", 8}};

static bool is_hexadecimal(NumberFormat format) {
    return byte_to_lower(format.conversion) == 'x';
}

/* A negative base asks for capital letters. */
static char *digits_of(Arena *arena, const mpz_t value, int base) {
    char *digits = arena_alloc(arena, mpz_sizeinbase(value, base < 0 ? -base : base) + 2);
    return mpz_get_str(digits, base, value);
}

static Number from_digits(Arena *arena, Span digits, int base, bool negative) {
    mpz_t value;
    mpz_init_set_str(value, arena_strndup(arena, digits.start, span_length(digits)), base);
    if (negative)
        mpz_neg(value, value);
    Number number = {digits_of(arena, value, 10)};
    mpz_clear(value);
    return number;
}

static bool is_digit_in(char byte, int base) {
    if (byte_is_digit(byte))
        return byte - '0' < base;
    return byte_is_letter(byte) && byte_to_lower(byte) - 'a' + 10 < base;
}

static int take_base(Span *text) {
    for (size_t i = 0; i < COUNT(bases); i++)
        if (span_take(text, bases[i].prefix))
            return bases[i].base;
    bool is_octal = span_length(*text) > 1 && byte_is_digit(text->start[1]);
    return is_octal && span_take(text, "0") ? 8 : 10;
}

Number number_take_literal(Arena *arena, Span *text, bool decimal_only) {
    Span rest = *text;
    bool negative = span_take(&rest, "-");
    int base = decimal_only ? 10 : take_base(&rest);
    Span digits = {rest.start, rest.start};
    while (digits.end < rest.end && is_digit_in(*digits.end, base))
        digits.end++;
    /* FileCheck takes a bare prefix for 0, as in "09" and "0x+1", unless nothing follows it. */
    if (span_is_empty(digits) && (base == 10 || span_is_empty(rest)))
        return (Number){0};
    text->start = digits.end;
    return from_digits(arena, span_is_empty(digits) ? span_of("0") : digits, base, negative);
}

Number number_read(Arena *arena, Span text, NumberFormat format) {
    bool negative = span_take(&text, "-");
    if (format.has_prefix)
        text.start += strlen("0x");
    return from_digits(arena, text, is_hexadecimal(format) ? 16 : 10, negative);
}

static bool apply(Arithmetic operation, mpz_t left, const mpz_t right) {
    switch (operation) {
    case ARITHMETIC_ADD: mpz_add(left, left, right); break;
    case ARITHMETIC_SUBTRACT: mpz_sub(left, left, right); break;
    case ARITHMETIC_MULTIPLY: mpz_mul(left, left, right); break;
    case ARITHMETIC_DIVIDE:
        if (mpz_sgn(right) == 0)
            return false;
        mpz_tdiv_q(left, left, right);
        break;
    case ARITHMETIC_MAXIMUM:
    case ARITHMETIC_MINIMUM:
        if ((mpz_cmp(right, left) > 0) == (operation == ARITHMETIC_MAXIMUM))
            mpz_set(left, right);
        break;
    }
    return mpz_sizeinbase(left, 10) <= MOST_DIGITS;
}

Number number_apply(Arena *arena, Arithmetic operation, Number left, Number right) {
    mpz_t result, operand;
    mpz_init_set_str(result, left.decimal, 10);
    mpz_init_set_str(operand, right.decimal, 10);
    Number number = {apply(operation, result, operand) ? digits_of(arena, result, 10) : NULL};
    mpz_clears(result, operand, NULL);
    return number;
}

const char *number_write(Arena *arena, Number number, NumberFormat format) {
    bool negative = number.decimal[0] == '-';
    if (negative && format.conversion != 'd')
        return NULL;
    const char *digits = number.decimal + negative;
    if (is_hexadecimal(format)) {
        mpz_t value;
        mpz_init_set_str(value, digits, 10);
        digits = digits_of(arena, value, format.conversion == 'X' ? -16 : 16);
        mpz_clear(value);
    }
    Text text = text_new(arena);
    text_append(&text, negative ? "-" : format.has_prefix ? "0x" : "");
    for (size_t length = strlen(digits); length < format.precision; length++)
        text_append_char(&text, '0');
    text_append(&text, digits);
    return text.data;
}

const char *number_format_regex(Arena *arena, NumberFormat format) {
    const char *lead = format.conversion == 'd' ? "-?" : format.has_prefix ? "0x" : "";
    const char *letters = format.conversion == 'x' ? "a-f" : format.conversion == 'X' ? "A-F" : "";
    if (!format.precision)
        return arena_printf(arena, "%s[0-9%s]+", lead, letters);
    return arena_printf(arena, "%s([1-9%s][0-9%s]*)?[0-9%s]{%u}", lead, letters, letters, letters,
                        format.precision);
}

bool number_formats_equal(NumberFormat a, NumberFormat b) {
    return a.conversion == b.conversion && a.has_prefix == b.has_prefix &&
           a.precision == b.precision;
}
