/* Whose fault it is. There are two classes of failure.
 *
 * A source can use a dead object, a null pointer or an uninitialised variable all by itself. Such a
 * failure is a fault only if the reference gets past that point under the same script, having made
 * the same calls, and still does so when it releases as early as ARC allows.
 *
 * A source cannot unbalance a count, a weak slot or a pool, unless it steps outside ARC. Such a
 * failure is a fault even if the reference has it too. Where the source does step outside, the
 * reference says what the balance should be. */
#include "execute/trial.h"

#include "tree/unit.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    const Parties *parties;
    Symbol *counterpart; /* or NULL */
    const Script *script;
    const Outcome *seen;
    bool *is_reference_lacking; /* set if a run of it needs a function that could not be lowered */
} Case;

static Program *load(Arena *arena, LLVMModuleRef module, const ExecuteRequest *request,
                     const Declarations *declarations) {
    if (declarations->unit && type_void_pointer(declarations->unit->types)->size !=
                                  LLVMPointerSize(LLVMGetModuleDataLayout(module)))
        declarations = declarations_read(arena, NULL);
    Program *program =
        program_load(arena, module, declarations, declarations->unit ? request->options : NULL);
    program->isolates = request->settings.isolates;
    return program;
}

Parties parties_load(Arena *arena, const ExecuteRequest *request) {
    const Declarations *declarations = declarations_read(arena, request->unit);
    Parties parties = {load(arena, request->module, request, declarations),
                       .is_unvouched = request->is_reference_unvouched};
    if (request->reference) {
        parties.reference = load(arena, request->reference, request, declarations);
        parties.reference->subject = parties.subject;
    }
    return parties;
}

void passes_add(Passes *passes, const Outcome *outcome, bool could_return, bool has_passed) {
    bool is_normal = !outcome->is_disrupted && (outcome->has_returned || !could_return);
    passes->has_normal_pass |= has_passed && is_normal;
    passes->has_early_pass |= has_passed && !is_normal;
    passes->has_normal_loss |= !has_passed && !outcome->is_disrupted;
}

bool passes_are_conclusive(Passes passes) {
    return passes.has_normal_pass || (passes.has_early_pass && !passes.has_normal_loss);
}

bool can_return(Program *program, Symbol *function) {
    return function && symbol_code(program, function)->has_return;
}

bool must_be_defined(const Symbol *function) {
    LLVMLinkage linkage = LLVMGetLinkage(function->value);
    return function->role == ROLE_METHOD
               ? !symbol_is_local(function->value) || LLVMGetFirstUse(function->value)
               : linkage == LLVMExternalLinkage || linkage == LLVMWeakAnyLinkage;
}

Symbol *parties_counterpart(const Parties *parties, const Symbol *function) {
    bool is_alike = parties->reference &&
                    parties->reference->declarations->unit == parties->subject->declarations->unit;
    return is_alike ? program_counterpart(parties->reference, function) : NULL;
}

bool is_callable(const Program *program, const Symbol *function) {
    if (!program->is_optimized || !symbol_is_local(function->value))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(function->value); use; use = LLVMGetNextUse(use))
        if (!ir_is_call(LLVMGetUser(use)) ||
            LLVMGetCalledValue(LLVMGetUser(use)) != function->value)
            return true;
    return !LLVMGetFirstUse(function->value);
}

bool is_entry(const Program *program, const Symbol *function) {
    return function->role != ROLE_HELPER && function->role != ROLE_BLOCK && !function->is_inner &&
           is_callable(program, function);
}

static Outcome run_reference(const Case *c, const EarlyReleaseVec *early_releases) {
    Outcome outcome =
        machine_run(c->arena, c->parties->reference, c->counterpart, c->script,
                    (RunMode){.is_reference = true, .early_releases = early_releases});
    *c->is_reference_lacking |= outcome.ending == END_UNPLAYABLE;
    return outcome;
}

static bool makes_same_calls(const Outcome *seen, const Outcome *expected) {
    bool same = seen->calls.count <= expected->calls.count;
    for (size_t i = 0; same && i < seen->calls.count; i++)
        same = seen->calls.items[i] == expected->calls.items[i];
    return same;
}

/* Whether ARC alone answers for the counts in this run. */
static bool is_accountable(const Case *c, const Outcome *outcome) {
    const Program *subject = c->parties->subject;
    bool is_manual = subject->declarations->unit && !subject->options->arc;
    /* Only a reference shows what has been inlined. */
    const Body *body = c->seen->entered.count ? c->seen->entered.items[0]->symbol->body : NULL;
    bool may_be_unchecked =
        !c->counterpart && subject->is_optimized && body && body->manages_storage;
    return !c->parties->excuses_all && !outcome->is_unchecked && !may_be_unchecked && !is_manual &&
           !(outcome->has_guessed && subject->declarations->unit);
}

static bool is_about_counts(RunFaultKind kind) {
    return kind == RUN_OVER_RELEASE || kind == RUN_UNBALANCED_POOL ||
           (kind >= RUN_WEAK_UNREGISTERED && kind <= RUN_WEAK_NOT_DESTROYED);
}

static Trial undecided(const Case *c, Trial trial) {
    trial.result = TRIAL_UNDECIDED;
    trial.message = arena_printf(c->arena, "%s, and %s", trial.message,
                                 c->parties->subject->declarations->unit
                                     ? "no reference says whether the source is to blame"
                                     : "only the source could say whether it is to blame");
    return trial;
}

static Trial excused(const Case *c, Trial trial) {
    if (c->parties->is_unvouched)
        return undecided(c, trial);
    trial.result = TRIAL_HAZARD;
    return trial;
}

static bool gets_further(const Outcome *seen, const Outcome *expected) {
    if (expected->ending == END_FINISHED ||
        (expected->ending == END_CUT_SHORT && seen->fault != RUN_BAD_ACCESS))
        return true;
    return seen->fault == RUN_USE_AFTER_RELEASE && expected->clock > seen->clock + 1;
}

static int compare_ticks(const void *a, const void *b) {
    const EarlyRelease *left = a, *right = b;
    return left->tick != right->tick
               ? (left->tick > right->tick) - (left->tick < right->tick)
               : (left->origin > right->origin) - (left->origin < right->origin);
}

static Trial judge_hazard(const Case *c, Trial trial, Outcome expected) {
    const Outcome *seen = c->seen;
    if (gets_further(seen, &expected) && c->parties->subject->is_optimized &&
        expected.early_releases.count) {
        EarlyReleaseVec planned = expected.early_releases;
        qsort(planned.items, planned.count, sizeof(EarlyRelease), compare_ticks);
        Outcome eager = run_reference(c, &planned);
        if (!gets_further(seen, &eager) || !makes_same_calls(seen, &eager))
            expected = eager;
    }
    if (!gets_further(seen, &expected))
        return excused(c, trial);
    /* An object may outlive the reference's run only because an exception has leaked it. */
    bool may_have_leaked =
        seen->has_thrown && (expected.has_forgiven || expected.ending != END_FINISHED);
    if (may_have_leaked && trial.kind == RUN_USE_AFTER_RELEASE && c->parties->subject->is_optimized)
        return excused(c, trial);
    if (!makes_same_calls(seen, &expected) ||
        seen->depends_on_optimizer != expected.depends_on_optimizer ||
        (seen->has_guessed && trial.kind == RUN_BAD_ACCESS))
        return (Trial){TRIAL_VOID,
                       .message = "its runs go wrong on paths that its source does not take"};
    return trial;
}

static Trial judge_failure(const Case *c) {
    const Outcome *seen = c->seen;
    Trial trial = {TRIAL_FAULT, seen->fault, seen->message, seen->victim};
    const CompileOptions *options = c->parties->subject->options;
    if (!c->parties->excuses_all &&
        (trial.kind == RUN_FUNCLET_MISSING || trial.kind == RUN_FUNCLET_STALE))
        return trial;
    bool is_certain = is_about_counts(trial.kind) && is_accountable(c, seen) &&
                      !(seen->has_thrown && options && !options->exceptions);
    if (!c->counterpart && seen->is_through_null)
        return (Trial){TRIAL_VOID, .message = "every run goes through a null pointer"};
    if (!c->counterpart)
        return is_certain || (seen->is_compilers && is_accountable(c, seen)) ? trial
                                                                             : undecided(c, trial);
    Outcome expected = run_reference(c, NULL);
    bool fails_otherwise = expected.ending == END_FAULT && !is_about_counts(expected.fault);
    if (is_certain && is_accountable(c, &expected) && !fails_otherwise)
        return trial;
    if (is_about_counts(trial.kind) && expected.ending == END_FINISHED &&
        expected.imbalances.count && !is_accountable(c, &expected))
        return excused(c, trial);
    return judge_hazard(c, trial, expected);
}

static Trial of_imbalance(const Imbalance *imbalance, int surplus) {
    if (surplus < 0)
        return (Trial){TRIAL_FAULT, RUN_OVER_RELEASE,
                       "an object is released more often than it is retained", imbalance->address};
    return (Trial){TRIAL_FAULT, RUN_LEAK,
                   imbalance->kind == REGION_BYREF   ? "a __block variable is never disposed of"
                   : imbalance->kind == REGION_BLOCK ? "a block is copied and never released"
                                                     : "an object is retained and never released",
                   imbalance->address};
}

static int total_surplus(const Outcome *outcome, Key key) {
    int total = 0;
    for (size_t i = 0; i < outcome->imbalances.count; i++)
        total += outcome->imbalances.items[i].key == key ? outcome->imbalances.items[i].surplus : 0;
    return total;
}

static Trial judge_balance_alone(const Case *c) {
    Trial found = {.result = TRIAL_SURVIVED};
    for (size_t i = 0; i < c->seen->imbalances.count; i++) {
        const Imbalance *imbalance = &c->seen->imbalances.items[i];
        Trial trial = of_imbalance(imbalance, imbalance->surplus);
        if (!imbalance->is_doubted && is_accountable(c, c->seen))
            return trial;
        if (imbalance->surplus > 0 || !imbalance->is_from_memory)
            found = undecided(c, trial);
    }
    if (c->seen->doubt && found.result == TRIAL_SURVIVED)
        return (Trial){TRIAL_UNDECIDED, .message = c->seen->doubt};
    return found;
}

static Trial compare_balances(const Case *c, const Outcome *expected) {
    const Outcome *seen = c->seen;
    bool is_comparable = makes_same_calls(seen, expected) && makes_same_calls(expected, seen) &&
                         !c->script->temper.sweeps_on_dealloc;
    for (size_t i = 0; i < seen->imbalances.count; i++) {
        const Imbalance *imbalance = &seen->imbalances.items[i];
        int surplus = total_surplus(seen, imbalance->key),
            due = total_surplus(expected, imbalance->key);
        if (!imbalance->is_doubted && is_accountable(c, seen) && is_accountable(c, expected))
            return of_imbalance(imbalance, imbalance->surplus);
        if (is_comparable && surplus != due &&
            !(c->parties->excuses_all && abs(surplus) < abs(due)))
            return of_imbalance(imbalance, surplus - due);
    }
    for (size_t i = 0; is_comparable && !c->parties->excuses_all && i < expected->imbalances.count;
         i++) {
        Imbalance due = expected->imbalances.items[i];
        due.address = 0;
        if (expected->is_unchecked && due.kind != REGION_BLOCK && due.kind != REGION_BYREF &&
            !total_surplus(seen, due.key))
            return of_imbalance(&due, -due.surplus);
    }
    return (Trial){.result = TRIAL_SURVIVED};
}

static Trial compare_lifetimes(const Case *c, const Outcome *expected) {
    const Outcome *seen = c->seen;
    if (c->script->temper.sweeps_on_dealloc || !makes_same_calls(seen, expected))
        return (Trial){.result = TRIAL_SURVIVED};
    for (size_t i = 0; i < expected->precise_releases.count; i++)
        for (size_t j = seen->deaths.count; j--;) {
            Moment due = expected->precise_releases.items[i], death = seen->deaths.items[j];
            if (death.key == due.key && death.clock < due.clock)
                return (Trial){
                    TRIAL_FAULT, RUN_EARLY_RELEASE,
                    "an object is freed while a variable with a precise lifetime holds it",
                    death.address};
            if (death.key == due.key)
                break;
        }
    return (Trial){.result = TRIAL_SURVIVED};
}

/* An element that is never read is never made up, so no count shows that it is left behind. */
static Trial compare_destructions(const Case *c, const Outcome *expected) {
    const Outcome *seen = c->seen;
    bool is_comparable = !seen->has_thrown && makes_same_calls(seen, expected) &&
                         makes_same_calls(expected, seen) && !c->script->temper.sweeps_on_dealloc;
    for (size_t i = 0; is_comparable && i < expected->deaths.count; i++) {
        bool is_matched = !expected->deaths.items[i].is_from_storage;
        for (size_t j = 0; !is_matched && j < seen->deaths.count; j++)
            is_matched = seen->deaths.items[j].key == expected->deaths.items[i].key;
        if (!is_matched)
            return (Trial){TRIAL_FAULT, RUN_LEAK,
                           .message = "an element that its source destroys is never released"};
    }
    /* One that is destroyed may be left dangling by right. */
    if (is_comparable && seen->dangling.count && !expected->dangling.count)
        return (Trial){TRIAL_FAULT, RUN_OVER_RELEASE, "an element is left without its retain",
                       seen->dangling.items[0].address};
    return (Trial){.result = TRIAL_SURVIVED};
}

static Trial judge_finished(const Case *c) {
    const Outcome *seen = c->seen;
    const Program *subject = c->parties->subject;
    if (subject->declarations->unit && !subject->options->arc)
        return seen->counts_by_hand
                   ? (Trial){TRIAL_UNDECIDED,
                             .message = "it retains or releases by hand, without ARC"}
                   : (Trial){.result = TRIAL_SURVIVED};
    if (!c->counterpart)
        return judge_balance_alone(c);
    bool asks_balance = seen->imbalances.count || seen->dangling.count || seen->is_unchecked ||
                        (c->counterpart->body && c->counterpart->body->manages_storage);
    if (!asks_balance && !subject->declarations->precise_variables.count)
        return (Trial){.result = TRIAL_SURVIVED};
    Outcome expected = run_reference(c, NULL);
    if (expected.ending != END_FINISHED)
        return seen->imbalances.count
                   ? (Trial){TRIAL_VOID, .message = "its source goes wrong in every run"}
                   : (Trial){.result = TRIAL_SURVIVED};
    Trial trial = compare_lifetimes(c, &expected);
    if (trial.result == TRIAL_SURVIVED && asks_balance)
        trial = compare_balances(c, &expected);
    return trial.result == TRIAL_SURVIVED ? compare_destructions(c, &expected) : trial;
}

static Trial judge_unfinished(const Case *c) {
    enum { MUCH_LESS = 50 };
    if (c->counterpart) {
        Outcome expected = run_reference(c, NULL);
        if (expected.ending == END_FINISHED &&
            expected.fuel_used < c->seen->fuel_used / MUCH_LESS && !c->seen->has_guessed &&
            makes_same_calls(c->seen, &expected))
            return (Trial){TRIAL_FAULT, RUN_ENDLESS,
                           .message = "it goes on for ever where its source ends"};
    }
    return (Trial){TRIAL_VOID, .message = "no run ends before its fuel does"};
}

static Trial judge(const Case *c) {
    const Outcome *seen = c->seen;
    switch (seen->ending) {
    case END_FINISHED: return judge_finished(c);
    case END_CUT_SHORT: return (Trial){.result = TRIAL_SURVIVED};
    case END_OUT_OF_FUEL: return judge_unfinished(c);
    case END_UNPLAYABLE: return (Trial){TRIAL_UNDECIDED, .message = seen->message};
    case END_FAULT: return judge_failure(c);
    default:
        return (Trial){TRIAL_VOID,
                       .message = "no run keeps to what the function takes for granted"};
    }
}

Trial trial_judge(Arena *arena, const Parties *parties, const Symbol *entry, const Script *script,
                  const Outcome *seen) {
    Case c = {arena, parties, parties_counterpart(parties, entry), script, seen, &(bool){false}};
    Trial trial = judge(&c);
    c.counterpart = NULL;
    return *c.is_reference_lacking ? judge(&c) : trial;
}
