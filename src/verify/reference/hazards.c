/* A hazard is a kill point at which nothing holds an object that is used later. Correct code has
 * many: `self`, a for-in element and an __unsafe_unretained variable are all used on the
 * programmer's word. So a hazard is a fault only if the reference does not have it too, for the
 * same object in the same interval. Which use follows does not matter: a programmer who lets an
 * object go unheld through a call, and then uses it, has promised that the call does not free it.
 */
#include "verify/reference/comparison.h"

#include "ir/address.h"
#include "ir/operation.h"

static const char unexcused[] = "an object that it does not hold is used after it may have been "
                                "freed, which only the source's own code could excuse";

const char unexcused_stale_store[] = "it stores to a __block variable that may have moved, which "
                                     "only the source's own code could excuse";

/* Whether a hazard can be seen to be the programmer's, or no object's, without any reference. */
static bool is_plainly_excused(const Provenance *provenance) {
    return provenance && (provenance->origin->outlives_call || provenance->origin->is_unmanaged ||
                          provenance->is_data);
}

static bool is_plainly_excused_in_either(const Provenance *provenance) {
    bool is_excused = provenance && provenance->counterparts.count;
    for (size_t i = 0; is_excused && i < provenance->counterparts.count; i++)
        is_excused = is_plainly_excused(provenance->counterparts.items[i]);
    return is_excused || is_plainly_excused(provenance);
}

/* Whether a retain is still to come, of an object that is not held or that an owner already has. */
static bool awaits_retain(const SpanWalk *walk, FactKind kind) {
    if (!walk->provenance || !walk->fate->is_retained)
        return false;
    return kind == FACT_OWED ? walk->span->count + walk->provenance->credit < 0
                             : !life_is_held(walk->span, walk->provenance);
}

static bool is_hazard(const SpanWalk *walk) {
    return (walk->fate->next_use && !life_is_held(walk->span, walk->provenance)) ||
           awaits_retain(walk, FACT_OWED);
}

void judge_without_reference(Arena *arena, Explored *subject) {
    Lives lives = lives_trace(arena, subject->lives, true);
    lives_look_ahead(&lives);
    for (SpanWalk walk = {.lives = &lives}; !subject->doubt && walk_next_span(&walk);)
        if (is_hazard(&walk) && !is_plainly_excused(walk.provenance))
            subject->doubt = unexcused;
    for (size_t i = 0; i < subject->lives->effects.count && !subject->doubt; i++)
        if (subject->lives->effects.items[i].kind == EFFECT_STALE_STORE)
            subject->doubt = unexcused_stale_store;
        else if (subject->lives->effects.items[i].kind == EFFECT_WILD_ACCESS)
            subject->doubt = "it accesses memory through a wild pointer, which only the source's "
                             "own code could excuse";
}

/* In the reference, a retain that no dependent use follows is one that an optimiser may take away.
 */
static bool is_exposed(const Comparison *comparison, Role role, const SpanWalk *walk) {
    return is_hazard(walk) ||
           (role == REFERENCE && comparison->is_optimized && walk->fate->next_use &&
            !walk->span->is_pooled && !walk->fate->has_dependent_use);
}

static void note_exposed(Comparison *comparison, Role role) {
    for (SpanWalk walk = {.lives = &comparison->lives[role]}; walk_next_span(&walk);) {
        FactKind kind =
            walk.span->is_unsure && role == REFERENCE ? FACT_MAYBE_EXPOSED : FACT_EXPOSED;
        while (is_exposed(comparison, role, &walk) && walk_next_kill_point(&walk)) {
            Intervals place = comparison_place(comparison, role, walk.kill_point->where);
            fact_add_for(comparison, (Fact){role, .kind = kind}, walk.provenance, &place);
            if (!is_hazard(&walk))
                fact_add_for(comparison, (Fact){role, .kind = FACT_DISPENSABLE}, walk.provenance,
                             &place);
            for (FactKind late = FACT_RETAINED_LATE; late <= FACT_OWED; late++)
                if (awaits_retain(&walk, late))
                    fact_add_for(comparison, (Fact){role, .kind = late}, walk.provenance, &place);
        }
    }
}

/* Whether the subject has a hazard on it. */
static bool is_at_issue(const Comparison *comparison, Role role, const Provenance *provenance) {
    Fact exposed = {SUBJECT, FACT_EXPOSED, .about = provenance};
    return provenance && provenance->counterparts.count &&
           (role == REFERENCE ? fact_holds(comparison, exposed, &anywhere)
                              : fact_holds_for(comparison, exposed, provenance, &anywhere));
}

/* Most objects are held at every kill point in both versions, and listing those would take time. */
static void note_held(Comparison *comparison, Role role) {
    for (SpanWalk walk = {.lives = &comparison->lives[role]}; walk_next_span(&walk);) {
        if (!life_is_held(walk.span, walk.provenance) || is_exposed(comparison, role, &walk) ||
            !is_at_issue(comparison, role, walk.provenance))
            continue;
        while (walk_next_kill_point(&walk)) {
            Intervals place = comparison_place(comparison, role, walk.kill_point->where);
            fact_add_for(comparison, (Fact){role, .kind = FACT_HELD}, walk.provenance, &place);
            if (walk.fate->next_use && comparison_is_at_anchor(comparison, role, walk.kill_point))
                fact_add_for(comparison, (Fact){role, .kind = FACT_HELD_AT_ANCHOR}, walk.provenance,
                             &place);
        }
    }
}

static bool is_counted(const Provenance *provenance) {
    for (size_t i = 0; i < provenance->counterparts.count; i++)
        if (provenance->counterparts.items[i]->is_counted)
            return true;
    return provenance->is_counted;
}

/* No optimiser can know that this call leaves that variable alone. */
static bool may_overwrite(LLVMValueRef call, const Provenance *provenance) {
    LLVMValueRef global = LLVMIsAGlobalVariable(provenance->origin->origin.from->value),
                 callee = called_function(call);
    return global && !symbol_is_local(global) &&
           (!callee || (LLVMIsDeclaration(callee) &&
                        !find_attribute(call, LLVMAttributeFunctionIndex, "memory")));
}

typedef enum { EXCUSED, UNCLEAR, NEW } Novelty;

/* The reference does not have this hazard, as far as can be seen. */
static Novelty judge_unmatched(const Comparison *comparison, const SpanWalk *hazard,
                               const Intervals *place) {
    const Provenance *provenance = hazard->provenance;
    if (!provenance || provenance_was_shared(provenance))
        return UNCLEAR;
    LLVMValueRef where = hazard->kill_point->where;
    bool is_call = hazard->kill_point->kind == EVENT_CALL_MAY_FREE,
         is_known = provenance->counterparts.count;
    bool is_aligned = comparison->alignment.is_exact &&
                      (!is_call || alignment_is_anchor(&comparison->alignment, SUBJECT, where));
    bool is_relied_on = is_known && reference_has(comparison, FACT_EXPOSED, provenance, &anywhere);
    if (is_known && reference_has(comparison, FACT_HELD, provenance, place))
        return is_aligned || !is_relied_on ? NEW : UNCLEAR;
    /* The reference uses it before anything could free it, or reads it again afterwards. */
    if ((is_relied_on && !is_call) || (is_plainly_excused(provenance) && !is_counted(provenance)))
        return EXCUSED;
    Intervals use = comparison_place(comparison, SUBJECT, hazard->fate->next_use->where);
    bool is_used_there =
        fact_holds(comparison, (Fact){REFERENCE, FACT_USED, .about = &comparison->some}, &use);
    return is_aligned && is_used_there && (is_call ? may_overwrite(where, provenance) : is_known)
               ? NEW
               : UNCLEAR;
}

/* No hazard of the programmer's excuses a retain that has sunk past a kill point. */
static bool is_retained_too_late(const Comparison *comparison, const SpanWalk *hazard,
                                 const Intervals *place) {
    const Provenance *provenance = hazard->provenance;
    if (awaits_retain(hazard, FACT_OWED))
        return !reference_has(comparison, FACT_OWED, provenance, &anywhere);
    return awaits_retain(hazard, FACT_RETAINED_LATE) &&
           hazard->kill_point->kind == EVENT_CALL_MAY_FREE &&
           !reference_has(comparison, FACT_RETAINED_LATE, provenance, &anywhere) &&
           reference_has(comparison, FACT_DISPENSABLE, provenance, place);
}

static Novelty judge_hazard(const Comparison *comparison, const SpanWalk *hazard,
                            const Intervals *place) {
    const Provenance *provenance = hazard->provenance;
    bool is_known = provenance && provenance->counterparts.count;
    if (is_known && is_retained_too_late(comparison, hazard, place))
        return provenance_was_shared(provenance) ? UNCLEAR : NEW;
    /* Where the reference never holds the object, there is no protection to lose. */
    if (is_known && !reference_has(comparison, FACT_HELD, provenance, &anywhere) &&
        reference_has(comparison, FACT_EXPOSED, provenance, &anywhere))
        return EXCUSED;
    if (reference_has(comparison, FACT_EXPOSED, provenance, place)) {
        /* If it holds it there on other paths, so should the subject. */
        bool is_also_held =
            is_known && reference_has(comparison, FACT_HELD_AT_ANCHOR, provenance, place);
        return !is_also_held ||
                       fact_holds_for(comparison, (Fact){SUBJECT, .kind = FACT_HELD_AT_ANCHOR},
                                      provenance, place)
                   ? EXCUSED
                   : UNCLEAR;
    }
    /* An optimiser may forward a store to a later read, which then has no counterpart. */
    bool may_be_forwarded =
        comparison->is_optimized && hazard->kill_point->kind == EVENT_RELEASE_MAY_FREE &&
        fact_holds(comparison,
                   (Fact){REFERENCE, FACT_RETAINED_LATE, .about = &comparison->unmatched}, place);
    return may_be_forwarded || reference_has(comparison, FACT_MAYBE_EXPOSED, provenance, place)
               ? UNCLEAR
               : judge_unmatched(comparison, hazard, place);
}

static void report_hazard(Comparison *comparison, const SpanWalk *hazard,
                          const KillPoint *kill_point) {
    const Life *span = hazard->span, *use = hazard->fate->next_use;
    const Event *death =
        ARENA_BOX(comparison->arena, Event, span->history, kill_point->kind, kill_point->where,
                  kill_point->path, .count = span->history->count);
    comparison_report(comparison,
                      (Finding){FAULT_UNPROTECTED_USE,
                                "an object is used after it may have been freed", use->where, death,
                                kill_point->path,
                                .is_approximate = span->is_approximate || span->is_unsure ||
                                                  use->is_approximate});
}

/* A callee that returns its argument has kept it alive for the retain of its result. */
static bool is_returned_by(LLVMValueRef call, const Life *use) {
    bool claims_result = use && ir_is_call(call) &&
                         (use->where == call ? operation_of(call).attached != OP_NONE
                                             : operation_of(use->where).kind == OP_RETAIN_RESULT &&
                                                   LLVMGetOperand(use->where, 0) == call);
    for (unsigned i = 0; claims_result && i < LLVMGetNumArgOperands(call); i++)
        if (find_attribute(call, i + 1, "returned"))
            return true;
    return false;
}

/* Of a span's new hazards, the earliest tells the story best. */
static void check_span(Comparison *comparison, SpanWalk *walk) {
    const KillPoint *earliest = NULL;
    while (walk_next_kill_point(walk)) {
        if (is_returned_by(walk->kill_point->where, walk->fate->next_use))
            continue;
        Intervals place = comparison_place(comparison, SUBJECT, walk->kill_point->where);
        Novelty novelty = judge_hazard(comparison, walk, &place);
        /* If it comes from a join, a single path will tell. */
        if (novelty == NEW || (novelty == UNCLEAR && walk->span->is_unsure))
            earliest = walk->kill_point;
        else if (novelty == UNCLEAR)
            comparison_doubt(comparison,
                             "an object that it does not hold is used after it may have been "
                             "freed, and it cannot be told whether its reference does the same");
        else if (comparison->kind == REFERENCE_UNOPTIMIZED &&
                 !is_plainly_excused_in_either(walk->provenance))
            comparison_doubt(comparison, unexcused);
    }
    if (earliest)
        report_hazard(comparison, walk, earliest);
}

static void note_uses(Comparison *comparison) {
    const LifeGraph *graph = comparison->lives[REFERENCE].graph;
    for (size_t i = 0; i < graph->records.count; i++)
        if (graph->records.items[i]->kind == LIFE_USE) {
            Intervals place =
                comparison_place(comparison, REFERENCE, graph->records.items[i]->where);
            fact_add(comparison, (Fact){REFERENCE, FACT_USED, .about = &comparison->some}, &place);
        }
}

/* Inlined C++ reads and writes through many pointers that no declaration describes. */
static bool is_cxx_data(const Comparison *comparison, const SpanWalk *hazard) {
    const Life *use = hazard->fate->next_use;
    if (!comparison->has_cxx || !hazard->provenance || !use || use->use != USE_ACCESS)
        return false;
    bool is_indexed =
        LLVMIsAGetElementPtrInst(use->where) && !loaded_ivar_offset(LLVMGetOperand(use->where, 1));
    return is_indexed || !is_counted(hazard->provenance);
}

void compare_hazards(Comparison *comparison) {
    note_exposed(comparison, SUBJECT);
    if (!fact_holds(comparison, (Fact){SUBJECT, FACT_EXPOSED, .about = &comparison->some},
                    &anywhere))
        return;
    note_uses(comparison);
    note_exposed(comparison, REFERENCE);
    note_held(comparison, REFERENCE);
    note_held(comparison, SUBJECT);
    for (SpanWalk walk = {.lives = &comparison->lives[SUBJECT]}; walk_next_span(&walk);) {
        if (is_hazard(&walk))
            summaries_check_hazard(comparison, walk.provenance);
        if (is_hazard(&walk) && !is_cxx_data(comparison, &walk))
            check_span(comparison, &walk);
    }
}
