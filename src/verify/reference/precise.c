/* A release without !clang.imprecise_release promises that its object lives until then, used or
 * not. So the reference *pins* an object at each anchor that comes between its retain and such a
 * release. The subject must hold it at those anchors too, except where the reference itself may
 * have let go of it on another path.
 *
 * An object's life is recorded only while it is in reach. To find the anchors that follow its end,
 * the control-flow graph is searched from there, up to where a new object takes its provenance.
 * Every object may be pinned at every anchor, so those are listed only where the subject lets
 * go of an object before an anchor. */
#include "verify/reference/comparison.h"

#include "ir/operation.h"

static const char not_held[] = "an object with a precise lifetime is not held to its end";

/* An anchor at which the subject does not hold an object. */
typedef struct {
    const Life *life;
    const Provenance *provenance;
    LLVMValueRef call;
    const Decision *path;
} Gap;

typedef VEC(Gap) GapVec;

typedef struct {
    Comparison *comparison;
    Role role;
    Map searched; /* a provenance and a block */
    Map origins;  /* an instruction of the subject -> the provenance that starts there */
    GapVec gaps;
} Search;

/* For an object of the subject, whether a counterpart is pinned. */
static bool is_of_interest(Role role, const Provenance *provenance) {
    for (size_t i = 0; role == SUBJECT && i < provenance->counterparts.count; i++)
        if (provenance->counterparts.items[i]->is_pinned)
            return true;
    return provenance->is_in_question || (role == SUBJECT && provenance->is_summarized);
}

static bool may_have_vanished(const Provenance *provenance) {
    LLVMValueRef global = LLVMIsAGlobalVariable(provenance->origin->origin.from->value);
    return provenance->is_pinned && !provenance->counterparts.count && global &&
           !symbol_is_local(global);
}

/* With several counterparts, the anchor must be pinned at each. */
static bool must_be_held(const Comparison *comparison, const Provenance *provenance,
                         const Intervals *place) {
    for (unsigned i = 0; i < place->count; i++)
        if (!reference_has(comparison, FACT_PINNED, provenance,
                           &(Intervals){.count = 1, .items = {place->items[i]}}))
            return false;
    return place->count && !reference_has(comparison, FACT_UNHELD, provenance, place);
}

static void note_unheld(Search *search, const Life *life, const Provenance *provenance,
                        LLVMValueRef call, const Decision *path) {
    Comparison *comparison = search->comparison;
    if (!alignment_is_anchor(&comparison->alignment, search->role, call))
        return;
    Intervals place = comparison_place(comparison, search->role, call);
    if (search->role == REFERENCE) {
        fact_add(comparison, (Fact){REFERENCE, FACT_UNHELD, .about = provenance}, &place);
        return;
    }
    vec_push(comparison->arena, &search->gaps, (Gap){life, provenance, call, path});
    for (size_t i = 0; i < provenance->counterparts.count; i++)
        provenance->counterparts.items[i]->is_in_question = true;
    for (unsigned i = 0; i < place.count; i++)
        comparison->alignment.timelines[REFERENCE].anchors.items[place.items[i]].is_in_question =
            true;
}

static void judge_gap(Comparison *comparison, const Gap *gap) {
    const Life *life = gap->life;
    Intervals place = comparison_place(comparison, SUBJECT, gap->call);
    if (gap->provenance->is_summarized)
        summaries_check_unheld(comparison, &place);
    if (must_be_held(comparison, gap->provenance, &place))
        comparison_report(comparison,
                          (Finding){FAULT_EARLY_RELEASE, not_held, gap->call, life->history,
                                    gap->path,
                                    .is_approximate = life->is_approximate || life->is_unsure ||
                                                      !comparison->alignment.is_exact});
}

/* An optimiser that copies code, as when it peels a loop, gives an object several origins. */
static bool starts_anew(const Search *search, const Provenance *provenance, LLVMValueRef at) {
    const Provenance *other = map_get_pointer(&search->origins, at);
    for (size_t i = 0; other && i < other->counterparts.count; i++)
        for (size_t j = 0; j < provenance->counterparts.count; j++)
            if (other->counterparts.items[i] == provenance->counterparts.items[j])
                return true;
    return at == provenance->origin->where;
}

static void search_after(Search *search, const Life *end, const Provenance *provenance) {
    Arena *arena = search->comparison->arena;
    VEC(LLVMValueRef) pending = {0};
    /* A path that is stored in the middle of a block goes on there. */
    vec_push(arena, &pending,
             LLVMIsATerminatorInst(end->where) ? LLVMGetFirstInstruction(end->next)
                                               : LLVMGetNextInstruction(end->where));
    while (pending.count) {
        LLVMValueRef at = pending.items[--pending.count];
        const void *key[] = {provenance, at};
        if (!at || map_get_bytes(&search->searched, key, sizeof key))
            continue;
        map_put_bytes(arena, &search->searched, key, sizeof key, at);
        LLVMBasicBlockRef block = LLVMGetInstructionParent(at);
        for (; at && !starts_anew(search, provenance, at); at = LLVMGetNextInstruction(at))
            if (ir_is_call(at))
                note_unheld(search, end, provenance, at, end->path);
        for (unsigned i = 0; !at && block_successor(block, i); i++)
            vec_push(arena, &pending, LLVMGetFirstInstruction(block_successor(block, i)));
    }
}

/* An optimiser may read memory that this path does not need, and hold the object on those that do.
 */
static bool is_speculated(const Life *life, const Provenance *provenance) {
    return provenance->is_counted && life->history && !life->history->previous &&
           provenance->origin->origin.from->is_read;
}

static bool lets_go_of_pinned(const Search *search, const Life *life,
                              const Provenance *provenance) {
    return provenance && !life_is_held(life, provenance) && !life->has_unwound &&
           !(search->role == SUBJECT && is_speculated(life, provenance)) &&
           is_of_interest(search->role, provenance);
}

static GapVec find_unheld_anchors(Comparison *comparison, Role role) {
    Search search = {comparison, .role = role};
    const Lives *lives = &comparison->lives[role];
    for (size_t i = 0; role == SUBJECT && i < lives->provenances.count; i++)
        map_put_pointer(comparison->arena, &search.origins,
                        lives->provenances.items[i]->origin->where, lives->provenances.items[i]);
    for (SpanWalk walk = {.lives = lives}; walk_next_span(&walk);)
        while (lets_go_of_pinned(&search, walk.span, walk.provenance) && walk_next_call(&walk))
            note_unheld(&search, walk.span, walk.provenance, walk.kill_point->where,
                        walk.kill_point->path);
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *end = lives->graph->records.items[i];
        const Provenances *set = lives->fates[i].provenances;
        for (unsigned j = 0; end->kind == LIFE_END && end->next && j < set->count; j++)
            if (lets_go_of_pinned(&search, end, set->items[j]))
                search_after(&search, end, set->items[j]);
    }
    return search.gaps;
}

static bool is_pinning(const SpanWalk *walk) {
    return walk->fate->is_pinned && life_is_held(walk->span, walk->provenance);
}

/* An object whose read has vanished has no counterpart to put it in question. */
static bool mark_pinned(Comparison *comparison) {
    bool has_vanished = false;
    for (SpanWalk walk = {.lives = &comparison->lives[REFERENCE]}; walk_next_span(&walk);) {
        Provenance *provenance = provenance_at(walk.fate->provenances, walk.next_provenance - 1);
        while (provenance && !provenance->is_pinned && is_pinning(&walk) && walk_next_call(&walk)) {
            provenance->is_pinned = comparison_is_at_anchor(comparison, REFERENCE, walk.kill_point);
            provenance->is_in_question = may_have_vanished(provenance);
            has_vanished |= provenance->is_in_question;
        }
    }
    return has_vanished;
}

static void note_pinned(Comparison *comparison, Role role) {
    const Anchor *anchors = comparison->alignment.timelines[REFERENCE].anchors.items;
    for (SpanWalk walk = {.lives = &comparison->lives[role]}; walk_next_span(&walk);) {
        Fact pinned = {role, FACT_PINNED,
                       .about =
                           role == SUBJECT ? (const void *)&comparison->some : walk.provenance};
        bool is_wanted = role == SUBJECT || (walk.provenance && walk.provenance->is_in_question);
        while (is_wanted && is_pinning(&walk) && walk_next_call(&walk))
            if (comparison_is_at_anchor(comparison, role, walk.kill_point)) {
                Intervals place = comparison_place(comparison, role, walk.kill_point->where);
                if (role == SUBJECT || may_have_vanished(walk.provenance) ||
                    anchors[place.items[0]].is_in_question)
                    fact_add(comparison, pinned, &place);
            }
    }
}

/* The read of a pinned object goes with its retain and release, if nothing else uses it. It may
 * also go because its value is known, but then some object is held in its place. */
static void find_vanished_objects(Comparison *comparison) {
    const Lives *reference = &comparison->lives[REFERENCE];
    const Timeline *timeline = &comparison->alignment.timelines[SUBJECT];
    Fact holds_some = {SUBJECT, FACT_PINNED, .about = &comparison->some};
    for (size_t i = 0; i < reference->provenances.count; i++) {
        const Provenance *provenance = reference->provenances.items[i];
        Fact pinned = {REFERENCE, FACT_PINNED, .about = provenance};
        if (!may_have_vanished(provenance))
            continue;
        for (size_t j = 1; j < timeline->anchors.count; j++) {
            const Anchor *anchor = &timeline->anchors.items[j];
            if (anchor->counterparts.count == 1 &&
                fact_holds(comparison, pinned, &anchor->counterparts) &&
                !fact_holds(comparison, holds_some, &anchor->counterparts)) {
                comparison_report(comparison,
                                  (Finding){FAULT_EARLY_RELEASE, not_held, anchor->call,
                                            .is_approximate = !comparison->alignment.is_exact});
                break;
            }
        }
    }
}

void compare_precise_lifetimes(Comparison *comparison) {
    bool has_vanished = mark_pinned(comparison);
    GapVec gaps = find_unheld_anchors(comparison, SUBJECT);
    note_pinned(comparison, REFERENCE);
    find_unheld_anchors(comparison, REFERENCE);
    for (size_t i = 0; i < gaps.count; i++)
        judge_gap(comparison, &gaps.items[i]);
    if (has_vanished && !comparison->is_cut_short) {
        note_pinned(comparison, SUBJECT);
        find_vanished_objects(comparison);
    }
}
