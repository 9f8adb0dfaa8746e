/* Each function here takes the state at which a node starts, adds the node's states after it, and
 * returns the state at the node's end. No move leads back to a state that was given, so
 * alternatives can share their start, and a loop makes a state of its own to come back to. */
#include "match/automaton.h"

static NfaState *new_state(Automaton *automaton) {
    automaton->state_count++;
    return ARENA_NEW(automaton->arena, NfaState);
}

/* Returns `to`. */
static NfaState *add_move(Automaton *automaton, NfaState *from, NfaState *to) {
    vec_push(automaton->arena, &from->moves, to);
    to->way_count++;
    return to;
}

static NfaState *add_test(Automaton *automaton, const Syntax *test, bool closes_group,
                          NfaState *from) {
    NfaState *state = add_move(automaton, from, new_state(automaton));
    state->test = test;
    state->closes_group = closes_group;
    return add_move(automaton, state, new_state(automaton));
}

static NfaState *add_anything(Automaton *automaton, NfaState *from) {
    static const Syntax any_byte = {.kind = SYNTAX_SET,
                                    .set = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}}};
    NfaState *loop = add_move(automaton, from, new_state(automaton));
    add_move(automaton, add_test(automaton, &any_byte, false, loop), loop);
    return add_move(automaton, loop, new_state(automaton));
}

static NfaState *add_node(Automaton *automaton, const Syntax *node, NfaState *from);

static NfaState *add_repeat(Automaton *automaton, const Syntax *node, NfaState *from) {
    for (unsigned i = 0; i < node->least; i++)
        from = add_node(automaton, node->child, from);
    if (node->least == node->most)
        return from;
    NfaState *end = new_state(automaton);
    if (node->most == UNBOUNDED) {
        from = add_move(automaton, from, new_state(automaton));
        add_move(automaton, add_node(automaton, node->child, from), from);
    }
    for (unsigned i = node->least; node->most != UNBOUNDED && i < node->most; i++) {
        add_move(automaton, from, end);
        from = add_node(automaton, node->child, from);
    }
    return add_move(automaton, from, end);
}

/* The end of the last alternative is the end of the choice, if that alternative ends in a byte.
 * That saves a state, and late_start.c depends on it. */
static NfaState *add_choice(Automaton *automaton, const Syntax *node, NfaState *from) {
    VEC(NfaState *) ends = {0};
    const Syntax *last = NULL;
    for (const Syntax *child = node->child; child; child = child->next) {
        vec_push(automaton->arena, &ends, add_node(automaton, child, from));
        last = child->child;
    }
    while (last && last->next)
        last = last->next;
    if (last && last->kind == SYNTAX_REPEAT && last->least && last->least == last->most)
        last = last->child;
    bool ends_in_byte = last && last->kind == SYNTAX_SET;
    NfaState *end = ends_in_byte ? ends.items[--ends.count] : new_state(automaton);
    for (size_t i = 0; i < ends.count; i++)
        add_move(automaton, ends.items[i], end);
    return end;
}

static NfaState *add_node(Automaton *automaton, const Syntax *node, NfaState *from) {
    if (automaton->state_count > AUTOMATON_MOST_STATES ||
        (node->kind == SYNTAX_BACKREFERENCE && automaton->widens_backreferences))
        return add_anything(automaton, from);
    switch (node->kind) {
    case SYNTAX_SET:
    case SYNTAX_ANCHOR:
    case SYNTAX_BACKREFERENCE: return add_test(automaton, node, false, from);
    case SYNTAX_REPEAT: return add_repeat(automaton, node, from);
    case SYNTAX_CHOICE: return add_choice(automaton, node, from);
    case SYNTAX_GROUP:
        from = add_node(automaton, node->child, add_test(automaton, node, false, from));
        return add_test(automaton, node, true, from);
    case SYNTAX_SEQUENCE: break;
    }
    for (const Syntax *child = node->child; child; child = child->next)
        from = add_node(automaton, child, from);
    return from;
}

bool automaton_append(Automaton *automaton, const Syntax *node) {
    if (!automaton->start)
        automaton->start = automaton->goal = new_state(automaton);
    automaton->goal = add_node(automaton, node, automaton->goal);
    return automaton->state_count <= AUTOMATON_MOST_STATES;
}
