/* The verdicts are always on the module that the flags give, as they are. A compiler's has no
 * source lines then, so where it has a fault the job is compiled again with line tables. That
 * module's stories are taken if it has the same faults: debug information can change what the
 * passes do. */
#include "judge/verify.h"

#include "execute/execute.h"
#include "judge/reference.h"
#include "tree/unit.h"

#include <string.h>

/* For what `spec` refuses, a compiler's own output before its passes is the next best reference. */
static void judge_by_unoptimized(Arena *arena, const Side *side, const SideRequest *made_by,
                                 const SideModule *made, VerifyRequest request,
                                 Verification *verification) {
    Arena *scratch = arena_create();
    Map decided = {0};
    for (size_t i = 0; i < verification->functions.count; i++)
        if (!verification->functions.items[i].lacks_reference ||
            verification->functions.items[i].soundness == FUNCTION_FAULTY)
            map_put(scratch, &decided, verification->functions.items[i].name, verification);
    IrModule reference = {0};
    if (decided.count < verification->functions.count &&
        reference_compile(scratch, side, *made_by, made->source, &reference)) {
        request.reference = reference.ref;
        request.reference_kind = REFERENCE_UNOPTIMIZED;
        request.is_reference_partial = false;
        request.unchanged = &decided;
        Verification again = verify_module(arena, &request);
        for (size_t i = 0; i < again.functions.count; i++)
            if (!map_get(&decided, again.functions.items[i].name))
                verification->functions.items[i] = again.functions.items[i];
        verification->status = verification_status(verification);
    }
    module_dispose(&reference);
    arena_destroy(scratch);
}

static void adopt_fault(Arena *arena, const RunFault *shown, FunctionVerdict *verdict) {
    static const struct {
        RunFaultKind shown;
        FaultKind kind;
    } kinds[] = {{RUN_LEAK, FAULT_LEAK},
                 {RUN_OVER_RELEASE, FAULT_OVER_RELEASE},
                 {RUN_USE_AFTER_RELEASE, FAULT_USE_AFTER_RELEASE},
                 {RUN_WEAK_UNREGISTERED, FAULT_WEAK_UNREGISTERED},
                 {RUN_WEAK_REGISTERED_TWICE, FAULT_WEAK_REGISTERED_TWICE},
                 {RUN_WEAK_NOT_DESTROYED, FAULT_WEAK_NOT_DESTROYED}};
    size_t row = 0;
    while (row < COUNT(kinds) && kinds[row].shown != shown->kind)
        row++;
    if (row == COUNT(kinds))
        return;
    vec_push(arena, &verdict->faults,
             (Fault){kinds[row].kind, shown->cause,
                     arena_printf(arena, "%s when it is run", shown->message), shown->loc,
                     .story = shown->story});
    verdict->soundness = FUNCTION_FAULTY;
    verdict->reason = NULL;
}

/* Which of a container's memory is alive depends on values, which the verifier does not follow.
 * Once an optimiser has inlined the container's code, only a run can miss the release of an
 * element. */
static void run_storage_managers(Arena *arena, const VerifyRequest *request,
                                 Verification *verification) {
    enum { RUNS = 60 };
    Arena *scratch = arena_create();
    Map verdicts = {0};
    for (size_t i = 0; i < verification->functions.count; i++) {
        FunctionVerdict *verdict = &verification->functions.items[i];
        if (verdict->trusts_storage && verdict->soundness != FUNCTION_FAULTY)
            map_put(scratch, &verdicts, verdict->name, verdict);
    }
    Execution execution = {0};
    if (verdicts.count)
        execution = execute_module(
            arena, &(ExecuteRequest){request->module, request->unit, request->options,
                                     request->reference, .settings.runs = RUNS, .only = &verdicts});
    for (size_t i = 0; i < execution.functions.count; i++)
        if (execution.functions.items[i].fault)
            adopt_fault(arena, execution.functions.items[i].fault,
                        map_get(&verdicts, execution.functions.items[i].name));
    verification->status = verification_status(verification);
    arena_destroy(scratch);
}

/* `made_by` is NULL if the side cannot be asked again. */
static Verification judge_made(Arena *arena, const Side *side, const SideRequest *made_by,
                               const SideModule *made) {
    Arena *scratch = arena_create();
    IrModule reference = {0};
    VerifyRequest request = {.module = made->module.ref,
                             .unit = made->source.unit,
                             .options = made->source.options,
                             .locate = made->records ? locate_operation : NULL,
                             .context = made->records,
                             .is_given = side->is_given && made->source.unit};
    if (made->source.unit && made->source.options->arc &&
        reference_lower_partly(scratch, made->source, &reference, &request.is_reference_partial))
        request.reference = reference.ref;
    Verification verification = verify_module(arena, &request);
    if (request.is_reference_partial && made_by)
        judge_by_unoptimized(arena, side, made_by, made, request, &verification);
    if (request.reference)
        run_storage_managers(arena, &request, &verification);
    module_dispose(&reference);
    arena_destroy(scratch);
    return verification;
}

Verification judge_module(Arena *arena, const Side *side, const SideModule *made) {
    return judge_made(arena, side, NULL, made);
}

bool verdict_has_fault(const FunctionVerdict *verdict, FaultKind kind) {
    for (size_t i = 0; i < verdict->faults.count; i++)
        if (verdict->faults.items[i].kind == kind)
            return true;
    return false;
}

bool judge_fits_source(const Verification *verification, const SideModule *made,
                       Diagnostics *diags) {
    bool differs = false;
    for (size_t i = 0; i < verification->functions.count; i++) {
        if (verification->functions.items[i].is_in_source)
            return true;
        differs |= verification->functions.items[i].is_mismatched;
    }
    if (differs)
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = made->name},
                    "this is not the IR of %s: they have no function in common",
                    made->source.unit->file);
    return !differs;
}

static bool have_same_faults(const Verification *a, const Verification *b) {
    bool same = a->functions.count == b->functions.count;
    for (size_t i = 0; same && i < a->functions.count; i++) {
        const FunctionVerdict *left = &a->functions.items[i], *right = &b->functions.items[i];
        same = left->soundness == right->soundness && left->faults.count == right->faults.count;
        for (size_t j = 0; same && j < left->faults.count; j++)
            same = string_equal(left->faults.items[j].cause, right->faults.items[j].cause);
    }
    return same;
}

static void add_source_lines(Arena *arena, const Side *side, SideRequest request,
                             Verification *verification) {
    Diagnostics unwanted = diag_new(arena);
    SideModule made;
    request.with_lines = true;
    request.with_source = false;
    if (!side_module(arena, side, &request, &unwanted, &made))
        return;
    Verification located = judge_made(arena, side, &request, &made);
    module_dispose(&made.module);
    if (have_same_faults(verification, &located))
        *verification = located;
}

bool judge_side(Arena *arena, const Side *side, SideRequest request, Diagnostics *diags,
                Verification *verification) {
    SideModule made;
    request.allows_invalid = true;
    request.with_lines = side->kind == SIDE_EDITION; /* its records change nothing */
    if (!side_module(arena, side, &request, diags, &made))
        return false;
    *verification = judge_made(arena, side, &request, &made);
    module_dispose(&made.module);
    if (!judge_fits_source(verification, &made, diags))
        return false;
    request.source = made.source;
    if (side->kind == SIDE_COMPILER && verification->status == STATUS_FINDING)
        add_source_lines(arena, side, request, verification);
    return true;
}

/* Whether the bytes open as IR does, and no Objective-C file can. They must end in a NUL. */
static bool looks_like_ir(const char *bytes, size_t length) {
    static const char *const openings[] = {
        "BC\xC0\xDE",    "\xDE\xC0\x17\x0B",  "; ",      "source_filename =",
        "target triple", "target datalayout", "define ", "declare "};
    bytes += byte_order_mark_length(bytes, length);
    bytes += strspn(bytes, " \t\r\n");
    for (size_t i = 0; i < COUNT(openings); i++)
        if (string_starts_with(bytes, openings[i]))
            return true;
    return false;
}

bool job_is_ir(const CompileJob *job) {
    return path_names_ir(job->path) || (job->text && looks_like_ir(job->text, job->length));
}

bool judge_choose_side(Arena *arena, Side *side, SideRequest *request, Diagnostics *diags) {
    const CompileJob *job = request->job;
    request->with_source = !job_is_ir(job);
    if (request->with_source)
        return true;
    if (path_names_ir(job->path))
        return side_of_file(arena, job->path, diags, side);
    if (side->kind != SIDE_EDITION) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path},
                    "this is IR, and --with and --ir need a source");
        return false;
    }
    *side = side_of_ir(job->path, job->text, job->length);
    return true;
}

/* Lower is better. */
static size_t misfit_of(const Side *side, Plan *plan, const CompileJob *job) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    Verification verification;
    size_t misfit = SIZE_MAX;
    if (judge_side(arena, side, (SideRequest){plan, job, .with_source = true}, &diags,
                   &verification)) {
        misfit = verification.is_for_other_target;
        for (size_t i = 0; i < verification.functions.count; i++) {
            const FunctionVerdict *function = &verification.functions.items[i];
            misfit += function->is_mismatched || function->soundness == FUNCTION_UNDECIDED ? 2 : 0;
        }
    }
    arena_destroy(arena);
    return misfit;
}

void judge_keep_fitting_job(const Side *side, Plan *plan) {
    if (side->kind != SIDE_IR || plan->jobs.count < 2)
        return;
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < plan->jobs.count && least; i++) {
        size_t misfit = misfit_of(side, plan, &plan->jobs.items[i]);
        if (misfit < least) {
            best = i;
            least = misfit;
        }
    }
    plan->jobs.items[0] = plan->jobs.items[best];
    plan->jobs.count = 1;
}
