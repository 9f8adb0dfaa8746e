#include "verify/verify.h"

#include "ir/operation.h"
#include "verify/model/unmanaged.h"
#include "verify/owning_classes.h"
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
    bool has_classes; /* which a block's helpers may copy and destroy */
    Map reaches_arc;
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
           !has_exact(&explored->findings);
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
    return needs_exact_counts(binder, &assumed, &explored)
               ? compare_counts(binder, assumed, explored)
               : explored;
}

/* Before an optimiser has mixed the constructors' code with its own, a function's other faults
 * still stand. A pass's input needs no model of classes: it says what the counts must be. */
static void doubt_owning_classes(Verifier *verifier, const Binder *binder, Explored *explored) {
    const VerifyRequest *request = verifier->binder.request;
    if (request->reference && request->reference_kind == REFERENCE_INPUT)
        return;
    Arena *arena = verifier->binder.arena;
    LLVMValueRef original =
        request->reference ? LLVMGetNamedFunction(request->reference, value_name(binder->function))
                           : NULL;
    bool handles_owner = handles_owning_class(arena, &verifier->reaches_arc, binder->function) ||
                         handles_owning_class(arena, &verifier->reaches_arc, original);
    size_t kept = 0;
    for (size_t i = 0; i < explored->findings.count; i++) {
        FaultKind kind = explored->findings.items[i].kind;
        bool is_doubtful =
            (verifier->has_classes && (kind == FAULT_HELPER_MISMATCH || binder->is_copy_helper)) ||
            (handles_owner && (binder->is_optimized || kind == FAULT_USE_AFTER_DISPOSE));
        if (!is_doubtful)
            explored->findings.items[kept++] = explored->findings.items[i];
    }
    if (handles_owner || kept < explored->findings.count)
        explored->doubt =
            "it makes or ends a C++ object that may own others, whose members are not followed";
    explored->findings.count = kept;
}

static FunctionVerdict judge(Arena *arena, Verifier *verifier, LLVMValueRef function) {
    const VerifyRequest *request = verifier->binder.request;
    Arena *scratch = arena_create();
    Program *program = program_decode(scratch, function);
    Binder binder = binder_for_function(scratch, &verifier->binder, program);
    const char *mismatch =
        request->is_given
            ? find_mismatch(&binder, reference_function(&verifier->reference, function))
            : NULL;
    binder.is_mismatched = mismatch != NULL;
    bool is_unchanged = request->unchanged && map_get(request->unchanged, value_name(function));
    const char *obstacle = function_obstacle(function);
    Explored explored = is_unchanged || obstacle ? (Explored){.doubt = obstacle}
                                                 : search(verifier, &binder, program);
    doubt_owning_classes(verifier, &binder, &explored);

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
    Verifier verifier = {binder_for_module(scratch, request),
                         .reference = reference_open(scratch, request),
                         .has_classes = module_has_classes(request->module) ||
                                        module_has_classes(request->reference)};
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
    verification.is_for_other_target =
        request->is_given &&
        !string_equal(LLVMGetTarget(request->module), request->options->target.triple);
    if (request->is_given)
        add_missing_functions(arena, &verifier.binder, &verification);
    for (size_t i = 0; i < verification.functions.count; i++)
        verification.status =
            status_worst(verification.status, statuses[verification.functions.items[i].soundness]);
    reference_close(&verifier.reference);
    arena_destroy(scratch);
    return verification;
}
