#include "match/walk.h"

#include <stdlib.h>

typedef struct {
    WalkStates list;
    Map members;
} StateSet;

static void add_state(Walk *walk, WalkStates *states, WalkState state) {
    if (!walk->states_left)
        return;
    walk->states_left--;
    if (state.trail.at != state.at)
        state.trail = (Trail){0};
    vec_push(walk->arena, states, state);
}

/* Adds the states to the set, and returns those that were not in it. */
static WalkStates merge(Walk *walk, StateSet *set, WalkStates states) {
    size_t known = set->list.count;
    for (size_t i = 0; i < states.count; i++) {
        const WalkState *state = &states.items[i];
        if (map_get_bytes(&set->members, state, sizeof *state))
            continue;
        map_put_bytes(walk->arena, &set->members, state, sizeof *state, state);
        add_state(walk, &set->list, *state);
    }
    size_t added = set->list.count - known;
    return added ? (WalkStates){set->list.items + known, added, added} : (WalkStates){0};
}

static const Captures *intern(Walk *walk, const Captures *captures) {
    const Captures *known = map_get_bytes(&walk->known_captures, captures, sizeof *captures);
    if (!known) {
        known = arena_copy(walk->arena, captures, sizeof *captures);
        map_put_bytes(walk->arena, &walk->known_captures, known, sizeof *known, known);
    }
    return known;
}

typedef enum { GROUP_START, GROUP_END } GroupEdge;

static WalkStates mark_group(Walk *walk, unsigned group, GroupEdge edge, WalkStates states) {
    if (group > LAST_BACKREFERENCE_GROUP || !(walk->referenced_groups >> group & 1))
        return states;
    WalkStates marked = {0};
    for (size_t i = 0; i < states.count; i++) {
        WalkState state = states.items[i];
        Captures captures = *state.captures;
        Span *span = &captures.groups[group];
        *span = edge == GROUP_START ? (Span){state.at, NULL} : (Span){span->start, state.at};
        state.captures = intern(walk, &captures);
        add_state(walk, &marked, state);
    }
    return marked;
}

static bool pass_leaf(const Walk *walk, const Syntax *leaf, WalkState *state) {
    if (leaf->kind == SYNTAX_ANCHOR)
        return anchor_pass(walk->census, walk->text, leaf->anchor, state->at, &state->trail);
    if (leaf->kind == SYNTAX_SET) {
        if (state->at == walk->text.end)
            return false;
        return byte_set_has(&leaf->set, *state->at++);
    }
    state->at =
        span_after_copy((Span){state->at, walk->text.end}, state->captures->groups[leaf->group]);
    return state->at;
}

static WalkStates follow(Walk *walk, const Syntax *node, WalkStates states);

static WalkStates follow_leaf(Walk *walk, const Syntax *leaf, WalkStates states) {
    WalkStates passed = {0};
    for (size_t i = 0; i < states.count; i++) {
        WalkState state = states.items[i];
        if (pass_leaf(walk, leaf, &state))
            add_state(walk, &passed, state);
    }
    return passed;
}

static WalkStates follow_repeat(Walk *walk, const Syntax *repeat, WalkStates states) {
    for (unsigned round = 0; round < repeat->least && states.count; round++)
        states = follow(walk, repeat->child, states);
    StateSet ends = {0};
    states = merge(walk, &ends, states);
    for (unsigned round = repeat->least; round < repeat->most && states.count; round++)
        states = merge(walk, &ends, follow(walk, repeat->child, states));
    return ends.list;
}

static WalkStates follow(Walk *walk, const Syntax *node, WalkStates states) {
    if (!states.count || !walk->states_left)
        return (WalkStates){0};
    walk->states_left--;
    unsigned group = walk->group_offset + node->group;
    StateSet ends = {0};
    switch (node->kind) {
    case SYNTAX_SET:
    case SYNTAX_ANCHOR:
    case SYNTAX_BACKREFERENCE: return follow_leaf(walk, node, states);
    case SYNTAX_REPEAT: return follow_repeat(walk, node, states);
    case SYNTAX_GROUP:
        states = follow(walk, node->child, mark_group(walk, group, GROUP_START, states));
        return mark_group(walk, group, GROUP_END, states);
    case SYNTAX_SEQUENCE:
        for (const Syntax *child = node->child; child; child = child->next)
            states = follow(walk, child, states);
        return states;
    case SYNTAX_CHOICE:
        for (const Syntax *child = node->child; child; child = child->next)
            merge(walk, &ends, follow(walk, child, states));
        break;
    }
    return ends.list;
}

static int longest_first(const void *left, const void *right) {
    const WalkState *a = left, *b = right;
    return (a->at < b->at) - (a->at > b->at);
}

WalkStates walk_ends(Walk *walk, const Syntax *syntax, WalkState start) {
    WalkStates states = {0};
    start.captures = intern(walk, start.captures);
    add_state(walk, &states, start);
    states = follow(walk, syntax, states);
    if (states.count)
        qsort(states.items, states.count, sizeof start, longest_first);
    return states;
}
