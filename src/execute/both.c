/* Two modules under the same scripts. Each script is tried in two ways.
 *
 * First nothing is allowed to die, so that it cannot matter where the releases are, and the visible
 * events must be the same. A run in which the unoptimised side does something undefined proves
 * nothing, nor does an event that changes when the same module is given other addresses.
 *
 * Then objects do die, and neither side may go wrong where the other does not. That is the limit on
 * moving retains and releases. */
#include "execute/execute.h"

#include "execute/search.h"
#include "execute/trial.h"

enum { SIDES = 2, CONTEXT_EVENTS = 4 };

typedef struct {
    Arena *arena;
    Program *programs[SIDES];
    Program *reference;  /* or NULL */
    Program **scattered; /* copies of them, once they are needed */
    Symbol *entries[SIDES];
    Behaviour behaviour;
} Pairing;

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
    return !match->is_undefined && match->value != fact->value;
}

static bool events_agree(const VisibleEvent *a, const VisibleEvent *b) {
    bool agree = a->name == b->name;
    for (size_t i = 0; agree && i < a->facts.count; i++)
        agree = !is_contradicted(find_fact(a, &a->facts.items[i]), b);
    for (size_t i = 0; agree && i < b->facts.count; i++)
        agree = !is_contradicted(find_fact(b, &b->facts.items[i]), a);
    return agree;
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
    for (size_t i = 0, shown = 0; i < event->facts.count; i++) {
        const Fact *fact = &event->facts.items[i];
        if (is_alike ? is_contradicted(fact, other) : shown < MAX_AGREEING)
            text_printf(&line, "%s %s %s %s", shown++ ? "," : ":", fact->label_text,
                        fact->is_store ? "has become" : "is", fact->value_text);
    }
    return line.data;
}

static const char *ending_line(Arena *arena, const Outcome *outcome) {
    return outcome->ending == END_FAULT         ? arena_printf(arena, "stops: %s", outcome->message)
           : outcome->ending == END_OUT_OF_FUEL ? "never ends"
                                                : "does nothing more";
}

static void describe(Pairing *pairing, Arena *scratch, const Script *script, size_t position) {
    Outcome outcomes[SIDES];
    Behaviour *behaviour = &pairing->behaviour;
    for (size_t side = 0; side < SIDES; side++)
        outcomes[side] = machine_run(scratch, pairing->programs[side], pairing->entries[side],
                                     script, (RunMode){.is_observed = true, .is_recorded = true});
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

static bool depends_on_addresses(const Pairing *pairing, Arena *scratch, const Script *script,
                                 const Outcome outcomes[SIDES], size_t position) {
    for (size_t side = 0; side < SIDES; side++) {
        if (!pairing->scattered[side])
            pairing->scattered[side] = program_scatter(pairing->programs[side]);
        Program *copy = pairing->scattered[side];
        Outcome moved =
            machine_run(scratch, copy, program_counterpart(copy, pairing->entries[side]), script,
                        (RunMode){.is_observed = true});
        if (first_difference(&outcomes[side], &moved) <= position ||
            moved.ending != outcomes[side].ending)
            return true;
    }
    return false;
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

/* Returns whether the two runs could be compared. */
static bool compare_events(Pairing *pairing, Arena *scratch, const Script *script,
                           const Outcome outcomes[SIDES]) {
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
    if (position != SIZE_MAX &&
        (outcomes[0].depends_on_optimizer != outcomes[1].depends_on_optimizer ||
         outcomes[0].compares_constants || outcomes[1].compares_constants ||
         doubts_callee(pairing, outcomes, position)))
        return false;
    if (position != SIZE_MAX && !depends_on_addresses(pairing, scratch, script, outcomes, position))
        describe(pairing, scratch, script, position);
    return outcomes[0].ending <= END_CUT_SHORT && outcomes[1].ending <= END_CUT_SHORT;
}

static int change_of(const Outcome *outcome, Key object) {
    for (size_t i = 0; i < outcome->balances.count; i++)
        if (outcome->balances.items[i].key == object)
            return outcome->balances.items[i].change;
    return 0;
}

/* Without a source nothing says what memory owns, so no leak shows that a side keeps what the other
 * takes out of it and releases. An exception, or a block that never dies, may also keep a retain.
 */
static void compare_balances(Pairing *pairing, const Outcome outcomes[SIDES], size_t side) {
    const Outcome *own = &outcomes[side], *other = &outcomes[!side];
    Behaviour *behaviour = &pairing->behaviour;
    for (size_t i = 0; !behaviour->differs && is_complete(other) && i < own->balances.count; i++) {
        Balance balance = own->balances.items[i];
        bool is_let_go = balance.is_from_ended ||
                         (balance.is_from_memory && balance.change < 0 && !own->has_thrown);
        if (!is_let_go || change_of(other, balance.key) <= balance.change)
            continue;
        if (own->has_thrown || other->has_copied_block) {
            behaviour->reason = "one side releases what memory held, and only the source could say "
                                "whether the other must";
            continue;
        }
        behaviour->differs = true;
        vec_push(pairing->arena, &behaviour->excerpts[side], "releases an object that memory held");
        vec_push(pairing->arena, &behaviour->excerpts[!side], "releases it less often");
    }
}

/* Unoptimised code holds some objects that its source does not, such as a captured `self`, and
 * optimised code may be lucky. So the reference must agree, or else only a count will do. */
static bool is_confirmed(const Pairing *pairing, Arena *scratch, const Script *script, size_t side,
                         const Outcome *seen, RunFaultKind kind) {
    Parties parties = {pairing->programs[side], pairing->reference, .excuses_all = true};
    bool is_other_optimized = pairing->programs[!side]->is_optimized;
    if (!is_other_optimized && (kind != RUN_USE_AFTER_RELEASE || !parties.subject->is_optimized))
        return true;
    if (!parties_counterpart(&parties, pairing->entries[side]))
        return !seen->has_thrown && (kind == RUN_LEAK || kind == RUN_OVER_RELEASE);
    return trial_judge(scratch, &parties, pairing->entries[side], script, seen).result ==
           TRIAL_FAULT;
}

static void compare_lifetimes(Pairing *pairing, Arena *scratch, const Script *script, size_t side) {
    /* Whatever goes wrong in the reference itself is the source's own doing. */
    if (pairing->behaviour.differs ||
        (pairing->reference && pairing->reference->module == pairing->programs[side]->module))
        return;
    Parties parties = {pairing->programs[side], pairing->programs[!side], .excuses_all = true};
    Outcome seen =
        machine_run(scratch, parties.subject, pairing->entries[side], script, (RunMode){0});
    Trial trial = trial_judge(scratch, &parties, pairing->entries[side], script, &seen);
    if (trial.result != TRIAL_FAULT ||
        !is_confirmed(pairing, scratch, script, side, &seen, trial.kind))
        return;
    pairing->behaviour.differs = true;
    vec_push(pairing->arena, &pairing->behaviour.excerpts[side],
             arena_strdup(pairing->arena, trial.message));
    vec_push(pairing->arena, &pairing->behaviour.excerpts[!side], "nothing goes wrong");
}

static bool may_compare_lifetimes(const Pairing *pairing, const Outcome outcomes[SIDES]) {
    for (size_t side = 0; side < SIDES; side++)
        if (outcomes[side].ending == END_UNPLAYABLE ||
            (outcomes[side].breaks_promise && pairing->programs[!side]->is_optimized) ||
            (outcomes[side].inlinable && pairing->behaviour.reason))
            return false;
    return true;
}

/* An optimiser infers some, so only what both sides say is the source's. */
static uint64_t nonnull_parameters(const Pairing *pairing) {
    uint64_t common = UINT64_MAX;
    for (size_t side = 0; side < SIDES; side++) {
        const Code *code = symbol_code(pairing->programs[side], pairing->entries[side]);
        uint64_t own = 0;
        for (unsigned i = 0; i < code->parameter_count && i < 64; i++)
            own |= (uint64_t)code->parameters[i].is_nonnull << i;
        common &= own;
    }
    return common;
}

static void compare_function(Pairing *pairing, RunSettings settings) {
    Arena *arena = arena_create();
    Behaviour *behaviour = &pairing->behaviour;
    Search search = search_begin(arena, pairing->programs[0], pairing->entries[0], settings, true);
    pairing->programs[1]->search = pairing->programs[0]->search;
    Passes passes = {0};
    bool could_return = can_return(pairing->programs[0], pairing->entries[0]) ||
                        can_return(pairing->programs[1], pairing->entries[1]);
    for (Script script; !behaviour->differs && search_next(&search, &script);) {
        Arena *scratch = arena_create();
        Outcome outcomes[SIDES];
        script.nonnull_parameters = nonnull_parameters(pairing);
        for (size_t side = 0; side < SIDES; side++) {
            outcomes[side] =
                machine_run(scratch, pairing->programs[side], pairing->entries[side], &script,
                            (RunMode){.is_observed = true, .marks_coverage = true});
            if (outcomes[side].ending == END_UNPLAYABLE && !behaviour->reason)
                behaviour->reason = arena_strdup(pairing->arena, outcomes[side].message);
        }
        outcomes[0].has_new_coverage |= outcomes[1].has_new_coverage;
        search_learn(&search, &script, &outcomes[0]);
        bool is_compared = compare_events(pairing, scratch, &script, outcomes);
        passes_add(&passes, &outcomes[0], could_return, is_compared);
        for (size_t side = 0; may_compare_lifetimes(pairing, outcomes) && side < SIDES; side++)
            compare_lifetimes(pairing, scratch, &script, side);
        for (size_t side = 0; is_compared && side < SIDES; side++)
            compare_balances(pairing, outcomes, side);
        behaviour->run = search.runs;
        arena_destroy(scratch);
    }
    arena_destroy(arena);
    if (behaviour->differs)
        behaviour->reason = NULL;
    else if (!passes_are_conclusive(passes) && !behaviour->reason)
        behaviour->reason = passes.has_early_pass
                                ? "only runs that leave it early come to an end on both sides"
                                : "no run comes to an end on both sides";
}

BehaviourVec execute_both(Arena *arena, LLVMModuleRef first, const ExecuteRequest *request) {
    Arena *scratch = arena_create();
    ExecuteRequest common = *request;
    if (LLVMPointerSize(LLVMGetModuleDataLayout(first)) !=
        LLVMPointerSize(LLVMGetModuleDataLayout(request->module)))
        common.unit = NULL;
    Parties parties = parties_load(scratch, &common);
    Program *programs[SIDES] = {
        program_load(scratch, first, parties.subject->declarations, parties.subject->options),
        parties.subject};
    Program *scattered[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++)
        program_find_inlinable(programs[side], programs[!side]);
    const char *wanted = request->settings.function;
    BehaviourVec behaviours = {0};
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < programs[side]->functions.count; i++) {
            Symbol *function = programs[side]->functions.items[i];
            Symbol *other = program_counterpart(programs[!side], function);
            if (!*function->name || !is_entry(programs[side], function) ||
                (wanted && !string_equal(wanted, function->name)) ||
                (other ? side || !is_entry(programs[!side], other) : !must_be_defined(function)))
                continue;
            Pairing pairing = {arena,
                               {programs[0], programs[1]},
                               parties.reference,
                               scattered,
                               {function, other},
                               {arena_strdup(arena, function->name), .differs = !other}};
            pairing.behaviour.is_missing[!side] = !other;
            if (other)
                compare_function(&pairing, request->settings);
            vec_push(arena, &behaviours, pairing.behaviour);
        }
    arena_destroy(scratch);
    return behaviours;
}
