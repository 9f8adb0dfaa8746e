/* Where a function reads or writes each value and each place, so that a trace can pass over all
 * that does not concern it. */
#ifndef EXPLAIN_MENTIONS_H
#define EXPLAIN_MENTIONS_H

#include "explain/place.h"
#include "explain/region.h"

/* A value is written as a place with this offset, whose base has no conversions. */
#define THE_VALUE INT64_MAX

typedef struct {
    Arena *arena;
    Regions regions;
    Positions returns;
    Map by_subject; /* the bytes of a Place -> Positions */
    Map by_base;    /* a place's base -> Positions, at any offset */
    Map calls;      /* a call -> its PlacedInstruction */
    Map live;       /* the bytes of a value and a region, if it is used after the region's block */
    Map ranges;     /* a value -> its LiveRange */
    Map phi_inputs;
} Mentions;

Mentions *mentions_find(Places *places, LLVMValueRef function);

/* The first mention at or after `from`, and the last before `end`; or NO_POSITION. A phi mentions
 * its inputs at the jumps that bring them. */
size_t mentions_next(const Mentions *mentions, Place subject, size_t from);
size_t mentions_previous(const Mentions *mentions, Place subject, size_t end);

LLVMValueRef mentions_phi_input(Mentions *mentions, LLVMValueRef phi, const Region *from);

size_t mentions_position_of_call(const Mentions *mentions, LLVMValueRef call);

/* False only if no path from that position mentions an instruction's value. */
bool mentions_value_is_live(Mentions *mentions, LLVMValueRef value, size_t position);

#endif
