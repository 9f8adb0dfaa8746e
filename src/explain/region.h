/* A function as nested regions. A region is a block with all the blocks that it dominates, so
 * control enters it only at its top. Instructions are numbered so that each region's are one range,
 * which makes "does anything in here concern me?" a binary search. */
#ifndef EXPLAIN_REGION_H
#define EXPLAIN_REGION_H

#include "ir/cfg.h"

#define NO_POSITION SIZE_MAX

typedef VEC(size_t) Positions; /* ascending */

/* The first at or after `from`, and the last before `end`; or NO_POSITION. */
size_t positions_next(const Positions *positions, size_t from);
size_t positions_previous(const Positions *positions, size_t end);

typedef struct Region {
    const CfgNode *node;
    size_t start, block_end, end;     /* the block's own instructions come first */
    VEC(const struct Region *) exits; /* where jumps from inside it go, unless further in */
    Positions entrances;              /* the jumps to it */
    /* Regions that each have one exit, and that forwards, form chains. This leads some way along
     * the chain, past regions that all lie in the given range. At a chain's end it leads nowhere.
     */
    struct {
        const struct Region *to;
        size_t start, end, length;
    } leap;
} Region;

typedef struct {
    LLVMValueRef instruction;
    const Region *region; /* whose own block holds it */
} PlacedInstruction;

typedef struct {
    Cfg cfg;
    Region *all;                         /* for each of its nodes */
    VEC(PlacedInstruction) instructions; /* by position */
} Regions;

/* Unreachable blocks count as further entries. */
Regions regions_find(Arena *arena, LLVMValueRef function);

/* The smallest region that holds both positions, which some region does. */
const Region *regions_around(const Regions *regions, size_t first, size_t last);

/* Whether control can go from the top of `outer` to one of its exits without entering `inner`,
 * which may be NULL. */
bool region_leaves_around(const Region *outer, const Region *inner, const Region *exit);

#endif
