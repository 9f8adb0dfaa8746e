/* Two runs agree if they have the same events, and no fact of one contradicts the other's. A run in
 * which the unoptimised side does something undefined proves nothing, nor does an event that
 * changes when the same module is given other addresses. */
#include "execute/pairing.h"

#include "execute/start_up.h"
#include "execute/views.h"

enum { CONTEXT_EVENTS = 4 };

void pairing_run(const Pairing *pairing, PairedRun *run, RunMode mode) {
    mode.is_observed = true;
    mode.sequel = run->sequel;
    for (size_t side = 0; side < SIDES; side++)
        run->outcomes[side] = machine_run(run->arena, pairing->programs[side],
                                          pairing->entries[side], run->script, mode);
}

Outcome pairing_run_scattered(const Pairing *pairing, const PairedRun *run, size_t side) {
    if (!pairing->scattered[side]) {
        pairing->scattered[side] = program_scatter(pairing->programs[side]);
        program_learn_callees(pairing->scattered[side], pairing->programs[!side]);
        start_up_like(pairing->scattered[side], pairing->programs[!side]);
    }
    Program *copy = pairing->scattered[side];
    return machine_run(run->arena, copy, program_counterpart(copy, pairing->entries[side]),
                       run->script, (RunMode){.is_observed = true, .sequel = run->sequel});
}

void pairing_differ(Pairing *pairing, size_t side, const char *own, const char *other) {
    Behaviour *behaviour = &pairing->behaviour;
    behaviour->differs = true;
    vec_push(pairing->arena, &behaviour->excerpts[side], arena_strdup(pairing->arena, own));
    vec_push(pairing->arena, &behaviour->excerpts[!side], arena_strdup(pairing->arena, other));
}

static const Fact *find_fact(const VisibleEvent *event, const Fact *like) {
    const Fact *found = NULL;
    for (size_t i = 0; i < event->facts.count; i++)
        if (event->facts.items[i].label == like->label &&
            event->facts.items[i].is_store == like->is_store)
            found = &event->facts.items[i];
    return found;
}

/* Each side is asked about its own facts. What is undefined may be anything. */
static bool is_contradicted(const Fact *fact, const VisibleEvent *other) {
    const Fact *match = find_fact(other, fact);
    if (fact->is_undefined || !match)
        return !fact->is_undefined && fact->is_store && !fact->is_optional;
    return !match->is_undefined && match->value != fact->value &&
           !(fact->is_constant && match->is_own) && !(match->is_constant && fact->is_own);
}

static bool events_agree(const VisibleEvent *a, const VisibleEvent *b) {
    bool agree = a->name == b->name;
    for (size_t i = 0; agree && i < a->facts.count; i++)
        agree = !is_contradicted(find_fact(a, &a->facts.items[i]), b);
    for (size_t i = 0; agree && i < b->facts.count; i++)
        agree = !is_contradicted(find_fact(b, &b->facts.items[i]), a);
    return agree && views_contrast(a, b).kind < CONTRAST_BYTES;
}

static bool is_complete(const Outcome *outcome) {
    return outcome->ending == END_FINISHED;
}

/* The position of the first event that differs, or SIZE_MAX. */
static size_t first_difference(const Outcome *a, const Outcome *b) {
    size_t i = 0;
    for (; i < a->events.count && i < b->events.count; i++)
        if (!events_agree(&a->events.items[i], &b->events.items[i]))
            return i;
    const Outcome *shorter = i < a->events.count ? b : a;
    return a->events.count != b->events.count && is_complete(shorter) ? i : SIZE_MAX;
}

static const char *event_line(Arena *arena, const VisibleEvent *event, const VisibleEvent *other) {
    enum { MAX_AGREEING = 3 };
    Text line = text_new(arena);
    text_append(&line, event->text);
    bool is_alike = other && other->name == event->name;
    size_t shown = 0;
    for (size_t i = 0; i < event->facts.count; i++) {
        const Fact *fact = &event->facts.items[i];
        if (is_alike ? is_contradicted(fact, other) : shown < MAX_AGREEING)
            text_printf(&line, "%s %s %s %s", shown++ ? "," : ":", fact->label_text,
                        fact->is_store ? "has become" : "is", fact->value_text);
    }
    Contrast contrast = is_alike && !shown ? views_contrast(event, other) : (Contrast){0};
    if (contrast.kind >= CONTRAST_BYTES)
        text_printf(&line, ": %s", contrast_text(arena, contrast));
    return line.data;
}

static const char *ending_line(Arena *arena, const Outcome *outcome) {
    return outcome->ending == END_FAULT         ? arena_printf(arena, "stops: %s", outcome->message)
           : outcome->ending == END_OUT_OF_FUEL ? "never ends"
                                                : "does nothing more";
}

bool events_are_equal(const PairedRun *run) {
    return first_difference(&run->outcomes[0], &run->outcomes[1]) == SIZE_MAX &&
           run->outcomes[0].events.count == run->outcomes[1].events.count;
}

static void describe(Pairing *pairing, PairedRun run, size_t position) {
    Behaviour *behaviour = &pairing->behaviour;
    const Outcome *outcomes = run.outcomes;
    pairing_run(pairing, &run, (RunMode){.is_recorded = true});
    behaviour->differs = true;
    behaviour->context = position < CONTEXT_EVENTS ? position : CONTEXT_EVENTS;
    for (size_t side = 0; side < SIDES; side++) {
        const Outcome *own = &outcomes[side], *other = &outcomes[!side];
        for (size_t i = position - behaviour->context; i <= position; i++)
            vec_push(pairing->arena, &behaviour->excerpts[side],
                     i >= own->events.count ? ending_line(pairing->arena, own)
                                            : event_line(pairing->arena, &own->events.items[i],
                                                         i == position && i < other->events.count
                                                             ? &other->events.items[i]
                                                             : NULL));
    }
}

static bool depends_on_addresses(const Pairing *pairing, const PairedRun *run, size_t position) {
    for (size_t side = 0; side < SIDES; side++) {
        Outcome moved = pairing_run_scattered(pairing, run, side);
        if (first_difference(&run->outcomes[side], &moved) <= position ||
            moved.ending != run->outcomes[side].ending)
            return true;
    }
    return false;
}

static void forget_addresses(const Pairing *pairing, const PairedRun *run, size_t side) {
    const Outcome *own = &run->outcomes[side];
    Outcome moved = pairing_run_scattered(pairing, run, side);
    for (size_t i = 0; i < own->events.count && i < moved.events.count &&
                       own->events.items[i].name == moved.events.items[i].name;
         i++) {
        VisibleEvent *event = &own->events.items[i];
        for (size_t j = 0; j < event->facts.count; j++)
            if (is_contradicted(&event->facts.items[j], &moved.events.items[i]))
                event->facts.items[j].is_undefined = event->facts.items[j].is_arbitrary = true;
        views_forget(event, &moved.events.items[i]);
    }
}

static void doubt(Pairing *pairing, const char *reason) {
    if (!pairing->behaviour.reason)
        pairing->behaviour.reason = arena_strdup(pairing->arena, reason);
}

/* A number that depends on addresses must not hide what else differs. But that may depend on them
 * too, and only have come out the same twice. */
static void doubt_beyond_addresses(Pairing *pairing, const PairedRun *run) {
    for (size_t side = 0; side < SIDES; side++)
        forget_addresses(pairing, run, side);
    size_t position = first_difference(&run->outcomes[0], &run->outcomes[1]);
    if (position != SIZE_MAX && !depends_on_addresses(pairing, run, position))
        doubt(pairing, "the sides differ after a number that depends on addresses");
}

static bool lacks_value(const VisibleEvent *event, const VisibleEvent *other) {
    for (size_t i = 0; i < event->facts.count; i++) {
        const Fact *fact = &event->facts.items[i], *match = find_fact(other, fact);
        if (fact->is_undefined && !fact->is_arbitrary && match && !match->is_undefined &&
            !match->is_arbitrary)
            return true;
    }
    return false;
}

/* An optimiser may give any value to what is undefined. The reverse is a lost store, unless the
 * value is one that unoptimised code has left in a local from an earlier round of a loop. */
static void doubt_events(Pairing *pairing, const PairedRun *run, size_t side) {
    const Outcome *own = &run->outcomes[side], *other = &run->outcomes[!side];
    for (size_t i = 0; i < own->events.count && i < other->events.count; i++) {
        const VisibleEvent *event = &own->events.items[i], *twin = &other->events.items[i];
        ContrastKind kind = views_contrast(twin, event).kind;
        if (kind == CONTRAST_MERGED)
            doubt(pairing,
                  "the sides differ in a local that a compiler may have merged with another");
        if (!pairing->programs[!side]->is_optimized &&
            (kind == CONTRAST_UNDEFINED || lacks_value(event, twin)))
            doubt(pairing, "one side hands out an undefined value where the other has one, and "
                           "nothing says whether that is read");
    }
}

/* A pure call that the other side does not make with the same data, or NULL. */
static const VisibleEvent *lone_pure_call(const Outcome *own, const Outcome *other) {
    for (size_t i = 0, next = 0; i < own->pure_calls.count; i++) {
        const VisibleEvent *call = &own->pure_calls.items[i];
        size_t tried = 0, count = other->pure_calls.count;
        while (tried < count && !events_agree(call, &other->pure_calls.items[next % count])) {
            tried++;
            next++;
        }
        if (tried == count)
            return call;
    }
    return NULL;
}

/* Such a call's result does not depend on the data. An optimiser only ever drops calls. */
static void doubt_pure_calls(Pairing *pairing, const PairedRun *run) {
    const VisibleEvent *call = lone_pure_call(&run->outcomes[0], &run->outcomes[1]);
    if (call && lone_pure_call(&run->outcomes[1], &run->outcomes[0]))
        doubt(pairing, arena_printf(run->arena, "the sides give other data to %s, which is pure",
                                    call->text));
}

static bool is_undefined_for(const Pairing *pairing, const Outcome outcomes[SIDES], size_t side) {
    Ending ending = outcomes[side].ending;
    return ending == END_IMPLAUSIBLE || ((ending == END_FAULT || outcomes[side].breaks_promise) &&
                                         pairing->programs[!side]->is_optimized);
}

/* Whether a callee's body, which only one side has seen, could explain a difference there. */
static bool doubts_callee(Pairing *pairing, const Outcome outcomes[SIDES], size_t position) {
    for (const Outcome *outcome = outcomes; outcome < outcomes + SIDES; outcome++) {
        if (!outcome->inlinable || outcome->events_before_inlinable > position)
            continue;
        if (!pairing->behaviour.reason)
            pairing->behaviour.reason = arena_printf(
                pairing->arena,
                "one side calls %s, and only the source could say whether the other has inlined it",
                outcome->inlinable);
        return true;
    }
    return false;
}

bool pairing_may_blame(Pairing *pairing, const PairedRun *run, size_t position) {
    const Outcome *outcomes = run->outcomes;
    return outcomes[0].depends_on_optimizer == outcomes[1].depends_on_optimizer &&
           !outcomes[0].compares_constants && !outcomes[1].compares_constants &&
           !doubts_callee(pairing, outcomes, position);
}

bool pairing_compare_events(Pairing *pairing, const PairedRun *run) {
    const Outcome *outcomes = run->outcomes;
    enum { MUCH_LESS = 50 };
    if (is_undefined_for(pairing, outcomes, 0) || is_undefined_for(pairing, outcomes, 1))
        return false;
    size_t position = first_difference(&outcomes[0], &outcomes[1]);
    for (size_t side = 0; side < SIDES && position == SIZE_MAX; side++) {
        const Outcome *own = &outcomes[side], *other = &outcomes[!side];
        bool is_endless = own->ending == END_OUT_OF_FUEL &&
                          !pairing->programs[!side]->is_optimized &&
                          other->fuel_used < own->fuel_used / MUCH_LESS;
        if (is_complete(other) && (own->ending == END_FAULT || is_endless))
            position = own->events.count;
    }
    if (position != SIZE_MAX && !pairing_may_blame(pairing, run, position))
        return false;
    if (position == SIZE_MAX) {
        for (size_t side = 0; side < SIDES; side++)
            doubt_events(pairing, run, side);
        doubt_pure_calls(pairing, run);
    } else if (depends_on_addresses(pairing, run, position)) {
        doubt_beyond_addresses(pairing, run);
    } else {
        describe(pairing, *run, position);
    }
    return outcomes[0].ending <= END_CUT_SHORT && outcomes[1].ending <= END_CUT_SHORT;
}
