/* A release without !clang.imprecise_release promises that its object lives until then, used or
 * not. So the reference *pins* an object at each anchor that comes between its retain and such a
 * release. The subject must hold it at those anchors too, except where the reference itself may
 * have let go of it on another path.
 *
 * An object's life is recorded only while it is in reach. To find the anchors that follow its end,
 * the control-flow graph is searched from there, up to where a new object takes its provenance. */
#include "verify/reference/comparison.h"

#include "ir/operation.h"

static const char not_held[] = "an object with a precise lifetime is not held to its end";

typedef struct {
    Comparison *comparison;
    Role role;
    Map searched; /* a provenance and a block */
    Map origins;  /* an instruction of the subject -> the provenance that starts there */
} Search;

/* Whether it is, or is an object of the reference that cannot be told from one that is. */
static bool is_pinned_somewhere(const Comparison *comparison, Role role,
                                const Provenance *provenance) {
    if (role == SUBJECT)
        return provenance->counterparts.count &&
               reference_has(comparison, FACT_PINNED, provenance, &anywhere);
    for (size_t i = 0; i < provenance->counterparts.count; i++)
        if (is_pinned_somewhere(comparison, SUBJECT, provenance->counterparts.items[i]))
            return true;
    return false;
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
    if (search->role == REFERENCE)
        fact_add(comparison, (Fact){REFERENCE, FACT_UNHELD, .about = provenance}, &place);
    else if (must_be_held(comparison, provenance, &place))
        comparison_report(comparison,
                          (Finding){FAULT_EARLY_RELEASE, not_held, call, life->history, path,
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
           is_pinned_somewhere(search->comparison, search->role, provenance);
}

static void find_unheld_anchors(Comparison *comparison, Role role) {
    Search search = {comparison, .role = role};
    const Lives *lives = &comparison->lives[role];
    for (size_t i = 0; role == SUBJECT && i < lives->provenances.count; i++)
        map_put_pointer(comparison->arena, &search.origins,
                        lives->provenances.items[i]->origin->where, lives->provenances.items[i]);
    for (SpanWalk walk = {.lives = lives}; walk_next_span(&walk);)
        while (lets_go_of_pinned(&search, walk.span, walk.provenance) &&
               walk_next_kill_point(&walk))
            if (walk.kill_point->kind == EVENT_CALL_MAY_FREE)
                note_unheld(&search, walk.span, walk.provenance, walk.kill_point->where,
                            walk.kill_point->path);
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *end = lives->graph->records.items[i];
        const Provenances *set = lives->fates[i].provenances;
        for (unsigned j = 0; end->kind == LIFE_END && end->next && j < set->count; j++)
            if (lets_go_of_pinned(&search, end, set->items[j]))
                search_after(&search, end, set->items[j]);
    }
}

static void note_pinned(Comparison *comparison, Role role) {
    for (SpanWalk walk = {.lives = &comparison->lives[role]}; walk_next_span(&walk);)
        while (walk.fate->is_pinned && life_is_held(walk.span, walk.provenance) &&
               walk_next_kill_point(&walk)) {
            Intervals place = comparison_place(comparison, role, walk.kill_point->where);
            Fact pinned = {role, FACT_PINNED,
                           .about =
                               role == SUBJECT ? (const void *)&comparison->some : walk.provenance};
            if (pinned.about && comparison_is_at_anchor(comparison, role, walk.kill_point))
                fact_add(comparison, pinned, &place);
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
        LLVMValueRef global = LLVMIsAGlobalVariable(provenance->origin->origin.from->value);
        if (provenance->counterparts.count || !global || symbol_is_local(global) ||
            !fact_holds(comparison, pinned, &anywhere))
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
    note_pinned(comparison, REFERENCE);
    note_pinned(comparison, SUBJECT);
    find_unheld_anchors(comparison, REFERENCE);
    find_unheld_anchors(comparison, SUBJECT);
    find_vanished_objects(comparison);
}
