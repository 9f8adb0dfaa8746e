#include "execute/program/bytes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { HALF_FRACTION = 10, HALF_INFINITY = 0x7c00, HALF_SIGN = 0x8000, HALF_SCALE = 25 };

static double from_half(unsigned bits) {
    unsigned exponent = (bits & HALF_INFINITY) >> HALF_FRACTION, one = 1 << HALF_FRACTION;
    double magnitude = exponent ? ldexp(one + bits % one, (int)exponent - HALF_SCALE)
                                : ldexp(bits % one, 1 - HALF_SCALE);
    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        magnitude = bits % one ? NAN : INFINITY;
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static unsigned to_half(double value) {
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (!isfinite(value))
        return sign | HALF_INFINITY | (isnan(value) != 0);
    int exponent = value == 0 ? 1 : ilogb(value) + HALF_SCALE - HALF_FRACTION;
    exponent = exponent < 1 ? 1 : exponent;
    unsigned bits = ((unsigned)(exponent - 1) << HALF_FRACTION) +
                    (unsigned)nearbyint(ldexp(fabs(value), HALF_SCALE - exponent));
    return sign | (bits < HALF_INFINITY ? bits : HALF_INFINITY);
}

typedef union {
    uint64_t double_bits;
    uint32_t float_bits;
    double as_double;
    float as_float;
} FloatBits;

double bytes_read_float(const Byte *bytes, size_t size) {
    if (size == 2)
        return from_half(bytes_read(bytes, size));
    if (size == sizeof(float))
        return (FloatBits){.float_bits = bytes_read(bytes, size)}.as_float;
    return (FloatBits){.double_bits = bytes_read(bytes, sizeof(double))}.as_double;
}

void bytes_write_float(Byte *bytes, size_t size, double value) {
    bytes_write(bytes, size,
                size == 2               ? to_half(value)
                : size == sizeof(float) ? (FloatBits){.as_float = (float)value}.float_bits
                                        : (FloatBits){.as_double = value}.double_bits);
    bytes->origin = size == 2 ? 0 : size == sizeof(float) ? SINGLE : DOUBLE;
}

typedef struct {
    char text[32];
} Digits;

static Digits digits_of(const Byte *bytes, size_t size) {
    Digits digits;
    double number = bytes_read_float(bytes, size);
    snprintf(digits.text, sizeof digits.text, "%.*g", size > 4 ? 13 : 5,
             isnan(number) ? NAN : number);
    return digits;
}

const char *float_text(Arena *arena, const Byte *bytes, size_t size) {
    return arena_strdup(arena, digits_of(bytes, size).text);
}

bool floats_agree(const Byte *a, const Byte *b, size_t size) {
    return bytes_read(a, size) == bytes_read(b, size) ||
           !strcmp(digits_of(a, size).text, digits_of(b, size).text);
}

Key key_of_text(const char *text) {
    Key key = 0;
    for (; *text; text++)
        key = (key + (unsigned char)*text) * 0x100000001b3;
    return key_mix(key, 0);
}
