/* A hazard is a kill point at which nothing holds an object that is used later. Correct code has
 * many: `self`, a for-in element and an __unsafe_unretained variable are all used on the
 * programmer's word. So a hazard is a fault only if the reference does not have it too, for the
 * same object in the same interval. Which use follows does not matter: a programmer who lets an
 * object go unheld through a call, and then uses it, has promised that the call does not free it.
 */
#include "verify/reference/comparison.h"

#include "ir/operation.h"

static const char unexcused[] = "an object that it does not hold is used after it may have been "
                                "freed, which only the source's own code could excuse";

/* Whether a hazard can be seen to be the programmer's, or no object's, without any reference. */
static bool is_plainly_excused(const Provenance *provenance) {
    return provenance && (provenance->origin->origin.outlives_call ||
                          provenance->origin->origin.is_unmanaged || provenance->is_data);
}

void judge_without_reference(Arena *arena, Explored *subject) {
    Lives lives = lives_trace(arena, subject->lives, true);
    lives_look_ahead(&lives);
    for (size_t i = 0; i < subject->lives->records.count && !subject->doubt; i++) {
        const Life *life = subject->lives->records.items[i];
        const Fate *fate = &lives.fates[i];
        for (unsigned j = 0;
             life->kind == LIFE_SPAN && fate->next_use && j < provenance_count(fate->provenances);
             j++)
            if (!life_is_held(life, provenance_at(fate->provenances, j)) &&
                !is_plainly_excused(provenance_at(fate->provenances, j)))
                subject->doubt = unexcused;
    }
    for (size_t i = 0; i < subject->lives->effects.count && !subject->doubt; i++)
        if (subject->lives->effects.items[i].kind == EFFECT_STALE_STORE)
            subject->doubt = "it stores to a __block variable that may have moved, which only the "
                             "source's own code could excuse";
}

/* One kill point of one span, for one of the objects that it may be the life of. */
typedef struct {
    const Life *span;
    const Fate *fate;
    Provenance *provenance;
    const KillPoint *kill_point;
    Intervals place;
} Passage;

typedef void PassageVisitor(Comparison *comparison, Role role, const Passage *passage);

static void visit_passages(Comparison *comparison, Role role,
                           bool (*is_wanted)(const Comparison *, const Passage *),
                           PassageVisitor *visit) {
    const Lives *lives = &comparison->lives[role];
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        Passage passage = {lives->graph->records.items[i], .fate = &lives->fates[i]};
        const Provenances *set = passage.fate->provenances;
        for (unsigned j = 0; passage.span->kind == LIFE_SPAN && j < provenance_count(set); j++) {
            passage.provenance = provenance_at(set, j);
            if (!is_wanted(comparison, &passage))
                continue;
            for (passage.kill_point = passage.span->span.last;
                 passage.kill_point != passage.span->span.before_first;
                 passage.kill_point = passage.kill_point->previous) {
                passage.place =
                    alignment_place(&comparison->alignment, role, passage.kill_point->where);
                visit(comparison, role, &passage);
            }
        }
    }
}

static bool is_unheld(const Comparison *comparison, const Passage *passage) {
    (void)comparison;
    return passage->fate->next_use && !life_is_held(passage->span, passage->provenance);
}

/* A retain that no dependent use follows is one that an optimiser may take away. */
static bool is_unprotected(const Comparison *comparison, const Passage *passage) {
    return is_unheld(comparison, passage) ||
           (comparison->is_optimized && passage->fate->next_use && !passage->span->is_pooled &&
            !passage->fate->has_dependent_use);
}

static void note_exposed(Comparison *comparison, Role role, const Passage *passage) {
    FactKind kind =
        passage->span->is_unsure && role == REFERENCE ? FACT_MAYBE_EXPOSED : FACT_EXPOSED;
    fact_add_for(comparison, (Fact){role, .kind = kind}, passage->provenance, &passage->place);
}

/* Most objects are held at every kill point in both versions, and listing those would take time. */
static bool is_held_and_at_issue(const Comparison *comparison, const Passage *passage) {
    const Provenance *provenance = passage->provenance;
    Fact exposed = {SUBJECT, FACT_EXPOSED, .about = provenance};
    return provenance && life_is_held(passage->span, provenance) &&
           !is_unprotected(comparison, passage) &&
           (fact_holds(comparison, exposed, &anywhere) ||
            (provenance->counterparts.count &&
             fact_holds_for(comparison, exposed, provenance, &anywhere)));
}

static void note_held(Comparison *comparison, Role role, const Passage *passage) {
    fact_add_for(comparison, (Fact){role, .kind = FACT_HELD}, passage->provenance, &passage->place);
    if (passage->fate->next_use && passage->kill_point->kind == EVENT_CALL_MAY_FREE &&
        alignment_is_anchor(&comparison->alignment, role, passage->kill_point->where))
        fact_add_for(comparison, (Fact){role, .kind = FACT_HELD_AT_ANCHOR}, passage->provenance,
                     &passage->place);
}

static bool reference_has(const Comparison *comparison, FactKind kind, const Provenance *provenance,
                          const Intervals *place) {
    return fact_holds_for(comparison, (Fact){REFERENCE, .kind = kind}, provenance, place);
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
static Novelty judge_unmatched(const Comparison *comparison, const Passage *hazard) {
    const Provenance *provenance = hazard->provenance;
    if (!provenance || provenance_was_shared(provenance))
        return UNCLEAR;
    LLVMValueRef where = hazard->kill_point->where;
    bool is_call = hazard->kill_point->kind == EVENT_CALL_MAY_FREE,
         is_known = provenance->counterparts.count;
    bool is_aligned = comparison->alignment.is_exact &&
                      (!is_call || alignment_is_anchor(&comparison->alignment, SUBJECT, where));
    bool is_relied_on = is_known && reference_has(comparison, FACT_EXPOSED, provenance, &anywhere);
    if (is_known && reference_has(comparison, FACT_HELD, provenance, &hazard->place))
        return is_aligned || !is_relied_on ? NEW : UNCLEAR;
    /* The reference uses it before anything could free it, or reads it again afterwards. */
    if ((is_relied_on && !is_call) || (is_plainly_excused(provenance) && !is_counted(provenance)))
        return EXCUSED;
    Intervals use = alignment_place(&comparison->alignment, SUBJECT, hazard->fate->next_use->where);
    bool is_used_there =
        fact_holds(comparison, (Fact){REFERENCE, FACT_USED, .about = &comparison->some}, &use);
    return is_aligned && is_used_there && (is_call ? may_overwrite(where, provenance) : is_known)
               ? NEW
               : UNCLEAR;
}

static Novelty judge_hazard(const Comparison *comparison, const Passage *hazard) {
    const Provenance *provenance = hazard->provenance;
    bool is_known = provenance && provenance->counterparts.count;
    /* Where the reference never holds the object, there is no protection to lose. */
    if (is_known && !reference_has(comparison, FACT_HELD, provenance, &anywhere) &&
        reference_has(comparison, FACT_EXPOSED, provenance, &anywhere))
        return EXCUSED;
    if (reference_has(comparison, FACT_EXPOSED, provenance, &hazard->place)) {
        /* If it holds it there on other paths, so should the subject. */
        bool is_also_held =
            is_known && reference_has(comparison, FACT_HELD_AT_ANCHOR, provenance, &hazard->place);
        return !is_also_held ||
                       fact_holds_for(comparison, (Fact){SUBJECT, .kind = FACT_HELD_AT_ANCHOR},
                                      provenance, &hazard->place)
                   ? EXCUSED
                   : UNCLEAR;
    }
    return reference_has(comparison, FACT_MAYBE_EXPOSED, provenance, &hazard->place)
               ? UNCLEAR
               : judge_unmatched(comparison, hazard);
}

static void report_hazard(Comparison *comparison, const Passage *hazard) {
    const KillPoint *kill_point = hazard->kill_point;
    /* A span's kill points come latest first, and the earliest tells the story best. */
    FindingVec *findings = &comparison->subject->findings;
    if (findings->count && vec_last(findings).kind == FAULT_UNPROTECTED_USE &&
        vec_last(findings).history->previous == hazard->span->history &&
        vec_last(findings).instruction == hazard->fate->next_use->where)
        findings->count -= vec_last(findings).is_approximate >= hazard->span->is_approximate;
    comparison_report(
        comparison,
        (Finding){FAULT_UNPROTECTED_USE, "an object is used after it may have been freed",
                  hazard->fate->next_use->where,
                  ARENA_BOX(comparison->arena, Event, hazard->span->history, kill_point->kind,
                            kill_point->where, kill_point->path,
                            .count = hazard->span->history->count),
                  kill_point->path,
                  .is_approximate = hazard->span->is_approximate || hazard->span->is_unsure ||
                                    hazard->fate->next_use->is_approximate});
}

static void check_hazard(Comparison *comparison, Role role, const Passage *hazard) {
    (void)role;
    Novelty novelty = judge_hazard(comparison, hazard);
    /* If it comes from a join, a single path will tell. */
    if (novelty == NEW || (novelty == UNCLEAR && hazard->span->is_unsure))
        report_hazard(comparison, hazard);
    else if (novelty == UNCLEAR)
        comparison_doubt(comparison,
                         "an object that it does not hold is used after it may have been freed, "
                         "and it cannot be told whether its reference does the same");
    else if (comparison->kind == REFERENCE_UNOPTIMIZED && !is_plainly_excused(hazard->provenance))
        comparison_doubt(comparison, unexcused);
}

static void note_uses(Comparison *comparison) {
    const LifeGraph *graph = comparison->lives[REFERENCE].graph;
    for (size_t i = 0; i < graph->records.count; i++)
        if (graph->records.items[i]->kind == LIFE_USE) {
            Intervals place =
                alignment_place(&comparison->alignment, REFERENCE, graph->records.items[i]->where);
            fact_add(comparison, (Fact){REFERENCE, FACT_USED, .about = &comparison->some}, &place);
        }
}

void compare_hazards(Comparison *comparison) {
    visit_passages(comparison, SUBJECT, is_unheld, note_exposed);
    if (!fact_holds(comparison, (Fact){SUBJECT, FACT_EXPOSED, .about = &comparison->some},
                    &anywhere))
        return;
    note_uses(comparison);
    visit_passages(comparison, REFERENCE, is_unprotected, note_exposed);
    visit_passages(comparison, REFERENCE, is_held_and_at_issue, note_held);
    visit_passages(comparison, SUBJECT, is_held_and_at_issue, note_held);
    visit_passages(comparison, SUBJECT, is_unheld, check_hazard);
}
