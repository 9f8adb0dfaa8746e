/* A state is frozen as a copying collector would copy it. The live registers are the roots, and the
 * nodes are renumbered in the order in which they are reached. Two states that differ only in dead
 * values or in the numbers of their nodes therefore give equal snapshots. The nodes that are not
 * reached are the objects that the path has lost, and the caller audits them. */
#include "verify/explore/snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const State *from;
    NodeId *renumbered; /* old id -> new */
    NodeId *order;      /* new id -> old */
    NodeId count, scanned;
} Collector;

static NodeId keep_node(Collector *collector, NodeId id) {
    if (!node_is_in_state(id))
        return id;
    if (!collector->renumbered[id]) {
        collector->renumbered[id] = collector->count;
        collector->order[collector->count++] = id;
    }
    return collector->renumbered[id];
}

static Value keep_value(Collector *collector, Value value) {
    value = state_resolve(collector->from, value);
    value.node = keep_node(collector, value.node);
    if (value.kind == VALUE_TEST)
        value.number = keep_node(collector, value.number);
    return value;
}

static bool is_kept(const Collector *collector, NodeId id) {
    return !node_is_in_state(id) || collector->renumbered[id];
}

static void keep_contents(Collector *collector) {
    const State *from = collector->from;
    for (; collector->scanned < collector->count; collector->scanned++) {
        NodeId id = collector->order[collector->scanned];
        for (int i = 0; i < MAX_DEPENDENCES; i++)
            keep_value(collector, state_dependence(from, &from->nodes[id], i));
        if (!state_is_outside(from, id))
            for (size_t i = state_find_cell(from, id, INT64_MIN);
                 i < from->cells.count && from->cells.items[i].base == id; i++)
                keep_value(collector, from->cells.items[i].value);
    }
}

/* Outside memory will be read afresh, so a cell there matters only as what a store would replace.
 */
static bool cell_matters(const Collector *collector, const Cell *cell) {
    if (!is_kept(collector, cell->base))
        return false;
    if (!state_is_outside(collector->from, cell->base))
        return true;
    Value value = state_resolve(collector->from, cell->value);
    const Node *node = state_node(collector->from, value);
    return node && node->kind == NODE_OBJECT && (is_kept(collector, value.node) || node->count < 0);
}

static int compare_cells(const void *left, const void *right) {
    const Cell *a = left, *b = right;
    if (a->base != b->base)
        return a->base < b->base ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void freeze_nodes(Arena *arena, Collector *collector, State *to) {
    to->node_count = collector->count;
    to->nodes = ARENA_ARRAY(arena, Node, to->node_count);
    for (NodeId id = 1; id < to->node_count; id++) {
        Node *node = &to->nodes[id];
        *node = collector->from->nodes[collector->order[id]];
        for (int i = 0; i < MAX_DEPENDENCES; i++) {
            NodeId needed = state_dependence(collector->from, node, i).node;
            node->dependences[i] = node_is_in_state(needed) ? collector->renumbered[needed] : 0;
        }
        Value guard = state_resolve(collector->from, node->guard);
        if (guard.kind == VALUE_NUMBER)
            node->flags &= ~NODE_GARBAGE;
        bool is_testable = guard.kind == VALUE_TEST && is_kept(collector, guard.node);
        node->guard = is_testable ? keep_value(collector, guard) : UNKNOWN;
    }
}

static void freeze_cells(Arena *arena, Collector *collector, State *to) {
    const State *from = collector->from;
    to->cells.items = ARENA_ARRAY(arena, Cell, from->cells.count);
    for (size_t i = 0; i < from->cells.count; i++) {
        Cell cell = from->cells.items[i];
        if (cell_matters(collector, &cell)) {
            cell.epoch = 0;
            cell.base = keep_node(collector, cell.base);
            cell.value = keep_value(collector, cell.value);
            to->cells.items[to->cells.count++] = cell;
        } else if (cell.is_holding) {
            Value value = state_resolve(from, cell.value);
            if (state_node(from, value) && is_kept(collector, value.node))
                to->nodes[collector->renumbered[value.node]].flags |= NODE_KEPT;
        }
    }
    qsort(to->cells.items, to->cells.count, sizeof(Cell), compare_cells);
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    return (hash ^ word) * UINT64_C(0x100000001b3) + (hash >> 29);
}

static uint64_t mix_value(uint64_t hash, Value value) {
    return mix(mix(hash, value.kind | value.is_negated << 4 | (uint64_t)value.node << 8),
               value.number);
}

static uint64_t hash_state(const State *state, size_t register_count) {
    uint64_t hash = mix(state->node_count, state->cells.count);
    for (size_t i = 0; i < register_count; i++)
        hash = mix_value(hash, state->registers[i]);
    for (NodeId id = 1; id < state->node_count; id++)
        hash = mix(mix(hash, state->nodes[id].count),
                   state->nodes[id].flags << 2 | state->nodes[id].nullness);
    for (size_t i = 0; i < state->cells.count; i++)
        hash = mix_value(mix(hash, state->cells.items[i].offset), state->cells.items[i].value);
    return hash;
}

Snapshot *state_freeze(Arena *arena, const Program *program, const State *state,
                       const Segment *segment, NodeId *renumbered) {
    memset(renumbered, 0, state->node_count * sizeof *renumbered);
    Collector collector = {state, renumbered, ARENA_ARRAY(arena, NodeId, state->node_count), 1, 1};
    Snapshot *snapshot =
        ARENA_BOX(arena, Snapshot, .state = *state, .register_count = segment->live.count);
    State *to = &snapshot->state;
    memset(&to->cells, 0, sizeof to->cells);
    to->passes = arena_copy(arena, state->passes, program->loop_count + 1);
    to->registers = ARENA_ARRAY(arena, Value, segment->live.count);

    for (NodeId id = 1; id <= state->pinned_count; id++)
        keep_node(&collector, id);
    for (size_t i = 0; i < segment->live.count; i++)
        to->registers[i] = keep_value(&collector, state->registers[segment->live.items[i]]);
    keep_contents(&collector);
    for (NodeId before = 0; before != collector.count;) {
        before = collector.count;
        for (size_t i = 0; i < state->cells.count; i++)
            if (state_is_outside(state, state->cells.items[i].base) &&
                cell_matters(&collector, &state->cells.items[i]))
                keep_value(&collector, state->cells.items[i].value);
    }
    freeze_nodes(arena, &collector, to);
    freeze_cells(arena, &collector, to);
    snapshot->hash = hash_state(to, segment->live.count);
    return snapshot;
}

void state_thaw(Arena *arena, const Program *program, const Snapshot *snapshot,
                const Segment *segment, State *state) {
    const State *from = &snapshot->state;
    State room = *state;
    *state = *from;
    state->epoch = state->call_epoch = 1;
    state->registers = room.registers;
    for (size_t i = 0; i < segment->live.count; i++)
        state->registers[segment->live.items[i]] = from->registers[i];
    state->nodes = memcpy(room.nodes, from->nodes, from->node_count * sizeof(Node));
    state->passes = memcpy(room.passes, from->passes, program->loop_count + 1);
    state->cells = room.cells;
    state->cells.count = 0;
    for (size_t i = 0; i < from->cells.count; i++)
        vec_push(arena, &state->cells, from->cells.items[i]);
}

static bool nodes_equal(const Node *a, const Node *b) {
    return a->kind == b->kind && a->nullness == b->nullness && a->pool == b->pool &&
           a->maybe_given == b->maybe_given && a->flags == b->flags && a->count == b->count &&
           a->excused == b->excused && a->size == b->size && a->due_at == b->due_at &&
           a->stand_in == b->stand_in && value_equal(a->guard, b->guard) &&
           !memcmp(a->dependences, b->dependences, sizeof a->dependences) && !a->life == !b->life &&
           a->site == b->site && a->type == b->type && a->slots == b->slots &&
           excuses_equal(a->excuses, b->excuses);
}

static bool cells_equal(const Cell *a, const Cell *b) {
    return a->base == b->base && a->offset == b->offset && a->size == b->size &&
           a->is_holding == b->is_holding && value_equal(a->value, b->value);
}

bool snapshot_equal(const Snapshot *a, const Snapshot *b) {
    const State *left = &a->state, *right = &b->state;
    bool equal = a->hash == b->hash && left->node_count == right->node_count &&
                 left->cells.count == right->cells.count &&
                 left->has_nil_self == right->has_nil_self &&
                 left->bridged_retains == right->bridged_retains &&
                 left->bridged_transfers == right->bridged_transfers;
    for (size_t i = 0; equal && i < a->register_count; i++)
        equal = value_equal(left->registers[i], right->registers[i]);
    for (NodeId id = 1; equal && id < left->node_count; id++)
        equal = nodes_equal(&left->nodes[id], &right->nodes[id]);
    for (size_t i = 0; equal && i < left->cells.count; i++)
        equal = cells_equal(&left->cells.items[i], &right->cells.items[i]);
    return equal;
}
