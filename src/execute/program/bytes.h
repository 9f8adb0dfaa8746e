/* Registers and memory alike are arrays of Byte, so one copy moves a value with all that is known
 * about it. Every target that we read is little-endian. */
#ifndef EXECUTE_PROGRAM_BYTES_H
#define EXECUTE_PROGRAM_BYTES_H

#include "support/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t Address;
__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

typedef struct {
    uint8_t value;
    uint8_t undefined; /* a mask of its bits */
    uint16_t origin;   /* of the pointer that it is part of, as in runtime/eager.c; or a mark */
} Byte;

enum {
    FIRST_MARK = UINT16_MAX - 5,
    SINGLE = FIRST_MARK, /* the first byte of a float of that width */
    DOUBLE,
    CLEARED,                /* a nil in a local, by which unoptimised code may have ended it */
    ARBITRARY,              /* it has a value, but another compilation may have any other */
    ENDED = UINT16_MAX - 1, /* a nil that only unoptimised code leaves in what it has destroyed */
    UNCHOSEN = UINT16_MAX,  /* outside memory whose value the adversary has yet to choose */
};

typedef enum { SHAPE_INTEGER, SHAPE_POINTER, SHAPE_FLOAT, SHAPE_AGGREGATE } ShapeKind;

/* An IR type. A scalar is a vector of one lane, and each lane takes whole bytes. */
typedef struct {
    ShapeKind kind;
    uint32_t size; /* in bytes; 0 for void */
    uint32_t lanes, lane_size, lane_bits;
} Shape;

/* Of at most eight bytes. */
static inline uint64_t bytes_read(const Byte *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = size; i--;)
        value = value << 8 | bytes[i].value;
    return value;
}

static inline bool bytes_are_defined(const Byte *bytes, size_t size) {
    unsigned undefined = 0;
    for (size_t i = 0; i < size; i++)
        undefined |= bytes[i].undefined;
    return !undefined;
}

/* Bytes beyond the eighth become zero. */
static inline void bytes_write(Byte *bytes, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++, value >>= 8)
        bytes[i] = (Byte){.value = (uint8_t)value};
}

static inline void bytes_fill(Byte *bytes, size_t size, Byte with) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = with;
}

static inline void bytes_undefine(Byte *bytes, size_t size) {
    bytes_fill(bytes, size, (Byte){.undefined = UINT8_MAX});
}

/* A float of more than eight bytes is kept as a double. */
double bytes_read_float(const Byte *bytes, size_t size);
void bytes_write_float(Byte *bytes, size_t size, double value);
/* Without the last digits, which depend on how a compiler has contracted the arithmetic. */
const char *float_text(Arena *arena, const Byte *bytes, size_t size);
/* Whether they have the same text. */
bool floats_agree(const Byte *a, const Byte *b, size_t size);

static inline int64_t sign_extended(uint64_t value, unsigned bits) {
    return bits && bits < 64 ? (int64_t)(value << (64 - bits)) >> (64 - bits) : (int64_t)value;
}

/* Names something by what two compilations of one source have in common. */
typedef uint64_t Key;

static inline Key key_mix(Key key, uint64_t more) {
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9 + more + 0x9e3779b97f4a7c15;
    key = (key ^ key >> 32) * 0x94d049bb133111eb;
    return key ^ key >> 31;
}

Key key_of_text(const char *text);

#endif
