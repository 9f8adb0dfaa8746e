/* The search for paths, which explore.c and worklist.c share. */
#ifndef VERIFY_EXPLORE_EXPLORER_H
#define VERIFY_EXPLORE_EXPLORER_H

#include "verify/explore/explore.h"
#include "verify/explore/snapshot.h"

enum { PASSES_BEFORE_WIDENING = 3, SEGMENTS_PER_ARENA = 64 };

typedef struct {
    const Snapshot *snapshot;
    bool is_pending, is_joined;
} StoredState;

typedef struct {
    VEC(StoredState) states;
    size_t first_pending;
    Map by_hash;           /* of some of the states: the index of the latest, plus 1 */
    unsigned failed_joins; /* since the last that did not fail */
} StateSet;

typedef struct {
    Register reg;
    Value value;
} Undo;

typedef struct {
    Machine machine;
    Arena *scratch;
    StateSet *state_sets; /* for each segment */
    Arena **arenas; /* the snapshots of each SHELF_LENGTH segments, until no path can come back */
    size_t first_arena;
    size_t earliest; /* no segment before it has a state pending */
    State joined;
    NodeId *renumbered;
    size_t work, budget, counted_passes;
    NodeId resumed_nodes; /* how many the path had when it was taken up */
    unsigned seed;
    bool has_decided; /* a branch's condition was known, since the last pass began */

    /* What a path is put back to, to follow another of its ways out of a segment. */
    State saved;
    VEC(Undo) undo;
} Explorer;

/* The change is undone when the path is put back. */
void explorer_set_register(Explorer *explorer, Register reg, Value value);

/* Whether the path should wait at the segment for others. */
bool worklist_merges_at(const Machine *m, const Segment *segment);
/* Stores the state for later, and holds what it can no longer reach to account. */
void worklist_push(Explorer *explorer, unsigned target);
/* Takes up a stored state, and returns its segment; NULL if there is none. */
const Segment *worklist_pop(Explorer *explorer);
/* Drops all stored states, with a doubt if some were not followed. */
void worklist_close(Explorer *explorer);

#endif
