/* A release without !clang.imprecise_release promises that its object lives until then, used or
 * not. So the reference *pins* an object at each anchor that comes between its retain and such a
 * release. The subject must hold it at those anchors too, except where the reference itself may
 * have let go of it on another path.
 *
 * An object's life is recorded only while it is in reach. To find the anchors that follow its end,
 * the control-flow graph is searched from there, up to where a new object takes its provenance. */
#include "verify/reference/comparison.h"

#include "ir/instruction.h"

typedef struct {
    Comparison *comparison;
    Role role;
    Map searched; /* a provenance and a block */
} Search;

/* Whether it is, or is an object of the reference that cannot be told from one that is. */
static bool is_pinned_somewhere(const Comparison *comparison, Role role,
                                const Provenance *provenance) {
    if (role == SUBJECT)
        return provenance->counterparts.count &&
               fact_holds_for(comparison, (Fact){REFERENCE, .kind = FACT_PINNED}, provenance,
                              &anywhere);
    for (size_t i = 0; i < provenance->counterparts.count; i++)
        if (is_pinned_somewhere(comparison, SUBJECT, provenance->counterparts.items[i]))
            return true;
    return false;
}

/* With several counterparts, the anchor must be pinned at each. */
static bool must_be_held(const Comparison *comparison, const Provenance *provenance,
                         const Intervals *place) {
    for (unsigned i = 0; i < place->count; i++)
        if (!fact_holds_for(comparison, (Fact){REFERENCE, .kind = FACT_PINNED}, provenance,
                            &(Intervals){.count = 1, .items = {place->items[i]}}))
            return false;
    return place->count &&
           !fact_holds_for(comparison, (Fact){REFERENCE, .kind = FACT_UNHELD}, provenance, place);
}

static void note_unheld(Search *search, const Life *life, const Provenance *provenance,
                        LLVMValueRef call, const Decision *path) {
    Comparison *comparison = search->comparison;
    if (!alignment_is_anchor(&comparison->alignment, search->role, call))
        return;
    Intervals place = alignment_place(&comparison->alignment, search->role, call);
    if (search->role == REFERENCE)
        fact_add(comparison, (Fact){REFERENCE, FACT_UNHELD, .about = provenance}, &place);
    else if (must_be_held(comparison, provenance, &place))
        comparison_report(comparison,
                          (Finding){FAULT_EARLY_RELEASE,
                                    "an object with a precise lifetime is not held to its end",
                                    call, life->history, path,
                                    .is_approximate = life->is_approximate || life->is_unsure ||
                                                      !comparison->alignment.is_exact});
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
        for (; at && at != provenance->origin->where; at = LLVMGetNextInstruction(at))
            if (ir_is_call(at))
                note_unheld(search, end, provenance, at, end->path);
        for (unsigned i = 0; !at && block_successor(block, i); i++)
            vec_push(arena, &pending, LLVMGetFirstInstruction(block_successor(block, i)));
    }
}

static void find_unheld_anchors(Comparison *comparison, Role role) {
    Search search = {comparison, .role = role};
    const Lives *lives = &comparison->lives[role];
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Provenances *set = lives->fates[i].provenances;
        for (unsigned j = 0; (life->kind == LIFE_SPAN || life->kind == LIFE_END) && j < set->count;
             j++) {
            if (life_is_held(life, set->items[j]) || life->has_unwound ||
                !is_pinned_somewhere(comparison, role, set->items[j]))
                continue;
            if (life->kind == LIFE_END && life->next)
                search_after(&search, life, set->items[j]);
            for (const KillPoint *at = life->span.last;
                 life->kind == LIFE_SPAN && at != life->span.before_first; at = at->previous)
                note_unheld(&search, life, set->items[j], at->where, at->path);
        }
    }
}

void compare_precise_lifetimes(Comparison *comparison) {
    const Lives *lives = &comparison->lives[REFERENCE];
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Provenances *set = lives->fates[i].provenances;
        for (unsigned j = 0; life->kind == LIFE_SPAN && lives->fates[i].is_pinned && j < set->count;
             j++)
            for (const KillPoint *at = life->span.last;
                 life_is_held(life, set->items[j]) && at != life->span.before_first;
                 at = at->previous) {
                Intervals place = alignment_place(&comparison->alignment, REFERENCE, at->where);
                if (alignment_is_anchor(&comparison->alignment, REFERENCE, at->where))
                    fact_add(comparison, (Fact){REFERENCE, FACT_PINNED, .about = set->items[j]},
                             &place);
            }
    }
    find_unheld_anchors(comparison, REFERENCE);
    find_unheld_anchors(comparison, SUBJECT);
}
