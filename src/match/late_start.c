/* FileCheck behaves as an automaton that runs all attempts at once until one succeeds, and then
 * takes for the start the last place at which no attempt was under way. It tells that from the set
 * of states alone. An attempt that has just read the last alternative of a choice is in the state
 * after the choice; if the pattern can reach that state without reading anything, the attempt looks
 * like a fresh one, and where it began is forgotten. So this builds such an automaton (Thompson's),
 * runs it in the same way, and returns that last place. */
#include "match/late_start.h"

enum { MOST_STATES = 20000 };

typedef struct State {
    const ByteSet *set; /* a byte of which leads to `after`; or NULL */
    struct State *after;
    VEC(struct State *) free_moves;
    const Anchor *anchor; /* must hold for those; or NULL */
    bool is_fresh;        /* reached from the start with nothing read */
    size_t seen;          /* in which round */
} State;

typedef VEC(State *) States;

typedef struct {
    Arena *arena;
    size_t state_count, round;
    bool ignore_case;
    Span text;
} Automaton;

static State *new_state(Automaton *automaton) {
    automaton->state_count++;
    return ARENA_NEW(automaton->arena, State);
}

/* Returns `to`. */
static State *add_move(Automaton *automaton, State *from, State *to) {
    vec_push(automaton->arena, &from->free_moves, to);
    return to;
}

static State *add_byte(Automaton *automaton, const ByteSet *set, State *from) {
    State *reader = add_move(automaton, from, new_state(automaton));
    reader->set = set;
    reader->after = new_state(automaton);
    return reader->after;
}

static State *add_anchor(Automaton *automaton, const Anchor *anchor, State *from) {
    State *gate = add_move(automaton, from, new_state(automaton));
    gate->anchor = anchor;
    return add_move(automaton, gate, new_state(automaton));
}

/* For what the automaton cannot follow: the attempt stays under way for good. */
static State *add_anything(Automaton *automaton, State *from) {
    static const ByteSet all = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    State *loop = add_move(automaton, from, new_state(automaton));
    add_move(automaton, add_byte(automaton, &all, loop), loop);
    return add_move(automaton, loop, new_state(automaton));
}

static State *add_node(Automaton *automaton, const Syntax *node, State *from);

static State *add_repeat(Automaton *automaton, const Syntax *node, State *from) {
    for (unsigned i = 0; i < node->least; i++)
        from = add_node(automaton, node->child, from);
    if (node->least == node->most)
        return from;
    State *end = new_state(automaton);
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

/* The end of the last alternative is the end of the choice, if that alternative ends in a byte. */
static State *add_choice(Automaton *automaton, const Syntax *node, State *from) {
    States ends = {0};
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
    State *end = ends_in_byte ? ends.items[--ends.count] : new_state(automaton);
    for (size_t i = 0; i < ends.count; i++)
        add_move(automaton, ends.items[i], end);
    return end;
}

/* Returns the state at the node's end. */
static State *add_node(Automaton *automaton, const Syntax *node, State *from) {
    if (automaton->state_count > MOST_STATES)
        return add_anything(automaton, from);
    switch (node->kind) {
    case SYNTAX_SET: return add_byte(automaton, &node->set, from);
    case SYNTAX_ANCHOR: return add_anchor(automaton, &node->anchor, from);
    case SYNTAX_BACKREFERENCE: return add_anything(automaton, from);
    case SYNTAX_REPEAT: return add_repeat(automaton, node, from);
    case SYNTAX_CHOICE: return add_choice(automaton, node, from);
    case SYNTAX_GROUP:
    case SYNTAX_SEQUENCE: break;
    }
    for (const Syntax *child = node->child; child; child = child->next)
        from = add_node(automaton, child, from);
    return from;
}

static State *add_text(Automaton *automaton, Span text, State *from) {
    for (const char *at = text.start; at < text.end; at++) {
        ByteSet *set = ARENA_NEW(automaton->arena, ByteSet);
        byte_set_add(set, *at);
        if (automaton->ignore_case && byte_is_letter(*at))
            byte_set_add(set, (char)(*at ^ ('a' ^ 'A')));
        from = add_byte(automaton, set, from);
    }
    return from;
}

static State *add_step(Automaton *automaton, const Step *step, State *from) {
    switch (step->kind) {
    case STEP_TEXT: return add_text(automaton, step->text, from);
    case STEP_ENGINE: return add_node(automaton, engine_syntax(step->engine), from);
    case STEP_WALK: return add_node(automaton, step->syntax, from);
    case STEP_ANCHOR: return add_anchor(automaton, &step->anchor, from);
    case STEP_BACKREFERENCE: return add_anything(automaton, from);
    case STEP_OPEN:
    case STEP_CLOSE: return from;
    case STEP_RUN: break;
    }
    Syntax *byte = ARENA_BOX(automaton->arena, Syntax, .kind = SYNTAX_SET, .set = *step->set);
    Syntax run = {.kind = SYNTAX_REPEAT, .least = step->least, .most = step->most, .child = byte};
    return add_node(automaton, &run, from);
}

static void reach(Automaton *automaton, States *states, State *state) {
    if (state->seen != automaton->round)
        vec_push(automaton->arena, states, state);
    state->seen = automaton->round;
}

/* Adds the states that free moves lead to. No anchor holds at NULL. */
static void close_over(Automaton *automaton, States *states, const char *at) {
    for (size_t i = 0; i < states->count; i++) {
        const State *state = states->items[i];
        if (state->anchor && !(at && anchor_holds(automaton->text, *state->anchor, at)))
            continue;
        for (size_t j = 0; j < state->free_moves.count; j++)
            reach(automaton, states, state->free_moves.items[j]);
    }
}

static void mark_fresh_states(Automaton *automaton, State *start) {
    States fresh = {0};
    automaton->round++;
    reach(automaton, &fresh, start);
    close_over(automaton, &fresh, NULL);
    for (size_t i = 0; i < fresh.count; i++)
        fresh.items[i]->is_fresh = true;
}

const char *late_start_find(const StepVec *steps, bool ignore_case, Span text, size_t *work,
                            size_t work_allowed) {
    Automaton automaton = {.arena = arena_create(), .ignore_case = ignore_case, .text = text};
    State *start = new_state(&automaton), *goal = start;
    for (size_t i = 0; i < steps->count; i++)
        goal = add_step(&automaton, &steps->items[i], goal);
    mark_fresh_states(&automaton, start);
    const char *last_idle = text.start;
    States current = {0}, previous = {0};
    for (const char *at = text.start; at <= text.end && *work <= work_allowed; at++) {
        automaton.round++;
        bool is_idle = true;
        for (size_t i = 0; i < previous.count; i++) {
            const State *state = previous.items[i];
            if (state->set && byte_set_has(state->set, at[-1])) {
                reach(&automaton, &current, state->after);
                is_idle &= state->after->is_fresh;
            }
        }
        last_idle = is_idle ? at : last_idle;
        reach(&automaton, &current, start);
        close_over(&automaton, &current, at);
        if (goal->seen == automaton.round)
            break;
        *work += current.count;
        States spare = previous;
        previous = current;
        current = spare;
        current.count = 0;
    }
    arena_destroy(automaton.arena);
    return last_idle;
}
