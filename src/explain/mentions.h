/* Where a function reads or writes each value and each place, so that a trace can pass over all
 * that does not concern it. */
#ifndef EXPLAIN_MENTIONS_H
#define EXPLAIN_MENTIONS_H

#include "explain/place.h"
#include "explain/region.h"

typedef struct {
    Arena *arena;
    Regions regions;
    Positions returns;
    Map by_subject; /* a value, or a place's base -> Positions */
    Map calls;      /* a call -> its PlacedInstruction */
    Map live;       /* the bytes of a value and a region, if it is used after the region's block */
} Mentions;

Mentions *mentions_find(Places *places, LLVMValueRef function);

/* `subject` is a value without its conversions, or a place's base. A phi mentions its inputs at the
 * jumps that bring them. */
const Positions *mentions_of(const Mentions *mentions, const void *subject);

size_t mentions_position_of_call(const Mentions *mentions, LLVMValueRef call);

/* Whether some path from that position mentions an instruction's value. */
bool mentions_value_is_live(Mentions *mentions, LLVMValueRef value, size_t position);

#endif
