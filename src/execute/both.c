/* Two modules under the same scripts. Each script is tried in two ways.
 *
 * First nothing is allowed to die, so that it cannot matter where the releases are, and the visible
 * events must be the same. So must the stores to the module's own variables.
 *
 * Then objects do die, and neither side may go wrong where the other does not. That is the limit on
 * moving retains and releases. */
#include "execute/execute.h"

#include "execute/search.h"
#include "execute/start_up.h"
#include "execute/static_stores.h"
#include "execute/trial.h"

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
    for (size_t i = 0;
         !behaviour->differs && other->ending == END_FINISHED && i < own->balances.count; i++) {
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
        pairing_differ(pairing, side, "releases an object that memory held",
                       "releases it less often");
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
    pairing_differ(pairing, side, trial.message, "nothing goes wrong");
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

static bool exposes_block(const VisibleEvent *event, Key label) {
    for (size_t i = 0; i < event->blocks.count; i++)
        if (event->blocks.items[i].label == label)
            return true;
    return false;
}

/* The adversary does not call the blocks that it finds in memory, as one side may show it more
 * memory than the other. So a few runs are made again, up to a call of a block that both show. */
static void compare_exposed_blocks(Pairing *pairing, const PairedRun *run, Arena *arena,
                                   Map *calls) {
    enum { CALLS_OF_EACH = 12 };
    const Outcome *outcomes = run->outcomes;
    for (size_t i = 0; i < outcomes[0].events.count; i++) {
        const VisibleEvent *event = &outcomes[0].events.items[i];
        for (size_t j = 0; !pairing->behaviour.differs && j < event->blocks.count; j++) {
            ExposedBlock block = event->blocks.items[j];
            Key key = key_mix(block.function->key, event->name);
            unsigned *count = map_get_bytes(calls, &key, sizeof key);
            if (!count)
                map_put_bytes(arena, calls, &key, sizeof key, count = ARENA_NEW(arena, unsigned));
            if (*count == CALLS_OF_EACH ||
                !exposes_block(&outcomes[1].events.items[i], block.label))
                continue;
            PairedRun again = {run->arena, run->script,
                               .sequel = {NULL, i + 1, (*count)++, block.label}};
            pairing_run(pairing, &again, (RunMode){0});
            pairing_compare_events(pairing, &again);
        }
    }
}

/* Returns whether the runs could be compared. */
static bool compare_run(Pairing *pairing, StoreComparison *stores, Map *block_calls,
                        PairedRun *run) {
    Behaviour *behaviour = &pairing->behaviour;
    for (size_t side = 0; side < SIDES; side++)
        if (run->outcomes[side].ending == END_UNPLAYABLE && !behaviour->reason)
            behaviour->reason = arena_strdup(pairing->arena, run->outcomes[side].message);
    bool is_compared = pairing_compare_events(pairing, run);
    bool agrees = is_compared && !behaviour->differs && events_are_equal(run);
    if (agrees) {
        static_stores_compare(stores, run);
        compare_exposed_blocks(pairing, run, stores->arena, block_calls);
    }
    for (size_t side = 0; may_compare_lifetimes(pairing, run->outcomes) && side < SIDES; side++)
        compare_lifetimes(pairing, run->arena, run->script, side);
    for (size_t side = 0; agrees && side < SIDES; side++)
        compare_balances(pairing, run->outcomes, side);
    return is_compared;
}

static void compare_function(Pairing *pairing, Statics *statics, RunSettings settings) {
    Arena *arena = arena_create();
    Behaviour *behaviour = &pairing->behaviour;
    Search search = search_begin(arena, pairing->programs[0], pairing->entries[0], settings, true);
    pairing->programs[1]->search = pairing->programs[0]->search;
    StoreComparison stores = {arena, pairing, .statics = statics};
    Map block_calls = {0};
    Passes passes = {0};
    bool could_return = can_return(pairing->programs[0], pairing->entries[0]) ||
                        can_return(pairing->programs[1], pairing->entries[1]);
    for (Script script; !behaviour->differs && search_next(&search, &script);) {
        script.nonnull_parameters = nonnull_parameters(pairing);
        PairedRun run = {arena_create(), .script = &script};
        pairing_run(pairing, &run, (RunMode){.marks_coverage = true});
        run.outcomes[0].has_new_coverage |= run.outcomes[1].has_new_coverage;
        search_learn(&search, &script, &run.outcomes[0]);
        passes_add(&passes, &run.outcomes[0], could_return,
                   compare_run(pairing, &stores, &block_calls, &run));
        behaviour->run = search.runs;
        arena_destroy(run.arena);
    }
    if (!behaviour->reason && !passes_are_conclusive(passes))
        behaviour->reason = passes.has_early_pass
                                ? "only runs that leave it early come to an end on both sides"
                                : "no run comes to an end on both sides";
    if (!behaviour->reason)
        behaviour->reason = static_stores_doubt(&stores);
    if (behaviour->differs)
        behaviour->reason = NULL;
    arena_destroy(arena);
}

typedef struct {
    Pairing blank; /* what the pairings of all functions share */
    Statics statics;
    Map wrong_starts; /* by the first module's function: the lines about a variable that it reads */
    RunSettings settings;
    BehaviourVec behaviours;
} Session;

/* A runtime's metadata need not be the same. */
static bool is_declared_by_source(const Program *program, const Symbol *part) {
    const char *section = LLVMGetSection(part->value);
    return LLVMGetLinkage(part->value) == LLVMInternalLinkage &&
           (program->declarations->unit ? part->variable != NULL
                                        : !(section && *section) && *part->name != '.');
}

static void find_wrong_starts(Session *session) {
    Statics *statics = &session->statics;
    for (size_t i = 0; i < statics->list.count; i++) {
        Static *variable = statics->list.items[i];
        const char **lines = ARENA_ARRAY(statics->arena, const char *, SIDES);
        if (!variable->is_alike ||
            !is_declared_by_source(statics->programs[0], variable->parts[0].items[0]) ||
            !statics_start_apart(statics, 0, variable->parts[0].items[0], lines))
            continue;
        const SymbolVec *readers = statics_readers(statics, variable);
        for (size_t j = 0; j < readers->count; j++)
            map_put_pointer(statics->arena, &session->wrong_starts, readers->items[j],
                            (const void *)lines);
    }
}

static bool is_wanted(const Session *session, const Symbol *function) {
    const char *wanted = session->settings.function;
    return *function->name && (!wanted || string_equal(wanted, function->name));
}

static Pairing pairing_for(const Session *session, const Symbol *function) {
    Pairing pairing = session->blank;
    pairing.behaviour.name = arena_strdup(pairing.arena, function->name);
    return pairing;
}

static void add_function(Session *session, size_t side, Symbol *function) {
    Program *const *programs = session->blank.programs;
    Symbol *other = program_counterpart(programs[!side], function);
    bool both_start_up = function->starts_up && other && other->starts_up;
    bool is_callable_in_both =
        is_entry(programs[side], function) && (!other || is_entry(programs[!side], other));
    if (!is_wanted(session, function) || !(both_start_up || is_callable_in_both) ||
        (other ? side : !must_be_defined(function)))
        return;
    Pairing pairing = pairing_for(session, function);
    pairing.entries[0] = function;
    pairing.entries[1] = other;
    pairing.behaviour.differs = pairing.behaviour.is_missing[!side] = !other;
    if (other)
        compare_function(&pairing, &session->statics, session->settings);
    const char **lines = (const char **)map_get_pointer(&session->wrong_starts, function);
    if (lines && !pairing.behaviour.differs) {
        pairing_differ(&pairing, 0, lines[0], lines[1]);
        pairing.behaviour.reason = NULL;
    }
    vec_push(pairing.arena, &session->behaviours, pairing.behaviour);
}

/* What the other side has folded into the variables' readers is compared by their runs. */
static void add_lone_initializer(Session *session, size_t side, const LoneInitializer *lone) {
    Pairing pairing = pairing_for(session, lone->function);
    Behaviour *behaviour = &pairing.behaviour;
    const char *lines[SIDES];
    behaviour->differs = behaviour->is_missing[!side] = lone->makes_calls;
    if (!lone->is_evaluated && !lone->makes_calls)
        behaviour->reason =
            "only one side runs it at start-up, and its results cannot be worked out";
    for (size_t i = 0; lone->is_evaluated && !behaviour->differs && i < lone->changes.count; i++) {
        Symbol *part = lone->changes.items[i].part;
        if ((!i || part != lone->changes.items[i - 1].part) &&
            statics_start_apart(&session->statics, side, part, lines))
            pairing_differ(&pairing, 0, lines[0], lines[1]);
    }
    if (is_wanted(session, lone->function) && (behaviour->differs || behaviour->reason))
        vec_push(pairing.arena, &session->behaviours, *behaviour);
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
    Session session = {
        {arena, {programs[0], programs[1]}, parties.reference, .scattered = scattered},
        statics_pair(scratch, programs),
        .settings = request->settings};
    LoneInitializerVec lone[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        program_learn_callees(programs[side], programs[!side]);
        lone[side] = start_up_like(programs[side], programs[!side]);
    }
    find_wrong_starts(&session);
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < programs[side]->functions.count; i++)
            add_function(&session, side, programs[side]->functions.items[i]);
        for (size_t i = 0; i < lone[side].count; i++)
            add_lone_initializer(&session, side, &lone[side].items[i]);
    }
    arena_destroy(scratch);
    return session.behaviours;
}
