/* FileCheck behaves as an automaton that runs all attempts at once until one succeeds, and then
 * takes for the start the last place at which no attempt was under way. It tells that from the set
 * of states alone. An attempt that has just read the last alternative of a choice is in the state
 * after the choice; if the pattern can reach that state without reading anything, the attempt looks
 * like a fresh one, and where it began is forgotten. So this builds such an automaton (Thompson's),
 * runs it in the same way, and returns that last place. */
#include "match/late_start.h"

static void append_text(Automaton *automaton, Span text, bool ignore_case) {
    for (const char *at = text.start; at < text.end; at++) {
        Syntax *byte = ARENA_BOX(automaton->arena, Syntax, .kind = SYNTAX_SET);
        byte_set_add(&byte->set, *at);
        if (ignore_case && byte_is_letter(*at))
            byte_set_add(&byte->set, (char)(*at ^ ('a' ^ 'A')));
        automaton_append(automaton, byte);
    }
}

static void append_step(Automaton *automaton, const RegexStep *step, bool ignore_case) {
    Syntax *node = ARENA_NEW(automaton->arena, Syntax);
    switch (step->kind) {
    case STEP_OPEN:
    case STEP_CLOSE: return;
    case STEP_TEXT: append_text(automaton, step->text, ignore_case); return;
    case STEP_AUTOMATON: *node = *step->compound->syntax; break;
    case STEP_ANCHOR: *node = (Syntax){.kind = SYNTAX_ANCHOR, .anchor = step->anchor}; break;
    case STEP_BACKREFERENCE: node->kind = SYNTAX_BACKREFERENCE; break;
    case STEP_RUN:
        *node = (Syntax){.kind = SYNTAX_REPEAT, .least = step->least, .most = step->most};
        node->child = ARENA_BOX(automaton->arena, Syntax, .kind = SYNTAX_SET, .set = *step->set);
        break;
    }
    automaton_append(automaton, node);
}

/* Adds the states that `start` leads to with nothing read, and the bytes that they can take. */
static void add_closure(Arena *arena, const NfaState *start, bool passes_anchors, Map *states,
                        ByteSet *bytes) {
    VEC(const NfaState *) pending = {0};
    vec_push(arena, &pending, start);
    while (pending.count) {
        const NfaState *state = pending.items[--pending.count];
        if (map_get_pointer(states, state))
            continue;
        map_put_pointer(arena, states, state, state);
        if (state->test && state->test->kind == SYNTAX_SET)
            byte_set_merge(bytes, &state->test->set);
        else if (!state->test || state->test->kind == SYNTAX_GROUP || passes_anchors)
            for (size_t i = 0; i < state->moves.count; i++)
                vec_push(arena, &pending, state->moves.items[i]);
    }
}

const char *late_start_find(const RegexStepVec *steps, bool ignore_case, Span text, size_t *work,
                            size_t work_allowed) {
    Arena *arena = arena_create();
    Simulator simulator = {.automaton = {.arena = arena, .widens_backreferences = true}};
    for (size_t i = 0; i < steps->count; i++)
        append_step(&simulator.automaton, &steps->items[i], ignore_case);
    Map fresh = {0}, opening = {0};
    ByteSet first_bytes = {0};
    add_closure(arena, simulator.automaton.start, false, &fresh, &first_bytes);
    add_closure(arena, simulator.automaton.start, true, &opening, &first_bytes);
    bool can_be_empty = map_get_pointer(&opening, simulator.automaton.goal);
    Simulation simulation = {&simulator, text, &(AnchorBudget){0}, .work = work,
                             .work_allowed = work_allowed};
    const char *last_idle = text.start;
    for (const char *at = text.start; *work <= work_allowed; at++) {
        while (!can_be_empty && !simulator.pending.count && at < text.end &&
               !byte_set_has(&first_bytes, *at))
            at++;
        size_t idle = 0;
        while (idle < simulator.pending.count &&
               map_get_pointer(&fresh, simulator.pending.items[idle].state))
            idle++;
        last_idle = idle == simulator.pending.count ? at : last_idle;
        const ThreadSet *set = simulation_start(&simulation, at, (PassedAnchors){0}, NULL);
        if (set->has_goal || at == text.end)
            break;
        simulation_read(&simulation, set, at);
    }
    arena_destroy(arena);
    return last_idle;
}
