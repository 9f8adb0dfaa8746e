/* What a function does beside counting, interval by interval: which pool each call runs in, when
 * weak references are read and written, and what its stores do with the values that they replace.
 */
#include "verify/reference/comparison.h"

#include "ir/operation.h"
#include "support/text.h"

enum { NO_POOL = -1, SOME_POOL = -2 };

static Intervals place_of(const Comparison *comparison, Role role, LLVMValueRef where) {
    return alignment_place(&comparison->alignment, role, where);
}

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

static void note_effect(Comparison *comparison, Role role, const Effect *effect) {
    Intervals place = place_of(comparison, role, effect->where);
    if (effect->kind != EFFECT_CALL) {
        fact_add(comparison, fact_of(comparison, role, effect, effect->kind), &place);
        return;
    }
    if (!alignment_is_anchor(&comparison->alignment, role, effect->where))
        return;
    fact_add(comparison, fact_of(comparison, role, effect, EFFECT_CALL), &place);
    fact_add(comparison, (Fact){role, FACT_POOL, .number = effect->pool ? SOME_POOL : NO_POOL},
             &place);
    Intervals push = effect->pool ? place_of(comparison, role, effect->pool) : (Intervals){0};
    for (unsigned i = 0; i < push.count; i++)
        fact_add(comparison, (Fact){role, FACT_POOL, .number = push.items[i]}, &place);
}

static void report(Comparison *comparison, const Effect *effect, FaultKind kind,
                   const char *message) {
    comparison_report(
        comparison,
        (Finding){kind, message, effect->where, effect->history, effect->path,
                  .is_approximate = effect->is_approximate || !comparison->alignment.is_exact});
}

/* An optimiser that sees a callee may know that it autoreleases nothing, and needs no pool. */
static void check_pool(Comparison *comparison, const Effect *call, const Intervals *place) {
    LLVMValueRef callee = called_function(call->where);
    if (!alignment_is_anchor(&comparison->alignment, SUBJECT, call->where) ||
        (callee && !LLVMIsDeclaration(callee)) ||
        !fact_holds(comparison, fact_of(comparison, REFERENCE, call, EFFECT_CALL), place))
        return;
    Intervals push = call->pool ? place_of(comparison, SUBJECT, call->pool) : (Intervals){0};
    bool is_same =
        fact_holds(comparison,
                   (Fact){REFERENCE, FACT_POOL, .number = call->pool ? SOME_POOL : NO_POOL}, place);
    bool has_same_push = !push.count;
    for (unsigned i = 0; i < push.count; i++)
        has_same_push |=
            fact_holds(comparison, (Fact){REFERENCE, FACT_POOL, .number = push.items[i]}, place);
    if (!is_same || !has_same_push)
        report(comparison, call, FAULT_WRONG_POOL,
               "a call runs in another autorelease pool than in the reference");
}

static bool reference_has(Comparison *comparison, const Effect *effect, EffectKind kind,
                          const Intervals *place) {
    return fact_holds(comparison, fact_of(comparison, REFERENCE, effect, kind), place);
}

/* An optimiser that has read the old value before may know that it is nil. */
static void check_store(Comparison *comparison, const Effect *store, const Intervals *place) {
    bool replaces = reference_has(comparison, store, EFFECT_REPLACE, place);
    bool overwrites = reference_has(comparison, store, EFFECT_OVERWRITE, place) ||
                      reference_has(comparison, store, EFFECT_OVERWRITE_UNREAD, place);
    Fact read = {SUBJECT, FACT_READ,
                 .about = fact_of(comparison, SUBJECT, store, store->kind).about};
    bool may_be_nil =
        store->kind == EFFECT_OVERWRITE_UNREAD &&
        (fact_holds(comparison, read, place) ||
         (LLVMIsAGlobalVariable(store->place.value) && function_is_local(store->place.value)));
    if (store->kind != EFFECT_REPLACE && replaces && !overwrites && !may_be_nil)
        report(comparison, store, FAULT_LEAK,
               "a store does not release the old value, as it does in the reference");
    else if (store->kind == EFFECT_REPLACE && overwrites && !replaces)
        report(comparison, store, FAULT_OVER_RELEASE,
               "a store releases the old value, which it does not in the reference");
}

static void check_effect(Comparison *comparison, const Effect *effect) {
    Intervals place = place_of(comparison, SUBJECT, effect->where);
    if (effect->kind == EFFECT_CALL)
        check_pool(comparison, effect, &place);
    else if (effect->kind >= EFFECT_REPLACE)
        check_store(comparison, effect, &place);
    else if (effect->kind == EFFECT_STALE_STORE &&
             !reference_has(comparison, effect, effect->kind, &place))
        report(comparison, effect, FAULT_STALE_BYREF,
               "a __block variable is written at the address that it had before it may have moved");
    else if (effect->kind == EFFECT_STALE_STORE && comparison->kind == REFERENCE_UNOPTIMIZED)
        comparison_doubt(comparison, "it stores to a __block variable that may have moved, which "
                                     "only the source's own code could excuse");
    else if (effect->kind == EFFECT_WEAK_STORE &&
             !reference_has(comparison, effect, effect->kind, &place) &&
             !reference_has(comparison, effect, EFFECT_LOCAL_WEAK_STORE, &place))
        report(comparison, effect, FAULT_WEAK_ACCESS,
               "a weak reference is written where the reference does not write it");
}

/* Whether every path through its interval passes the instruction. */
static bool is_beside_anchor(const Comparison *comparison, LLVMValueRef instruction) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        if (alignment_is_anchor(&comparison->alignment, REFERENCE, at))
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

static void report_missing(Comparison *comparison, LLVMValueRef missing, const char *message) {
    Intervals place = place_of(comparison, REFERENCE, missing);
    LLVMValueRef where = find_in_subject(comparison, &place);
    if (where && is_beside_anchor(comparison, missing))
        report(comparison, &(Effect){.where = where}, FAULT_WEAK_ACCESS, message);
    else if (where)
        comparison_doubt(
            comparison,
            "it lacks a weak reference's read or write, which only dead code could excuse");
}

static bool is_weak_read(const Provenance *provenance) {
    return provenance && provenance->origin->origin.from->kind == ORIGIN_WEAK_SLOT;
}

static void note_reads(Comparison *comparison) {
    const Lives *subject = &comparison->lives[SUBJECT];
    for (size_t i = 0; i < subject->provenances.count; i++) {
        const Provenance *provenance = subject->provenances.items[i];
        Intervals place = place_of(comparison, SUBJECT, provenance->origin->where);
        if (provenance->origin->origin.from->is_read || is_weak_read(provenance))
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
        Intervals place = place_of(comparison, REFERENCE, provenance->origin->where),
                  use = place_of(comparison, REFERENCE, life->where);
        if (!fact_holds(
                comparison,
                (Fact){SUBJECT, FACT_READ, .about = place_key(comparison, provenance->name)},
                &place) &&
            !reference_has(comparison, &(Effect){0}, EFFECT_WEAK_STORE, &place) &&
            !reference_has(comparison, &(Effect){0}, EFFECT_LOCAL_WEAK_STORE, &place) &&
            find_in_subject(comparison, &use))
            report_missing(
                comparison, provenance->origin->where,
                "a weak reference is not read again after this, as it is in the reference");
    }
}

void compare_effects(Comparison *comparison) {
    const LifeGraph *subject = comparison->lives[SUBJECT].graph,
                    *reference = comparison->lives[REFERENCE].graph;
    for (size_t i = 0; i < reference->effects.count; i++)
        note_effect(comparison, REFERENCE, &reference->effects.items[i]);
    for (size_t i = 0; i < subject->effects.count; i++)
        if (subject->effects.items[i].kind == EFFECT_WEAK_STORE)
            note_effect(comparison, SUBJECT, &subject->effects.items[i]);
    note_reads(comparison);
    for (size_t i = 0; i < subject->effects.count; i++)
        check_effect(comparison, &subject->effects.items[i]);
    if (comparison->subject->is_incomplete)
        return;
    for (size_t i = 0; i < reference->effects.count; i++) {
        const Effect *effect = &reference->effects.items[i];
        Intervals place = place_of(comparison, REFERENCE, effect->where);
        if (effect->kind == EFFECT_WEAK_STORE &&
            !fact_holds(comparison, fact_of(comparison, SUBJECT, effect, effect->kind), &place))
            report_missing(comparison, effect->where,
                           "a weak reference is not written after this, as it is in the reference");
    }
    check_weak_reads(comparison);
}
