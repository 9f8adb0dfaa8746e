/* States as they are stored where paths meet: compared, and joined if there are too many. */
#ifndef VERIFY_EXPLORE_SNAPSHOT_H
#define VERIFY_EXPLORE_SNAPSHOT_H

#include "verify/model/state.h"

/* A state that no longer changes, in a canonical form. */
typedef struct {
    State state;
    size_t register_count;
    uint64_t hash;
    Arena *own_arena; /* of a large one, which is freed as soon as it is dropped; or NULL */
} Snapshot;

/* Keeps what the segment's live registers lead to. `renumbered` gets each node's new id, or 0. */
Snapshot *state_freeze(Arena *arena, const Program *program, const State *state,
                       const Segment *segment, NodeId *renumbered);
/* The state has room for all registers, passes and MAX_NODES; its cells grow in the arena. */
void state_thaw(Arena *arena, const Program *program, const Snapshot *snapshot,
                const Segment *segment, State *state);
bool snapshot_equal(const Snapshot *a, const Snapshot *b);

typedef enum {
    JOIN_FAILED,
    JOIN_WIDENED, /* only numbers were forgotten */
    JOIN_LOSSY,   /* the result allows paths that neither state does */
} JoinOutcome;

/* Makes a state, with room as for state_thaw, that covers both snapshots. */
JoinOutcome state_join(Arena *scratch, const Program *program, const Segment *segment,
                       const Snapshot *a, const Snapshot *b, State *joined);

#endif
