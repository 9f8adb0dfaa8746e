/* A function is explored several times, each time under assumptions that may be wrong:
 *
 * - which undeclared memory is __strong. A guess that leads to a fault is reversed;
 * - that joined states lose nothing. A fault that they show must be found again on a single path;
 * - the length of its variable-length arrays, of which a few are tried;
 * - that calls and blocks which cannot be told apart are in the source's order. After a fault, it
 * is judged again without presuming so.
 *
 * A fault is reported only if it survives all of these. */
#include "verify/verify.h"

#include "verify/story.h"

enum { MAX_ROUNDS = 64, MAX_FAULTS = 8 };

static const struct {
    const char *name, *summary;
} fault_kinds[FAULT_KIND_COUNT] = {
    [FAULT_LEAK] = {"leak", "An object is retained and never released."},
    [FAULT_OVER_RELEASE] = {"over-release",
                            "An object is released more often than it is retained."},
    [FAULT_USE_AFTER_RELEASE] = {"use-after-release", "An object is used after its last release."},
    [FAULT_UNINITIALIZED] = {"uninitialised", "Uninitialised memory is retained or released."},
    [FAULT_WEAK_UNREGISTERED] = {"weak-unregistered",
                                 "A weak slot is used while it is not registered."},
    [FAULT_WEAK_REGISTERED_TWICE] = {"weak-registered-twice",
                                     "A registered weak slot is initialised."},
    [FAULT_WEAK_NOT_DESTROYED] = {"weak-not-destroyed", "A weak slot dies without destroyWeak."},
    [FAULT_HELPER_MISMATCH] = {"helper-mismatch",
                               "Helpers disagree with each other or with their creator."},
    [FAULT_USE_AFTER_DISPOSE] = {"use-after-dispose",
                                 "A block or a __block variable is used after its scope."},
    [FAULT_RESULT_COUNT] = {"result-count", "A result is returned at the wrong count."},
    [FAULT_ARGUMENT_COUNT] = {"argument-count",
                              "A consumed argument is passed at the wrong count."},
    [FAULT_UNBALANCED_POOL] = {"unbalanced-pool",
                               "An autorelease pool's push and pop do not match."},
    [FAULT_FUNCLET_MISSING] = {"funclet-missing", "A call in a funclet has no funclet bundle."},
    [FAULT_FUNCLET_STALE] = {"funclet-stale", "A call's bundle names a funclet that it is not in."},
};

const char *fault_kind_name(FaultKind kind) {
    return fault_kinds[kind].name;
}

const char *fault_kind_summary(FaultKind kind) {
    return fault_kinds[kind].summary;
}

const char *soundness_name(Soundness soundness) {
    static const char *const names[] = {"sound", "faulty", "undecided"};
    return names[soundness];
}

/* Reverses the latest guess that could have caused the finding. One that has been tried both ways
 * is back as it first was, and stays so. */
static bool reverse_a_guess(const Finding *finding, unsigned round) {
    for (const Event *event = finding->history; event; event = event->previous)
        if (event->guess && event->guess->round == round)
            return true;
    for (const Event *event = finding->history; event; event = event->previous) {
        Guess *guess = event->guess;
        if (guess && guess->reversals < 2 && event->if_reversed * finding->surplus < 0) {
            *guess = (Guess){!guess->is_strong, guess->reversals + 1, round};
            return true;
        }
    }
    return false;
}

static Explored explore_with_best_guesses(Arena *arena, const Exploration *exploration,
                                          unsigned *round) {
    for (unsigned last = *round + MAX_ROUNDS; ++*round < last;) {
        Explored explored = explore(arena, exploration);
        bool is_revised = false;
        for (size_t i = 0; i < explored.findings.count; i++)
            is_revised |= reverse_a_guess(&explored.findings.items[i], *round);
        if (!is_revised)
            return explored;
    }
    return (Explored){.doubt = "it cannot be told which of its memory is __strong"};
}

static bool has_exact(const FindingVec *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].is_approximate)
            return true;
    return false;
}

/* A fault that shows only after states were joined must be found again on a real path. */
static Explored explore_with_length(Binder *binder, Program *program, int64_t length) {
    Exploration exploration = {.program = program,
                               .length = length,
                               .convention = binder_choose(binder, binder->convention),
                               .facts = binder->facts,
                               .oracle = binder_oracle(binder),
                               .guesses = &(Map){0}};
    unsigned round = 0;
    Explored explored = explore_with_best_guesses(binder->arena, &exploration, &round);
    if (!explored.findings.count)
        return explored;
    static const unsigned widths[] = {64, 1024};
    for (size_t i = 0;
         i < COUNT(widths) && !has_exact(&explored.findings) && (!i || explored.doubt); i++) {
        exploration.exact_states = widths[i];
        explored = explore_with_best_guesses(binder->arena, &exploration, &round);
    }
    if (explored.findings.count && !explored.doubt)
        explored.doubt = "an array's elements could not be followed one by one";
    return explored;
}

static bool counts_objects(Arena *arena, const Segment *segment) {
    for (size_t i = 0; i < segment->steps.count; i++) {
        const Operation *operation = &segment->steps.items[i].operation;
        if (operation_is_arc(operation->kind) ||
            (operation->callee && struct_helper_parse(arena, operation->callee)))
            return true;
    }
    return false;
}

/* Code treats the elements of a variable-length array alike, so a few lengths stand for all, as
 * long as they lead everywhere. */
static Explored explore_function(Binder *binder, Program *program) {
    static const int64_t lengths[] = {3, 1, 0};
    Explored explored = explore_with_length(binder, program, lengths[0]);
    if (!program->has_lengths)
        return explored;
    for (size_t i = 1; i < COUNT(lengths) && !explored.findings.count && !explored.doubt; i++)
        explored = explore_with_length(binder, program, lengths[i]);
    for (size_t i = 0; i < program->segments.count && !explored.doubt; i++)
        if (!program->segments.items[i].is_reached &&
            counts_objects(binder->arena, &program->segments.items[i]))
            explored.doubt = "some of it is not reached with short variable-length arrays";
    return explored;
}

static void add_faults(Arena *arena, Binder *binder, const FindingVec *findings,
                       FunctionVerdict *verdict) {
    Map told = {0};
    for (size_t i = 0; i < findings->count && verdict->faults.count < MAX_FAULTS; i++) {
        const Finding *finding = &findings->items[i];
        const void *key[] = {finding->message, finding->history
                                                   ? event_origin(finding->history)->where
                                                   : finding->instruction};
        if (finding->is_approximate || map_get_bytes(&told, key, sizeof key))
            continue;
        map_put_bytes(binder->arena, &told, key, sizeof key, finding);
        vec_push(arena, &verdict->faults, finding_tell(arena, binder, finding));
    }
}

static FunctionVerdict judge(Arena *arena, ModuleBinder *module, LLVMValueRef function) {
    Arena *scratch = arena_create();
    Program *program = program_decode(scratch, function);
    Binder binder = binder_for_function(scratch, module, program);
    const char *mismatch = module->request->is_given ? find_mismatch(&binder) : NULL;
    binder.is_mismatched = mismatch != NULL;
    Explored explored = explore_function(&binder, program);
    if (explored.findings.count && binder.has_presumed) {
        binder.avoids_presuming = true;
        bind_origins(&binder);
        explored = explore_function(&binder, program_decode(scratch, function));
    }
    find_funclet_faults(scratch, program, &explored.findings);
    if (!has_exact(&explored.findings))
        find_undefined_uses(scratch, program, &explored.findings);

    FunctionVerdict verdict = {.name = arena_strdup(arena, plain_symbol(value_name(function))),
                               .loc = binder.convention->loc};
    add_faults(arena, &binder, &explored.findings, &verdict);
    verdict.is_in_source = binder.own_bodies.count != 0;
    verdict.is_mismatched = mismatch != NULL;
    if (mismatch)
        explored.doubt = arena_printf(arena, "the IR is not of this source: %s", mismatch);
    verdict.soundness = verdict.faults.count ? FUNCTION_FAULTY
                        : explored.doubt     ? FUNCTION_UNDECIDED
                                             : FUNCTION_SOUND;
    verdict.reason = verdict.soundness == FUNCTION_UNDECIDED ? explored.doubt : NULL;
    arena_destroy(scratch);
    return verdict;
}

Verification verify_module(Arena *arena, const VerifyRequest *request) {
    static const Status statuses[] = {STATUS_OK, STATUS_FINDING, STATUS_UNDECIDED};
    Arena *scratch = arena_create();
    ModuleBinder module = binder_for_module(scratch, request);
    Verification verification = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(request->module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            vec_push(arena, &verification.functions, judge(arena, &module, function));
    verification.is_for_other_target =
        request->is_given &&
        !string_equal(LLVMGetTarget(request->module), request->options->target.triple);
    if (request->is_given)
        add_missing_functions(arena, &module, &verification);
    for (size_t i = 0; i < verification.functions.count; i++)
        verification.status =
            status_worst(verification.status, statuses[verification.functions.items[i].soundness]);
    arena_destroy(scratch);
    return verification;
}
