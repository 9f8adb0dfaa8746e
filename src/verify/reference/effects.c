/* What a function does beside counting, interval by interval: which pool each call runs in, when
 * weak references are read and written, and what its stores do with the values that they replace.
 */
#include "verify/reference/comparison.h"

#include "ir/address.h"
#include "ir/operation.h"
#include "support/text.h"

enum { NO_POOL = -1, SOME_POOL = -2, ANY_POOL = -3 };

/* One pointer for each name. */
static const char *place_key(Comparison *comparison, const char *name) {
    if (!map_get(&comparison->places, name))
        map_put(comparison->arena, &comparison->places, name, name);
    return map_get(&comparison->places, name);
}

static Fact fact_of(Comparison *comparison, Role role, const Effect *effect, EffectKind kind) {
    bool has_place = kind >= EFFECT_REPLACE;
    return (Fact){role, FACT_EFFECT,
                  has_place ? place_key(comparison, place_name(comparison->arena, &effect->place))
                            : NULL,
                  kind};
}

/* A call's pool is compared at the call. An optimiser may move an autorelease, but not out of its
 * pool. */
static Fact pool_fact(const Effect *effect, int64_t pool) {
    return (Fact){REFERENCE, effect->kind == EFFECT_CALL ? FACT_CALL_POOL : FACT_AUTORELEASE_POOL,
                  .number = pool};
}

static void note_effect(Comparison *comparison, Role role, const Effect *effect) {
    if (effect->kind == EFFECT_CALL &&
        !alignment_is_anchor(&comparison->alignment, role, effect->where))
        return;
    Intervals place = comparison_place(comparison, role, effect->where);
    fact_add(comparison, fact_of(comparison, role, effect, effect->kind), &place);
    if (effect->kind > EFFECT_AUTORELEASE || role == SUBJECT)
        return;
    fact_add(comparison, pool_fact(effect, effect->pool ? SOME_POOL : NO_POOL), &place);
    Intervals push =
        effect->pool ? comparison_place(comparison, role, effect->pool) : (Intervals){0};
    for (unsigned i = 0; i < push.count; i++)
        fact_add(comparison, pool_fact(effect, push.items[i]), &place);
    if (push.is_any)
        fact_add(comparison, pool_fact(effect, ANY_POOL), &place);
}

static void report(Comparison *comparison, const Effect *effect, FaultKind kind,
                   const char *message) {
    comparison_report(
        comparison,
        (Finding){kind, message, effect->where, effect->history, effect->path,
                  .is_approximate = effect->is_approximate || !comparison->alignment.is_exact});
}

static void check_pool(Comparison *comparison, const Effect *effect, const Intervals *place) {
    if (!fact_holds(comparison, fact_of(comparison, REFERENCE, effect, effect->kind), place))
        return;
    Intervals push =
        effect->pool ? comparison_place(comparison, SUBJECT, effect->pool) : (Intervals){0};
    bool has_same_push = !push.count || fact_holds(comparison, pool_fact(effect, ANY_POOL), place);
    for (unsigned i = 0; i < push.count; i++)
        has_same_push |= fact_holds(comparison, pool_fact(effect, push.items[i]), place);
    if (!has_same_push ||
        !fact_holds(comparison, pool_fact(effect, effect->pool ? SOME_POOL : NO_POOL), place))
        report(comparison, effect, FAULT_WRONG_POOL,
               effect->kind == EFFECT_CALL
                   ? "a call runs in another autorelease pool than in the reference"
                   : "an object is put in another autorelease pool than in the reference");
}

/* An optimiser that sees a callee may know that it autoreleases nothing, and needs no pool. */
static bool needs_its_pool(const Comparison *comparison, LLVMValueRef call) {
    LLVMValueRef callee = called_function(call);
    return alignment_is_anchor(&comparison->alignment, SUBJECT, call) &&
           (!callee || LLVMIsDeclaration(callee));
}

static bool reference_does(Comparison *comparison, const Effect *effect, EffectKind kind,
                           const Intervals *place) {
    return fact_holds(comparison, fact_of(comparison, REFERENCE, effect, kind), place);
}

/* An optimiser that has read the old value before may know that it is nil. */
static void check_store(Comparison *comparison, const Effect *store, const Intervals *place) {
    bool replaces = reference_does(comparison, store, EFFECT_REPLACE, place);
    bool overwrites = reference_does(comparison, store, EFFECT_OVERWRITE, place) ||
                      reference_does(comparison, store, EFFECT_OVERWRITE_UNREAD, place);
    Fact read = {SUBJECT, FACT_READ,
                 .about = fact_of(comparison, SUBJECT, store, store->kind).about};
    bool may_be_nil =
        store->kind == EFFECT_OVERWRITE_UNREAD &&
        (fact_holds(comparison, read, place) ||
         (LLVMIsAGlobalVariable(store->place.value) && symbol_is_local(store->place.value)));
    if (store->kind != EFFECT_REPLACE && replaces && !overwrites && !may_be_nil)
        report(comparison, store, FAULT_LEAK,
               "a store does not release the old value, as it does in the reference");
    else if (store->kind == EFFECT_REPLACE && !replaces && !overwrites &&
             LLVMIsAGlobalVariable(store->place.value) && !symbol_is_local(store->place.value) &&
             reference_does(comparison, store, EFFECT_REPLACE, &anywhere))
        report(comparison, store, FAULT_EARLY_RELEASE,
               "a global gives up its object between other calls than in the reference");
    else if (store->kind == EFFECT_REPLACE && overwrites && !replaces)
        report(comparison, store, FAULT_OVER_RELEASE,
               "a store releases the old value, which it does not in the reference");
}

/* Whether it overwrites a caller's memory that the function never reads, and so cannot know. */
static bool is_blind_store(Comparison *comparison, const Effect *store) {
    if (store->kind != EFFECT_OVERWRITE_UNREAD || !LLVMIsAStoreInst(store->where))
        return false;
    LLVMValueRef function = function_of(store->where);
    LLVMValueRef base =
        LLVMIsAArgument(pointer_displacement(LLVMGetModuleDataLayout(module_of(function)),
                                             LLVMGetOperand(store->where, 1))
                            .base);
    for (unsigned i = 0; base && i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, i) == base && find_attribute(function, i + 1, "noalias"))
            return false;
    Fact read = {SUBJECT, FACT_READ,
                 .about = fact_of(comparison, SUBJECT, store, store->kind).about};
    return base && !symbol_is_local(function) && !fact_holds(comparison, read, &anywhere);
}

static bool changes_weak_slot(EffectKind kind) {
    return kind >= EFFECT_WEAK_STORE && kind <= EFFECT_WEAK_MOVE;
}

static void check_effect(Comparison *comparison, const Effect *effect) {
    Intervals place = comparison_place(comparison, SUBJECT, effect->where);
    if (effect->kind == EFFECT_CALL && needs_its_pool(comparison, effect->where))
        check_pool(comparison, effect, &place);
    else if (effect->kind == EFFECT_AUTORELEASE)
        check_pool(comparison, effect, &anywhere);
    else if (effect->kind >= EFFECT_REPLACE &&
             (comparison->counts_freely || is_blind_store(comparison, effect)))
        check_store(comparison, effect, &place);
    else if (effect->kind == EFFECT_STALE_STORE &&
             !reference_does(comparison, effect, effect->kind, &place))
        report(comparison, effect, FAULT_STALE_BYREF,
               "a __block variable is written at the address that it had before it may have moved");
    else if (effect->kind == EFFECT_STALE_STORE && comparison->kind == REFERENCE_UNOPTIMIZED)
        comparison_doubt(comparison, unexcused_stale_store);
    else if (effect->kind == EFFECT_WILD_ACCESS &&
             !reference_does(comparison, effect, effect->kind, &anywhere))
        report(comparison, effect, FAULT_UNINITIALIZED,
               "memory is accessed through a wild pointer, which it is not in the reference");
    else if (changes_weak_slot(effect->kind) &&
             !reference_does(comparison, effect, effect->kind, &place) &&
             !reference_does(comparison, effect, EFFECT_LOCAL_WEAK_STORE, &place))
        report(comparison, effect, FAULT_WEAK_ACCESS,
               "a weak slot is changed in a way that it is not in the reference");
}

/* Whether one of the subject's anchors can stand for nothing but this one of the reference. */
static bool is_surely_kept(const Comparison *comparison, LLVMValueRef anchor) {
    const Timeline *subject = &comparison->alignment.timelines[SUBJECT];
    Intervals place = comparison_place(comparison, REFERENCE, anchor);
    for (size_t i = 0; i < subject->anchors.count; i++) {
        const Intervals *counterparts = &subject->anchors.items[i].counterparts;
        if (counterparts->count == 1 && intervals_meet(counterparts, &place))
            return true;
    }
    return false;
}

/* An optimiser that sees every caller may fold a constant argument into the function. */
static bool may_be_specialized(const Comparison *comparison) {
    LLVMValueRef function =
        LLVMGetBasicBlockParent(comparison->alignment.timelines[SUBJECT].cfg.nodes.items[0].block);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!ir_is_call(LLVMGetUser(use)) || called_function(LLVMGetUser(use)) != function)
            return false;
    return comparison->is_optimized && symbol_is_local(function);
}

/* Whether the subject passes the place of that instruction of the reference on some path. */
static bool is_unavoidable(const Comparison *comparison, LLVMValueRef instruction) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    if (may_be_specialized(comparison))
        return false;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        if (alignment_is_anchor(&comparison->alignment, REFERENCE, at) &&
            (!comparison->is_optimized || is_surely_kept(comparison, at)))
            return true;
    return block == LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
}

/* The subject's anchor for that place, or its entry; NULL if it has none, as in dead code. */
static LLVMValueRef find_in_subject(const Comparison *comparison, const Intervals *place) {
    const Timeline *subject = &comparison->alignment.timelines[SUBJECT];
    for (size_t i = 0; i < subject->anchors.count; i++)
        if (intervals_meet(&subject->anchors.items[i].counterparts, place))
            return i ? subject->anchors.items[i].call
                     : LLVMGetFirstInstruction(subject->cfg.nodes.items[0].block);
    return NULL;
}

static void report_missing(Comparison *comparison, LLVMValueRef missing, FaultKind kind,
                           const char *message) {
    Intervals place = comparison_place(comparison, REFERENCE, missing);
    LLVMValueRef where = find_in_subject(comparison, &place);
    bool may_be_undefined = comparison->is_optimized &&
                            reference_does(comparison, &(Effect){0}, EFFECT_WILD_ACCESS, &anywhere);
    if (where && !may_be_undefined && is_unavoidable(comparison, missing))
        report(comparison, &(Effect){.where = where}, kind, message);
    else if (where)
        comparison_doubt(
            comparison,
            arena_printf(comparison->arena, "%s, which only dead code could excuse", message));
}

static bool is_weak_read(const Provenance *provenance) {
    return provenance && provenance->origin->origin.from->kind == ORIGIN_WEAK_SLOT;
}

static void note_reads(Comparison *comparison) {
    const Lives *subject = &comparison->lives[SUBJECT];
    for (size_t i = 0; i < subject->provenances.count; i++) {
        const Provenance *provenance = subject->provenances.items[i];
        Intervals place = comparison_place(comparison, SUBJECT, provenance->origin->where);
        if (provenance->origin->origin.from->kind >= ORIGIN_MEMORY)
            fact_add(comparison,
                     (Fact){SUBJECT, FACT_READ, .about = place_key(comparison, provenance->name)},
                     &place);
    }
}

/* Any call may clear a weak reference, so a read cannot move to another interval, nor take its
 * value from there. It may go if nothing uses it, or if its own interval has written the reference.
 */
static void check_weak_reads(Comparison *comparison) {
    const Lives *lives = &comparison->lives[REFERENCE];
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Provenances *set = lives->fates[i].provenances;
        const Provenance *provenance = set->count == 1 ? set->items[0] : NULL;
        if (!life_hands_over(life) || !is_weak_read(provenance) || provenance->counterparts.count)
            continue;
        Intervals place = comparison_place(comparison, REFERENCE, provenance->origin->where),
                  use = comparison_place(comparison, REFERENCE, life->where);
        if (!fact_holds(
                comparison,
                (Fact){SUBJECT, FACT_READ, .about = place_key(comparison, provenance->name)},
                &place) &&
            !reference_does(comparison, &(Effect){0}, EFFECT_WEAK_STORE, &place) &&
            !reference_does(comparison, &(Effect){0}, EFFECT_LOCAL_WEAK_STORE, &place) &&
            find_in_subject(comparison, &use))
            report_missing(comparison, provenance->origin->where, FAULT_WEAK_ACCESS,
                           "it lacks a read of a weak reference that the reference makes");
    }
}

/* An optimiser sees all that is ever stored there. */
static bool reads_private_pointer(LLVMValueRef function) {
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        LLVMValueRef global =
            LLVMIsALoadInst(at) ? LLVMIsAGlobalVariable(LLVMGetOperand(at, 0)) : NULL;
        if (global && symbol_is_local(global) &&
            LLVMIsAConstantPointerNull(LLVMGetInitializer(global)))
            return true;
    }
    return false;
}

/* A block that outlives the function must be on the heap. */
static void check_block_copies(Comparison *comparison) {
    const Lives *lives = &comparison->lives[REFERENCE];
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Provenance *copy =
            lives->fates[i].provenances->count == 1 ? lives->fates[i].provenances->items[0] : NULL;
        bool escapes =
            life_hands_over(life) && (life->use == USE_STORE || LLVMIsAReturnInst(life->where));
        if (!escapes || !copy || operation_of(copy->origin->where).kind != OP_RETAIN_BLOCK)
            continue;
        Intervals place = comparison_place(comparison, REFERENCE, copy->origin->where);
        if (fact_holds(comparison,
                       (Fact){SUBJECT, FACT_READ, .about = place_key(comparison, copy->name)},
                       &place))
            continue;
        if (comparison->is_optimized && reads_private_pointer(function_of(copy->origin->where)))
            comparison_doubt(comparison,
                             "it lacks the copy of a block, which may be known to be nil");
        else
            report_missing(comparison, copy->origin->where, FAULT_USE_AFTER_DISPOSE,
                           "it lacks the copy of a block that the reference lets escape");
    }
}

static void check_missing_store(Comparison *comparison, const Effect *store) {
    Intervals place = comparison_place(comparison, REFERENCE, store->where);
    if (changes_weak_slot(store->kind) &&
        !fact_holds(comparison, fact_of(comparison, SUBJECT, store, store->kind), &place))
        report_missing(comparison, store->where, FAULT_WEAK_ACCESS,
                       "it lacks a change that the reference makes to a weak slot");
    /* Other memory may be found to be dead, or to hold that value already. */
    if (store->kind != EFFECT_REPLACE || !LLVMIsAGlobalVariable(store->place.value) ||
        (symbol_is_local(store->place.value) && comparison->is_optimized))
        return;
    Fact read = {SUBJECT, FACT_READ,
                 .about = fact_of(comparison, SUBJECT, store, store->kind).about};
    bool is_touched = fact_holds(comparison, read, &anywhere);
    for (EffectKind kind = EFFECT_REPLACE; kind <= EFFECT_OVERWRITE_UNREAD; kind++)
        is_touched |= fact_holds(comparison, fact_of(comparison, SUBJECT, store, kind), &anywhere);
    if (!is_touched)
        report_missing(comparison, store->where, FAULT_LEAK,
                       "it lacks a store that releases the old value in the reference");
}

void compare_effects(Comparison *comparison) {
    for (Role role = SUBJECT; role <= REFERENCE; role++)
        for (size_t i = 0; i < comparison->lives[role].graph->effects.count; i++)
            note_effect(comparison, role, &comparison->lives[role].graph->effects.items[i]);
    note_reads(comparison);
    const LifeGraph *subject = comparison->lives[SUBJECT].graph,
                    *reference = comparison->lives[REFERENCE].graph;
    for (size_t i = 0; i < subject->effects.count; i++)
        check_effect(comparison, &subject->effects.items[i]);
    if (comparison->subject->is_incomplete || comparison->is_cut_short ||
        comparison->subject->findings.count)
        return;
    for (size_t i = 0; i < reference->effects.count; i++)
        check_missing_store(comparison, &reference->effects.items[i]);
    check_weak_reads(comparison);
    check_block_copies(comparison);
}
