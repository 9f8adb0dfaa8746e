#include "verify/model/state.h"

const Type *node_type_at(const Node *node, int64_t offset) {
    if (node->interface)
        return ivar_scalar_at(node->interface, offset);
    return node->type ? scalar_at(node->type, offset) : NULL;
}

static NodeId representative(const State *state, NodeId id) {
    while (node_is_in_state(id) && state->nodes[id].same_as)
        id = state->nodes[id].same_as;
    return id;
}

static bool guard_fails(const State *state, const Node *node) {
    return node->guard.kind && value_is_nil(state_resolve(state, node->guard));
}

static Nullness nullness_of(const State *state, NodeId id) {
    if (!node_is_in_state(id))
        return id ? NOT_NIL : IS_NIL;
    return guard_fails(state, &state->nodes[id]) ? IS_NIL : state->nodes[id].nullness;
}

static Value resolve_test(const State *state, Value test) {
    test.node = representative(state, test.node);
    test.number = representative(state, test.number);
    if (nullness_of(state, test.node) == IS_NIL) {
        test.node = test.number;
        test.number = 0;
    }
    if (nullness_of(state, test.number) == IS_NIL)
        test.number = 0;
    Nullness nullness = nullness_of(state, test.node);
    if (test.node == test.number || (!test.number && nullness == IS_NIL))
        return value_number(!test.is_negated);
    if (!test.number && nullness == NOT_NIL)
        return value_number(test.is_negated);
    return test;
}

Value state_resolve(const State *state, Value value) {
    if (value.kind == VALUE_TEST)
        return resolve_test(state, value);
    if (value.kind != VALUE_POINTER || !node_is_in_state(value.node))
        return value;
    value.node = representative(state, value.node);
    if (nullness_of(state, value.node) != IS_NIL)
        return value;
    const Node *node = &state->nodes[value.node];
    return node->flags & NODE_GARBAGE && guard_fails(state, node) ? UNINITIALIZED
                                                                  : value_number(value.number);
}

Node *state_node(const State *state, Value value) {
    return value.kind == VALUE_POINTER && node_is_in_state(value.node) ? &state->nodes[value.node]
                                                                       : NULL;
}

bool state_node_is_gone(const State *state, NodeId id) {
    return state->nodes[id].same_as || nullness_of(state, id) == IS_NIL;
}

Value state_dependence(const State *state, const Node *node, int index) {
    return node && node->dependences[index]
               ? state_resolve(state, value_pointer(node->dependences[index], 0))
               : NIL;
}

void state_update_life(const State *state, Node *node) {
    if (node->life && node->passed != state->kill_points)
        node->life = life_add(
            state->lives,
            (Life){LIFE_SPAN, .is_pooled = node->flags & NODE_POOLED,
                   .is_unsure = node->flags & (NODE_UNSURE | NODE_OBSCURED),
                   .is_approximate = state->is_approximate,
                   .count = node->count - (node->flags & NODE_IN_ESCAPED && node->count > 0),
                   .previous = node->life, .history = node->history,
                   .span = {state->kill_points, node->passed}});
    node->passed = state->kill_points;
}

/* An object that is equal to one which is held has not died. */
static void unify_lives(const State *state, Node *to, Node *from) {
    state_update_life(state, to);
    state_update_life(state, from);
    bool is_held = to->count > 0 || from->count > 0;
    to->life = to->life && from->life
                   ? life_add(state->lives,
                              (Life){LIFE_ALIAS, .where = to->history->where,
                                     .history = to->history, .previous = is_held ? NULL : to->life,
                                     .other = is_held ? NULL : from->life})
                   : NULL;
}

static void unify(State *state, NodeId kept, NodeId merged) {
    Node *from = &state->nodes[merged];
    from->same_as = kept;
    if (!node_is_in_state(kept))
        return;
    Node *to = &state->nodes[kept];
    unify_lives(state, to, from);
    to->count += from->count;
    to->excused += from->excused;
    to->maybe_given += from->maybe_given;
    to->flags |= from->flags;
    to->excuses = excuses_of_both(to->excuses, from->excuses);
    to->pool = to->pool ? to->pool : from->pool;
    to->nullness = to->nullness ? to->nullness : from->nullness;
}

void state_assume(State *state, Value test, bool holds) {
    bool is_equal = holds != test.is_negated;
    NodeId low = test.node < test.number ? test.node : test.number;
    NodeId high = test.node < test.number ? test.number : test.node;
    if (!low && node_is_in_state(high)) {
        state->nodes[high].nullness = is_equal ? IS_NIL : NOT_NIL;
        state->has_nil_self |= is_equal && state->nodes[high].flags & NODE_SELF;
    } else if (is_equal && node_is_in_state(low)) {
        unify(state, node_is_in_state(high) ? low : high, node_is_in_state(high) ? high : low);
    }
}

size_t state_find_cell(const State *state, NodeId base, int64_t offset) {
    size_t low = 0, high = state->cells.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Cell *cell = &state->cells.items[middle];
        if (cell->base < base || (cell->base == base && cell->offset + cell->size <= offset))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool state_is_outside(const State *state, NodeId base) {
    return !node_is_in_state(base) || state->nodes[base].kind < NODE_LOCAL;
}
