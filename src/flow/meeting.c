/* Where paths meet: which states are kept, merged or joined, and in what order they go on. */
#include "flow/explorer.h"

#include <stdlib.h>

enum {
    STATES_BEFORE_JOINING = 8,
    MAX_STATES = 2048, /* at one segment */
    JOIN_CANDIDATES = 32,
};

static const char too_many_paths[] = "it has too many different paths to follow each one";

static Arena *shelf_of(Explorer *explorer, unsigned segment) {
    Arena **shelf = &explorer->shelves[segment / SHELF_LENGTH];
    if (!*shelf)
        *shelf = arena_create();
    return *shelf;
}

static void drop_shelves(Explorer *explorer, size_t end) {
    while (explorer->first_shelf < end)
        arena_destroy(explorer->shelves[explorer->first_shelf++]);
}

static Snapshot *freeze(Explorer *explorer, const State *state, unsigned target) {
    const Program *program = explorer->machine.program;
    return state_freeze(shelf_of(explorer, target), program, state,
                        &program->segments.items[target], explorer->renumbered);
}

static void add_arrival(Explorer *explorer, unsigned target, const Snapshot *snapshot,
                        bool is_joined) {
    vec_push(shelf_of(explorer, target), &explorer->meetings[target].arrivals,
             (Arrival){snapshot, true, is_joined});
    if (target < explorer->earliest)
        explorer->earliest = target;
}

/* An exact path is still worth following where only an approximate one has been. */
static bool has_arrived(const Meeting *meeting, const Snapshot *snapshot) {
    for (size_t i = meeting->arrivals.count; i--;) {
        const Snapshot *other = meeting->arrivals.items[i].snapshot;
        if (other->state.is_approximate <= snapshot->state.is_approximate &&
            snapshot_equal(other, snapshot))
            return true;
    }
    return false;
}

static void add_joined(Explorer *explorer, unsigned target, size_t partner) {
    Meeting *meeting = &explorer->meetings[target];
    const Snapshot *joined = freeze(explorer, &explorer->joined, target);
    if (has_arrived(meeting, joined))
        return;
    Arrival *replaced = &meeting->arrivals.items[partner];
    if (replaced->is_joined && replaced->is_pending)
        replaced->snapshot = joined;
    else
        add_arrival(explorer, target, joined, true);
}

/* Too many alike states meet here. Half of the newcomers take a waiting one's place, so that the
 * paths which go on do not all begin the same way. */
static void sample(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    Meeting *meeting = &explorer->meetings[target];
    size_t waiting = meeting->arrivals.count - meeting->first_pending;
    size_t place = waiting ? rand_r(&explorer->seed) % (2 * waiting) : 0;
    machine_doubt(&explorer->machine, too_many_paths);
    if (place < waiting)
        meeting->arrivals.items[meeting->first_pending + place].snapshot = snapshot;
}

/* Returns whether the snapshot needs no place of its own. */
static bool try_joining(Explorer *explorer, unsigned target, const Snapshot *snapshot,
                        bool is_crowded) {
    Machine *m = &explorer->machine;
    const Meeting *meeting = &explorer->meetings[target];
    size_t count = meeting->arrivals.count;
    for (size_t tried = 0; tried < count && tried < JOIN_CANDIDATES; tried++) {
        size_t i = count - 1 - tried;
        Arena *pairs = arena_create();
        JoinOutcome outcome =
            state_join(pairs, m->program, &m->program->segments.items[target],
                       meeting->arrivals.items[i].snapshot, snapshot, &explorer->joined);
        explorer->work += snapshot->register_count + snapshot->state.cells.count;
        bool is_taken = outcome == JOIN_WIDENED || (outcome == JOIN_LOSSY && is_crowded);
        if (is_taken && outcome == JOIN_LOSSY && m->exploration->exact_states)
            sample(explorer, target, snapshot);
        else if (is_taken)
            add_joined(explorer, target, i);
        arena_destroy(pairs);
        if (is_taken)
            return true;
    }
    return false;
}

static void meet(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    Machine *m = &explorer->machine;
    const Segment *segment = &m->program->segments.items[target];
    const Meeting *meeting = &explorer->meetings[target];
    unsigned passes = segment->loop ? snapshot->state.passes[segment->loop] : 0;
    if (segment->is_merge) {
        if (has_arrived(meeting, snapshot))
            return;
        /* A joined state may need as many passes again to repeat. */
        if (passes > MAX_PASSES * (1U + snapshot->state.is_approximate)) {
            audit_unfinished_loop(m);
            machine_doubt(m, "a loop's states do not repeat, so its later passes are not followed");
            return;
        }
        bool is_crowded =
            meeting->arrivals.count >=
            (m->exploration->exact_states ? m->exploration->exact_states : STATES_BEFORE_JOINING);
        if ((is_crowded || passes >= PASSES_BEFORE_WIDENING) &&
            try_joining(explorer, target, snapshot, is_crowded))
            return;
        if (meeting->arrivals.count >= MAX_STATES) {
            machine_doubt(m, too_many_paths);
            return;
        }
    }
    add_arrival(explorer, target, snapshot, false);
}

void meeting_suspend(Explorer *explorer, unsigned target) {
    Machine *m = &explorer->machine;
    const Segment *segment = &m->program->segments.items[target];
    Snapshot *snapshot = freeze(explorer, &m->state, target);
    explorer->work += m->state.node_count + m->state.cells.count + segment->live.count;
    NodeId lost = audit_unreached(m, segment, explorer->renumbered);
    if (lost) {
        explorer_set_register(explorer, m->program->lost, value_pointer(lost, 0));
        snapshot = freeze(explorer, &m->state, target);
    }
    snapshot->state.bridged_retains = m->state.bridged_retains;
    snapshot->state.bridged_transfers = m->state.bridged_transfers;
    meet(explorer, target, snapshot);
}

/* The earliest segment goes first, so that all paths into a later one can meet there. */
const Segment *meeting_resume(Explorer *explorer) {
    Machine *m = &explorer->machine;
    for (; explorer->earliest < m->program->segments.count; explorer->earliest++) {
        Meeting *meeting = &explorer->meetings[explorer->earliest];
        if (meeting->first_pending == meeting->arrivals.count)
            continue;
        Arrival *arrival = &meeting->arrivals.items[meeting->first_pending++];
        const Segment *segment = &m->program->segments.items[explorer->earliest];
        arrival->is_pending = false;
        m->state.registers[m->program->lost] = UNKNOWN;
        state_thaw(m->arena, m->program, arrival->snapshot, segment, &m->state);
        if (meeting->arrivals.count > 2 * STATES_BEFORE_JOINING && !m->exploration->exact_states &&
            !m->program->is_optimized)
            byrefs_assume_moved(m);
        drop_shelves(explorer, segment->floor / SHELF_LENGTH);
        return segment;
    }
    return NULL;
}

void meeting_close(Explorer *explorer) {
    if (explorer->work >= explorer->budget)
        machine_doubt(&explorer->machine, too_many_paths);
    drop_shelves(explorer, explorer->machine.program->segments.count / SHELF_LENGTH + 1);
}
