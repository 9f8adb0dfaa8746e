/* Looks at sixteen bytes at once. The compiler turns these into whatever vector instructions the
 * processor has. A comparison gives a lane of ones for each byte where it holds. */
#ifndef MATCH_LANES_H
#define MATCH_LANES_H

#include <endian.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

enum { LANE_COUNT = 16 };

typedef signed char Lanes __attribute__((vector_size(LANE_COUNT)));

static inline Lanes lanes_at(const char *bytes) {
    Lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

static inline Lanes lanes_equal(Lanes lanes, char byte) {
    return lanes == (signed char)byte;
}

/* The first lane that is set, or LANE_COUNT. */
static inline unsigned lanes_first(Lanes lanes) {
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    if (!(halves[0] | halves[1]))
        return LANE_COUNT;
    return halves[0]
               ? (unsigned)__builtin_ctzll(le64toh(halves[0])) / CHAR_BIT
               : ((unsigned)__builtin_ctzll(le64toh(halves[1])) / CHAR_BIT) + (LANE_COUNT / 2);
}

/* The first byte from `at` on that is one of the three; or `end`. */
static inline const char *lanes_find_any(const char *at, const char *end, char a, char b, char c) {
    for (; end - at >= LANE_COUNT; at += LANE_COUNT) {
        Lanes lanes = lanes_at(at);
        unsigned first =
            lanes_first(lanes_equal(lanes, a) | lanes_equal(lanes, b) | lanes_equal(lanes, c));
        if (first < LANE_COUNT)
            return at + first;
    }
    while (at < end && *at != a && *at != b && *at != c)
        at++;
    return at;
}

#endif
