/* The states that wait at each segment. The earliest segment is taken up first, so all the paths
 * into a later one have arrived before it runs. A state is dropped if an equal one has been there.
 * Beyond a few different ones, a newcomer is joined with an earlier one (join.c).
 *
 * When a fault is being looked for on single paths, nothing is joined. A random sample of the
 * states goes on instead, and the function is undecided unless that finds the fault. */
#include "verify/explore/explorer.h"

#include "verify/model/audit.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/summary.h"

#include <stdlib.h>

enum {
    STATES_BEFORE_JOINING = 8,
    MAX_STATES = 2048, /* at one segment */
    JOIN_CANDIDATES = 32,
    LARGE_STATE = 128,     /* nodes */
    HOPELESS_JOINS = 1024, /* after so many fail in a row, only the latest state is tried */
};

static const char too_many_paths[] = "it has too many different paths to follow each one";

static Arena *arena_of(Explorer *explorer, unsigned segment) {
    Arena **arena = &explorer->arenas[segment / SEGMENTS_PER_ARENA];
    if (!*arena)
        *arena = arena_create();
    return *arena;
}

static void drop(const Snapshot *snapshot) {
    arena_destroy(snapshot->own_arena);
}

static void free_arenas(Explorer *explorer, size_t end) {
    size_t count = explorer->machine.program->segments.count;
    for (; explorer->first_arena < end; explorer->first_arena++) {
        size_t first = explorer->first_arena * SEGMENTS_PER_ARENA;
        for (size_t i = first; i < first + SEGMENTS_PER_ARENA && i < count; i++)
            for (size_t j = 0; j < explorer->state_sets[i].states.count; j++)
                drop(explorer->state_sets[i].states.items[j].snapshot);
        arena_destroy(explorer->arenas[explorer->first_arena]);
    }
}

static Snapshot *freeze(Explorer *explorer, const State *state, unsigned target) {
    const Program *program = explorer->machine.program;
    Arena *own = state->node_count > LARGE_STATE ? arena_create() : NULL;
    Snapshot *snapshot = state_freeze(own ? own : arena_of(explorer, target), program, state,
                                      &program->segments.items[target], explorer->renumbered);
    snapshot->own_arena = own;
    return snapshot;
}

/* States may still arrive there after others have gone on. */
static bool is_in_loop(const Explorer *explorer, unsigned target) {
    const Segment *segment = &explorer->machine.program->segments.items[target];
    return segment->is_merge && (segment->loop || segment->lowest_reachable < target);
}

/* Gives each object a record to which the pasts of later equal states can be added. */
static const Snapshot *open_lives(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    Node *nodes = snapshot->state.nodes;
    for (NodeId id = 1; is_in_loop(explorer, target) && id < snapshot->state.node_count; id++)
        if (nodes[id].life)
            nodes[id].life =
                life_add(snapshot->state.lives, (Life){LIFE_MERGE, .previous = nodes[id].life});
    return snapshot;
}

static void merge_lives(Explorer *explorer, unsigned target, const State *kept,
                        const State *dropped) {
    for (NodeId id = 1; id < kept->node_count; id++) {
        Life **life = &kept->nodes[id].life;
        if (*life && is_in_loop(explorer, target))
            life_merge_into(kept->lives, *life, dropped->nodes[id].life);
        else
            *life = life_merge(kept->lives, *life, dropped->nodes[id].life);
    }
}

/* Each element of a folded array may unwind with a state of its own. Those are small, cannot be
 * joined and may be thousands, so they are found by their hash. */
static bool is_one_of_a_series(const Explorer *explorer, const Snapshot *snapshot) {
    return explorer->machine.result.is_summarized && summary_is_unwinding(&snapshot->state);
}

static void add_state(Explorer *explorer, unsigned target, const Snapshot *snapshot,
                      bool is_joined) {
    StateSet *set = &explorer->state_sets[target];
    vec_push(arena_of(explorer, target), &set->states,
             (StoredState){open_lives(explorer, target, snapshot), true, is_joined});
    if (is_one_of_a_series(explorer, snapshot))
        map_put_bytes(arena_of(explorer, target), &set->by_hash, &snapshot->hash,
                      sizeof snapshot->hash, (void *)set->states.count);
    if (target < explorer->earliest)
        explorer->earliest = target;
}

/* An exact path is still worth following where only an approximate one has been. */
static bool merges_with_equal(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    const StateSet *set = &explorer->state_sets[target];
    size_t first = 0, end = set->states.count;
    if (is_one_of_a_series(explorer, snapshot)) {
        end = (size_t)map_get_bytes(&set->by_hash, &snapshot->hash, sizeof snapshot->hash);
        first = end - (end != 0);
    }
    for (size_t i = end; i-- > first;) {
        const Snapshot *other = set->states.items[i].snapshot;
        if (other->state.is_approximate <= snapshot->state.is_approximate &&
            snapshot_equal(other, snapshot)) {
            merge_lives(explorer, target, &other->state, &snapshot->state);
            return true;
        }
    }
    return false;
}

static void replace(Explorer *explorer, unsigned target, StoredState *stored,
                    const Snapshot *snapshot) {
    drop(stored->snapshot);
    stored->snapshot = open_lives(explorer, target, snapshot);
}

static void add_joined(Explorer *explorer, unsigned target, size_t partner) {
    StateSet *set = &explorer->state_sets[target];
    const Snapshot *joined = freeze(explorer, &explorer->joined, target);
    StoredState *replaced = &set->states.items[partner];
    if (merges_with_equal(explorer, target, joined))
        drop(joined);
    else if (replaced->is_joined && replaced->is_pending)
        replace(explorer, target, replaced, joined);
    else
        add_state(explorer, target, joined, true);
}

/* Too many alike states meet here. Half of the newcomers take a waiting one's place, so that the
 * paths which go on do not all begin the same way. */
static void sample(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    StateSet *set = &explorer->state_sets[target];
    size_t waiting = set->states.count - set->first_pending;
    size_t place = waiting ? rand_r(&explorer->seed) % (2 * waiting) : 0;
    machine_give_up(&explorer->machine, too_many_paths);
    if (place < waiting)
        replace(explorer, target, &set->states.items[set->first_pending + place], snapshot);
    else
        drop(snapshot);
}

/* Returns whether the snapshot needs no place of its own, and has been dealt with. */
static bool try_joining(Explorer *explorer, unsigned target, const Snapshot *snapshot,
                        bool is_crowded) {
    Machine *m = &explorer->machine;
    StateSet *set = &explorer->state_sets[target];
    size_t count = set->states.count;
    size_t candidates = set->failed_joins < HOPELESS_JOINS ? JOIN_CANDIDATES : 1;
    for (size_t tried = 0; tried < count && tried < candidates; tried++) {
        size_t i = count - 1 - tried;
        Arena *pairs = arena_create();
        JoinOutcome outcome =
            state_join(pairs, m->program, &m->program->segments.items[target],
                       set->states.items[i].snapshot, snapshot, &explorer->joined);
        explorer->work += snapshot->register_count + snapshot->state.cells.count;
        set->failed_joins = outcome == JOIN_FAILED ? set->failed_joins + 1 : 0;
        bool is_taken = outcome == JOIN_WIDENED || (outcome == JOIN_LOSSY && is_crowded);
        if (is_taken && outcome == JOIN_LOSSY && m->exploration->exact_states) {
            sample(explorer, target, snapshot);
        } else if (is_taken) {
            add_joined(explorer, target, i);
            drop(snapshot);
        }
        arena_destroy(pairs);
        if (is_taken)
            return true;
    }
    return false;
}

/* The exits of `a() && b() && ...` differ in how many cleanups they have made due. So a path passes
 * by those that it has not, and at its first it is equal to the paths that have come through the
 * rest. */
bool worklist_merges_at(const Machine *m, const Segment *segment) {
    return segment->is_merge &&
           !(segment->tested_flag && value_is_nil(m->state.registers[segment->tested_flag]));
}

/* Returns false if the snapshot is not wanted. */
static bool merge_into(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    Machine *m = &explorer->machine;
    const Segment *segment = &m->program->segments.items[target];
    const StateSet *set = &explorer->state_sets[target];
    unsigned passes = segment->loop ? snapshot->state.passes[segment->loop] : 0;
    if (worklist_merges_at(m, segment)) {
        if (merges_with_equal(explorer, target, snapshot))
            return false;
        /* A joined state may need as many passes again to repeat. */
        if (passes > MAX_PASSES * (1U + snapshot->state.is_approximate)) {
            audit_unfinished_loop(m);
            machine_give_up(m,
                            "a loop's states do not repeat, so its later passes are not followed");
            return false;
        }
        bool is_crowded =
            set->states.count >=
            (m->exploration->exact_states ? m->exploration->exact_states : STATES_BEFORE_JOINING);
        if ((is_crowded || passes >= PASSES_BEFORE_WIDENING) &&
            try_joining(explorer, target, snapshot, is_crowded))
            return true;
        if (set->states.count >= MAX_STATES && !is_one_of_a_series(explorer, snapshot)) {
            machine_give_up(m, too_many_paths);
            return false;
        }
    }
    add_state(explorer, target, snapshot, false);
    return true;
}

void worklist_push(Explorer *explorer, unsigned target) {
    Machine *m = &explorer->machine;
    const Segment *segment = &m->program->segments.items[target];
    summary_fold_arrays(m, segment);
    lifetime_checkpoint(m);
    Snapshot *snapshot = freeze(explorer, &m->state, target);
    explorer->work += m->state.node_count + m->state.cells.count + segment->live.count;
    NodeId lost = audit_unreached(m, segment, explorer->renumbered);
    if (lost) {
        explorer_set_register(explorer, m->program->lost, value_pointer(lost, 0));
        drop(snapshot);
        snapshot = freeze(explorer, &m->state, target);
    }
    snapshot->state.bridged_retains = m->state.bridged_retains;
    snapshot->state.bridged_transfers = m->state.bridged_transfers;
    if (!merge_into(explorer, target, snapshot))
        drop(snapshot);
}

/* The earliest segment goes first, so that all paths into a later one can meet there. */
const Segment *worklist_pop(Explorer *explorer) {
    Machine *m = &explorer->machine;
    for (; explorer->earliest < m->program->segments.count; explorer->earliest++) {
        StateSet *set = &explorer->state_sets[explorer->earliest];
        if (set->first_pending == set->states.count)
            continue;
        StoredState *stored = &set->states.items[set->first_pending++];
        const Segment *segment = &m->program->segments.items[explorer->earliest];
        stored->is_pending = false;
        m->state.registers[m->program->lost] = UNKNOWN;
        state_thaw(m->arena, m->program, stored->snapshot, segment, &m->state);
        if (set->states.count > 2 * STATES_BEFORE_JOINING && !m->exploration->exact_states &&
            !m->program->is_optimized)
            byrefs_assume_moved(m);
        free_arenas(explorer, segment->lowest_reachable / SEGMENTS_PER_ARENA);
        return segment;
    }
    return NULL;
}

void worklist_close(Explorer *explorer) {
    if (explorer->work >= explorer->budget)
        machine_give_up(&explorer->machine, too_many_paths);
    free_arenas(explorer, explorer->machine.program->segments.count / SEGMENTS_PER_ARENA + 1);
}
