#include "verify/verify.h"

#include "ir/operation.h"
#include "verify/coroutine/coroutine.h"
#include "verify/model/unmanaged.h"
#include "verify/reference/reference.h"
#include "verify/search.h"
#include "verify/story.h"

enum { MAX_FAULTS = 8 };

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

typedef struct {
    ModuleBinder binder, reference_binder;
    ReferenceModule reference;
    Coroutines coroutines;
} Verifier;

/* Without -fobjc-arc-exceptions clang tells the optimiser to ignore each unwinding edge. */
static bool cleans_up_on_unwind(LLVMValueRef function) {
    bool has_invoke = false;
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        if (has_metadata(at, "clang.arc.no_objc_arc_exceptions"))
            return false;
        has_invoke |= LLVMIsAInvokeInst(at) != NULL;
    }
    return has_invoke;
}

/* The excuse of a bridged cast says only how far a count may be off. A correct lowering says
 * exactly. */
static bool needs_exact_counts(const Binder *binder, const Assumptions *assumed,
                               const Explored *explored) {
    return assumed->reference &&
           binder->module->request->reference_kind == REFERENCE_SPECIFICATION &&
           (binder->origins.graph.escapes.count || binder->origins.graph.is_incomplete) &&
           binder->origins.may_count && !has_exact(&explored->findings);
}

static Explored compare_counts(Binder *binder, Assumptions assumed, Explored excused) {
    assumed.counts_freely = true;
    Explored compared =
        search_function(binder, program_decode(binder->arena, binder->function), assumed);
    return has_exact(&compared.findings) ||
                   (!compared.doubt && excused.doubt == unmanaged_unknown_cast)
               ? compared
               : excused;
}

/* Memory that the function does not own may have a flag for whether it holds anything. */
static bool may_be_in_storage(const Finding *finding) {
    return finding->kind == FAULT_UNINITIALIZED || finding->kind == FAULT_HELPER_MISMATCH;
}

/* Which objects optimised code should begin and end by hand, only a reference can tell. */
static Explored compare_storage(Binder *binder, Assumptions assumed, Explored trusting) {
    bool is_vouched =
        assumed.reference && binder->module->request->reference_kind == REFERENCE_SPECIFICATION;
    size_t kept = 0;
    for (size_t i = 0; i < trusting.findings.count; i++)
        if (trusting.findings.items[i].is_approximate ||
            may_be_in_storage(&trusting.findings.items[i]))
            trusting.doubt = "it may have a fault, on a path that its flags in memory may rule out";
        else
            trusting.findings.items[kept++] = trusting.findings.items[i];
    trusting.findings.count = kept;
    if (kept ? !is_vouched : !trusting.trusts_storage && !binder->facts.lifetimes.ends_owners)
        return trusting;
    if (!assumed.reference) {
        trusting.doubt = "it is optimised, and begins or ends objects in storage that it manages";
        return trusting;
    }
    assumed.counts_freely = assumed.compares_storage = true;
    Explored compared =
        search_function(binder, program_decode(binder->arena, binder->function), assumed);
    if (!kept && !compared.doubt)
        compared.doubt = trusting.doubt;
    return kept && (compared.findings.count || compared.doubt) ? trusting : compared;
}

static bool manages_storage_optimized(const Binder *binder) {
    return binder->is_optimized && (binder->facts.lifetimes.begins || binder->facts.lifetimes.ends);
}

static Explored search(Verifier *verifier, Binder *binder, Program *program) {
    const VerifyRequest *request = verifier->binder.request;
    Assumptions assumed = {reference_function(&verifier->reference, program->function),
                           .reference_binder = &verifier->reference_binder};
    assumed.counts_freely = assumed.reference && request->reference_kind == REFERENCE_INPUT;
    assumed.releases_on_unwind =
        assumed.counts_freely && !request->unit && cleans_up_on_unwind(assumed.reference);
    Explored explored = search_function(binder, program, assumed);
    if (explored.findings.count && binder->has_presumed) {
        binder->avoids_presuming = true;
        bind_origins(binder);
        explored =
            search_function(binder, program_decode(binder->arena, program->function), assumed);
    }
    if (manages_storage_optimized(binder) && !assumed.counts_freely)
        return compare_storage(binder, assumed, explored);
    return needs_exact_counts(binder, &assumed, &explored)
               ? compare_counts(binder, assumed, explored)
               : explored;
}

static FunctionVerdict judge_as_bound(Arena *arena, Verifier *verifier, LLVMValueRef function) {
    const VerifyRequest *request = verifier->binder.request;
    Arena *scratch = arena_create();
    Program *program = program_decode(scratch, function);
    Binder binder = binder_for_function(scratch, &verifier->binder, program);
    LLVMValueRef reference = reference_function(&verifier->reference, function);
    const char *mismatch = request->is_given ? find_mismatch(&binder, reference) : NULL;
    binder.is_mismatched = mismatch != NULL;
    binder.facts.is_coroutine = map_get_pointer(&verifier->coroutines.joined, function);
    bool is_unchanged =
        request->unchanged && map_get(request->unchanged, plain_symbol(value_name(function)));
    is_unchanged |= request->unchanged && map_get(request->unchanged, value_name(function));
    Explored explored = {.doubt = function_obstacle(function)};
    if (!is_unchanged && !explored.doubt &&
        !coroutines_keep_from_judging(&verifier->coroutines, &binder, reference, &explored))
        explored = search(verifier, &binder, program);

    FunctionVerdict verdict = {.name = arena_strdup(arena, plain_symbol(value_name(function))),
                               .loc = binder.convention->loc};
    add_faults(arena, &binder, &explored.findings, &verdict);
    verdict.is_in_source = binder.own_bodies.count != 0;
    verdict.is_mismatched = mismatch != NULL;
    verdict.lacks_reference = !reference;
    verdict.trusts_storage = manages_storage_optimized(&binder) && !is_unchanged;
    if (mismatch)
        explored.doubt = arena_printf(arena, "the IR is not of this source: %s", mismatch);
    verdict.soundness = verdict.faults.count ? FUNCTION_FAULTY
                        : explored.doubt     ? FUNCTION_UNDECIDED
                                             : FUNCTION_SOUND;
    verdict.reason =
        verdict.soundness == FUNCTION_UNDECIDED ? arena_strdup(arena, explored.doubt) : NULL;
    arena_destroy(scratch);
    return verdict;
}

/* A function is sound if it is so for some choice of its lambdas, and faulty if it is so for all.
 */
static FunctionVerdict judge(Arena *arena, Verifier *verifier, LLVMValueRef function) {
    enum { MAX_CHOICES = 64 };
    verifier->binder.lambdas->count = 0;
    FunctionVerdict best = judge_as_bound(arena, verifier, function);
    for (unsigned tried = 1;
         best.soundness != FUNCTION_SOUND && lambdas_choose_next(verifier->binder.lambdas);
         tried++) {
        FunctionVerdict other = judge_as_bound(arena, verifier, function);
        if (other.soundness != FUNCTION_FAULTY || other.faults.count < best.faults.count)
            best = other;
        if (tried == MAX_CHOICES && best.soundness != FUNCTION_SOUND)
            return (FunctionVerdict){best.name, best.loc, FUNCTION_UNDECIDED, lambdas_differ,
                                     .is_in_source = best.is_in_source};
    }
    return best;
}

Status verification_status(const Verification *verification) {
    static const Status statuses[] = {STATUS_OK, STATUS_FINDING, STATUS_UNDECIDED};
    Status status = STATUS_OK;
    for (size_t i = 0; i < verification->functions.count; i++)
        status = status_worst(status, statuses[verification->functions.items[i].soundness]);
    return status;
}

Verification verify_module(Arena *arena, const VerifyRequest *request) {
    Arena *scratch = arena_create();
    VerifyRequest joined = *request;
    Coroutines coroutines = request->reference_kind == REFERENCE_INPUT
                                ? (Coroutines){0}
                                : coroutines_join(scratch, request->module);
    joined.module = coroutines.module ? coroutines.module : request->module;
    request = &joined;
    Verifier verifier = {binder_for_module(scratch, request),
                         .reference = reference_open(scratch, request), .coroutines = coroutines};
    VerifyRequest of_reference = {verifier.reference.module, request->unit,
                                  .options = request->options,
                                  .reference_kind = request->reference_kind};
    if (of_reference.module)
        verifier.reference_binder =
            binder_for_reference(&verifier.binder, &of_reference, verifier.reference.has_inlined);
    Verification verification = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(request->module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            vec_push(arena, &verification.functions, judge(arena, &verifier, function));
    if (coroutines.module)
        coroutines_judge_parts(arena, &coroutines, &verification);
    verification.is_for_other_target =
        request->is_given &&
        !string_equal(LLVMGetTarget(request->module), request->options->target.triple);
    if (request->is_given)
        add_missing_functions(arena, &verifier.binder, &verification);
    verification.status = verification_status(&verification);
    reference_close(&verifier.reference);
    if (coroutines.module)
        LLVMDisposeModule(coroutines.module);
    arena_destroy(scratch);
    return verification;
}
