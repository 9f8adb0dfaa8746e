/* A function as nested regions. A region is a block with all the blocks that it dominates, so
 * control enters it only at its top. Instructions are numbered so that each region's are one range,
 * which makes "does anything in here concern me?" a binary search. */
#ifndef EXPLAIN_REGION_H
#define EXPLAIN_REGION_H

#include "support/map.h"
#include "support/vec.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_POSITION SIZE_MAX

typedef VEC(size_t) Positions; /* ascending */

/* The first at or after `from`, and the last before `end`; or NO_POSITION. */
size_t positions_next(const Positions *positions, size_t from);
size_t positions_previous(const Positions *positions, size_t end);

typedef struct Region Region;
typedef VEC(Region *) RegionVec;

struct Region {
    LLVMBasicBlockRef block;
    size_t start, block_end, end;       /* the block's own instructions come first */
    RegionVec successors, predecessors; /* of the block */
    RegionVec exits;                    /* where jumps from inside it go, unless further in */
    Positions entrances;                /* the jumps to it */

    Region *parent, *shortcut; /* the next region out, and one further out */
    RegionVec children;
    size_t depth, rank; /* the rank is in reverse postorder */
};

typedef struct {
    LLVMValueRef instruction;
    const Region *region; /* whose own block holds it */
} PlacedInstruction;

typedef struct {
    Map by_block;
    VEC(PlacedInstruction) instructions; /* by position */
} Regions;

/* Unreachable blocks count as further entries. */
Regions regions_find(Arena *arena, LLVMValueRef function);

/* The smallest region that holds both positions, which some region does. `first` comes first. */
const Region *regions_around(const Regions *regions, size_t first, size_t last);

/* Whether control can go from the top of `outer` to one of its exits without entering `inner`,
 * which may be NULL. */
bool region_leaves_around(const Region *outer, const Region *inner, const Region *exit);

#endif
