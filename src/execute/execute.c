/* Each function that the adversary can call is searched for a failing run. A block, a helper or an
 * optimised local function is judged by the runs that pass through it. A block that none does is
 * then called by itself, with captures that are made up. So is a C++ function that is only there
 * for its callers, as an instantiation is, since only they can give it objects that make sense. */
#include "execute/execute.h"

#include "execute/search.h"
#include "execute/story.h"

typedef struct {
    RunVerdict verdict;
    Passes passes; /* of the runs that entered it */
    const char *void_reason;
} Standing;

typedef struct {
    Arena *arena, *scratch;
    const ExecuteRequest *request;
    Parties parties;
    Map standings; /* by Symbol */
} Session;

const char *run_fault_name(RunFaultKind kind) {
    static const char *const names[RUN_FAULT_KIND_COUNT] = {
        [RUN_LEAK] = "leak",
        [RUN_OVER_RELEASE] = "over-release",
        [RUN_USE_AFTER_RELEASE] = "use-after-release",
        [RUN_EARLY_RELEASE] = "early-release",
        [RUN_UNINITIALIZED] = "uninitialised",
        [RUN_WEAK_UNREGISTERED] = "weak-unregistered",
        [RUN_WEAK_REGISTERED_TWICE] = "weak-registered-twice",
        [RUN_WEAK_NOT_DESTROYED] = "weak-not-destroyed",
        [RUN_USE_AFTER_DISPOSE] = "use-after-dispose",
        [RUN_STALE_BYREF] = "stale-byref",
        [RUN_UNBALANCED_POOL] = "unbalanced-pool",
        [RUN_FUNCLET_MISSING] = "funclet-missing",
        [RUN_FUNCLET_STALE] = "funclet-stale",
        [RUN_BAD_ACCESS] = "bad-access",
        [RUN_ENDLESS] = "endless",
    };
    return names[kind];
}

const char *survival_name(Survival survival) {
    static const char *const names[] = {"survived", "faulty", "undecided"};
    return names[survival];
}

Status survival_status(Survival survival) {
    static const Status statuses[] = {STATUS_OK, STATUS_FINDING, STATUS_UNDECIDED};
    return statuses[survival];
}

static Standing *standing_of(Session *session, const Symbol *function) {
    Standing *standing = map_get_pointer(&session->standings, function);
    if (!standing)
        map_put_pointer(session->scratch, &session->standings, function,
                        standing = ARENA_NEW(session->scratch, Standing));
    return standing;
}

/* A story is easier to follow if the adversary does no more than it must. The trial becomes the new
 * script's. */
static Script mildest(Arena *arena, const Session *session, Symbol *entry, Script script,
                      Trial *trial) {
    Script milder = script;
    for (size_t way = 0; script_soften(arena, &milder, way); way++, milder = script) {
        Outcome outcome =
            machine_run(arena, session->parties.subject, entry, &milder, (RunMode){0});
        Trial again = trial_judge(arena, &session->parties, entry, &milder, &outcome);
        if (again.result == TRIAL_FAULT && again.kind == trial->kind) {
            script = milder;
            *trial = again;
        }
    }
    return script;
}

static void tell(Session *session, Symbol *entry, const Script *script, Trial trial, unsigned run) {
    const Symbol *culprit = NULL;
    RunFault *fault = story_tell(session->arena, session->request, session->parties.subject, entry,
                                 script, trial, &culprit);
    fault->run = run;
    if (trial.result == TRIAL_HAZARD) {
        standing_of(session, entry)->verdict.hazard = fault;
        return;
    }
    standing_of(session, entry)->verdict.fault = fault;
    /* A helper that meets a dead object has most likely been handed one. */
    if (culprit && !is_entry(session->parties.subject, culprit) &&
        (culprit->role != ROLE_HELPER || trial.kind == RUN_LEAK) &&
        !standing_of(session, culprit)->verdict.fault)
        standing_of(session, culprit)->verdict.fault = fault;
}

static void note_run(Session *session, Symbol *entry, const Outcome *outcome, Trial trial) {
    const Parties *parties = &session->parties;
    /* An optimiser drops a return that only a crash leads to. */
    bool could_return = can_return(parties->subject, entry) ||
                        can_return(parties->reference, parties_counterpart(parties, entry));
    for (size_t i = 0; i <= outcome->entered.count; i++) {
        const Symbol *function = i ? outcome->entered.items[i - 1]->symbol : entry;
        if (i && (function == entry || is_entry(session->parties.subject, function)))
            continue;
        Standing *standing = standing_of(session, function);
        standing->verdict.runs++;
        passes_add(&standing->passes, outcome, could_return, trial.result == TRIAL_SURVIVED);
        bool is_there = !i || (outcome->code && outcome->code->symbol == function);
        if (trial.result == TRIAL_UNDECIDED && is_there && !standing->verdict.reason)
            standing->verdict.reason = arena_strdup(session->arena, trial.message);
        if (trial.result != TRIAL_SURVIVED && !standing->void_reason)
            standing->void_reason =
                trial.result == TRIAL_VOID     ? trial.message
                : trial.result == TRIAL_HAZARD ? "its source goes wrong in every run"
                : trial.result == TRIAL_FAULT  ? "the only run that reaches it fails elsewhere"
                                               : "the runs that reach it are undecided";
    }
}

static void count_coverage(Session *session, Symbol *function, unsigned search) {
    const Code *code = symbol_code(session->parties.subject, function);
    RunVerdict *verdict = &standing_of(session, function)->verdict;
    for (const CodeBlock *block = code->blocks; block < code->blocks + code->block_count; block++) {
        verdict->instructions += block->step_count;
        if (search ? block->covered_by == search : block->covered_by != 0)
            verdict->covered_instructions += block->step_count;
    }
}

static void search_function(Session *session, Symbol *entry) {
    Program *program = session->parties.subject;
    const RunVerdict *verdict = &standing_of(session, entry)->verdict;
    Arena *arena = arena_create();
    Search search = search_begin(arena, program, entry, session->request->settings,
                                 parties_counterpart(&session->parties, entry) != NULL);
    for (Script script; !verdict->fault && search_next(&search, &script);) {
        Arena *run = arena_create();
        Outcome outcome =
            machine_run(run, program, entry, &script, (RunMode){.marks_coverage = true});
        Trial trial = trial_judge(run, &session->parties, entry, &script, &outcome);
        search_learn(&search, &script, &outcome);
        note_run(session, entry, &outcome, trial);
        bool is_telling_hazard = trial.result == TRIAL_HAZARD && !verdict->hazard &&
                                 trial.kind != RUN_BAD_ACCESS && entry->role != ROLE_BLOCK;
        if (trial.result == TRIAL_FAULT)
            script = mildest(run, session, entry, script, &trial);
        if (trial.result == TRIAL_FAULT || is_telling_hazard)
            tell(session, entry, &script, trial, search.runs);
        arena_destroy(run);
    }
    arena_destroy(arena);
    if (is_entry(program, entry))
        count_coverage(session, entry, program->search);
}

static RunVerdict conclude(Session *session, Symbol *function) {
    Program *program = session->parties.subject;
    if (!is_entry(program, function))
        count_coverage(session, function, 0);
    const Standing *standing = standing_of(session, function);
    RunVerdict verdict = standing->verdict;
    verdict.name = arena_strdup(session->arena, function->name);
    verdict.loc = story_locate(session->arena, program, function);
    if (!verdict.reason && !passes_are_conclusive(standing->passes))
        verdict.reason = standing->passes.has_early_pass
                             ? "only runs that leave it early survive, as by an exception"
                         : standing->void_reason ? standing->void_reason
                                                 : "no run reaches it";
    if (verdict.reason && verdict.reason == standing->void_reason && function->body &&
        function->body->manages_storage)
        verdict.reason = "no run survives with the C++ objects that the adversary can make up";
    verdict.survival = verdict.fault ? RUN_FAULTY : verdict.reason ? RUN_UNDECIDED : RUN_SURVIVED;
    if (verdict.fault)
        verdict.reason = NULL;
    return verdict;
}

static bool is_wanted(const Session *session, const Symbol *function) {
    const char *wanted = session->request->settings.function;
    if (session->request->only)
        return map_get(session->request->only, function->name);
    return !wanted || string_equal(function->name, wanted + (*wanted == '\01'));
}

static void search_all(Session *session) {
    const Program *program = session->parties.subject;
    const Map *only = session->request->only;
    bool needs_all = false;
    for (size_t i = 0; !only && i < program->functions.count; i++)
        needs_all |= is_wanted(session, program->functions.items[i]) &&
                     !is_entry(program, program->functions.items[i]);
    for (size_t i = 0; i < program->functions.count; i++) {
        Symbol *function = program->functions.items[i];
        if (is_entry(program, function) && (needs_all || is_wanted(session, function)))
            search_function(session, function);
    }
    for (size_t i = 0; (needs_all || only) && i < program->functions.count; i++) {
        Symbol *function = program->functions.items[i];
        bool can_stand_alone = function->role == ROLE_BLOCK ||
                               (function->is_inner && function->body && function->body->prototype);
        if (can_stand_alone && (!only || is_wanted(session, function)) &&
            !passes_are_conclusive(standing_of(session, function)->passes) &&
            is_callable(program, function))
            search_function(session, function);
    }
}

static bool is_unrelated(const Program *program) {
    bool has_stranger = false;
    for (size_t i = 0; i < program->functions.count; i++) {
        const Symbol *function = program->functions.items[i];
        if (function->body && function->role != ROLE_BLOCK)
            return false;
        has_stranger |= function->role <= ROLE_METHOD && function->name[0] != '_';
    }
    return has_stranger && program->declarations->unit;
}

/* What the source defines and the module does not has not been looked at. */
static void add_undefined(Arena *arena, const Session *session, Execution *execution) {
    const Program *reference = session->parties.reference;
    for (size_t i = 0; reference && i < reference->functions.count; i++) {
        const Symbol *function = reference->functions.items[i];
        if (!is_wanted(session, function) || !must_be_defined(function) ||
            program_counterpart(session->parties.subject, function))
            continue;
        vec_push(arena, &execution->functions,
                 (RunVerdict){arena_strdup(arena, function->name), .survival = RUN_UNDECIDED,
                              .reason = "the IR does not define it"});
        execution->status = status_worst(execution->status, STATUS_UNDECIDED);
    }
}

Execution execute_module(Arena *arena, const ExecuteRequest *request) {
    Session session = {arena, arena_create(), .request = request};
    session.parties = parties_load(session.scratch, request);
    const Program *program = session.parties.subject;
    search_all(&session);
    Execution execution = {.is_unrelated = request->unit && is_unrelated(program)};
    for (size_t i = 0; i < program->functions.count; i++) {
        Symbol *function = program->functions.items[i];
        const Standing *standing = standing_of(&session, function);
        if (!is_wanted(&session, function) ||
            (function->role == ROLE_HELPER && !passes_are_conclusive(standing->passes) &&
             !standing->verdict.fault))
            continue;
        vec_push(arena, &execution.functions, conclude(&session, function));
        execution.status = status_worst(execution.status,
                                        survival_status(vec_last(&execution.functions).survival));
    }
    if (request->is_given)
        add_undefined(arena, &session, &execution);
    arena_destroy(session.scratch);
    return execution;
}
