/* The life of an object that becomes anonymous (model/summary.c) is recorded only up to there, and
 * all anonymous objects share one provenance. So no two versions can be compared on such an object,
 * and there is a doubt wherever that would be needed:
 *
 * - the subject has a hazard on one;
 * - the subject has let go of one at an anchor where the reference holds one, and so may pin it. */
#include "verify/reference/comparison.h"

static void doubt(Comparison *comparison) {
    comparison_doubt(comparison, "it matters which of its summarised objects is which");
}

static void mark_summarized(Comparison *comparison, const Lives *lives) {
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Provenances *set = lives->fates[i].provenances;
        if (life->kind != LIFE_USE || life->use != USE_SUMMARY)
            continue;
        if (!set->count)
            doubt(comparison);
        for (unsigned j = 0; j < set->count; j++) {
            Provenance *provenance = set->items[j];
            provenance->is_summarized = true;
            for (size_t k = 0; k < provenance->counterparts.count; k++)
                provenance->counterparts.items[k]->is_summarized = true;
        }
    }
}

static void note_held_at(Comparison *comparison, LLVMValueRef call) {
    Intervals place = comparison_place(comparison, REFERENCE, call);
    if (alignment_is_anchor(&comparison->alignment, REFERENCE, call))
        fact_add(comparison, (Fact){REFERENCE, .kind = FACT_HELD_SUMMARIZED}, &place);
}

void summaries_note(Comparison *comparison) {
    const Lives *reference = &comparison->lives[REFERENCE];
    mark_summarized(comparison, &comparison->lives[SUBJECT]);
    mark_summarized(comparison, reference);
    for (size_t i = 0; i < reference->graph->calls_over_runs.count; i++)
        note_held_at(comparison, reference->graph->calls_over_runs.items[i]);
    for (SpanWalk walk = {.lives = reference}; walk_next_span(&walk);)
        while ((!walk.provenance || walk.provenance->is_summarized) &&
               life_is_held(walk.span, walk.provenance) && walk_next_call(&walk))
            note_held_at(comparison, walk.kill_point->where);
}

void summaries_check_hazard(Comparison *comparison, const Provenance *provenance) {
    if (provenance ? provenance->is_summarized : comparison->subject->is_summarized)
        doubt(comparison);
}

void summaries_check_unheld(Comparison *comparison, const Intervals *place) {
    if (fact_holds(comparison, (Fact){REFERENCE, .kind = FACT_HELD_SUMMARIZED}, place))
        doubt(comparison);
}
