/* Addresses as a reader of the source sees them: two loads of `self` lead to the same ivar, and a
 * __block variable is one place whether or not it is reached through its forwarding pointer. */
#ifndef EXPLAIN_PLACE_H
#define EXPLAIN_PLACE_H

#include "support/map.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#define ANY_OFFSET INT64_MIN /* somewhere in an array */

typedef struct {
    const void *base; /* an alloca, a global, an argument, or what stands for a loaded pointer */
    int64_t offset;
} Place;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    Map bases;    /* a derivation's bytes -> what stands for its result */
    Map known;    /* pointer -> Place */
    Map contents; /* a local -> the only value that it is given, or else itself */
} Places;

Place place_of(Places *places, LLVMValueRef pointer);

/* Whether it is in the frame of the function that uses it. */
bool place_is_local(const Places *places, Place place);

static inline Place place_within(Place whole, int64_t offset) {
    bool is_exact = whole.offset != ANY_OFFSET && offset != ANY_OFFSET;
    return (Place){whole.base, is_exact ? whole.offset + offset : ANY_OFFSET};
}

static inline bool places_may_meet(Place a, Place b) {
    return a.base == b.base &&
           (a.offset == b.offset || a.offset == ANY_OFFSET || b.offset == ANY_OFFSET);
}

#endif
