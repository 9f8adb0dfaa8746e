/* A release without !clang.imprecise_release promises that its object lives until then, used or
 * not. So the reference *pins* an object at each anchor that comes between its retain and such a
 * release. The subject must hold it at those anchors too, except where the reference itself may
 * have let go of it on another path.
 *
 * An object's life is recorded only while it is in reach. To find the anchors that follow its end,
 * the control-flow graph is searched from there, up to where a new object takes its provenance. */
#include "verify/reference/comparison.h"

#include "ir/operation.h"

enum { NEIGHBOURHOOD = 64 }; /* instructions */

static const char not_held[] = "an object with a precise lifetime is not held to its end";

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
                          (Finding){FAULT_EARLY_RELEASE, not_held, call, life->history, path,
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

/* An optimiser may read memory that this path does not need, and hold the object on those that do.
 */
static bool is_speculated(const Life *life, const Provenance *provenance) {
    return provenance->is_counted && life->history && !life->history->previous &&
           provenance->origin->origin.from->is_read;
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
                (role == SUBJECT && is_speculated(life, set->items[j])) ||
                !is_pinned_somewhere(comparison, role, set->items[j]))
                continue;
            if (life->kind == LIFE_END && life->next)
                search_after(&search, life, set->items[j]);
            for (const KillPoint *at = life->span.last;
                 life->kind == LIFE_SPAN && at != life->span.before_first; at = at->previous)
                if (at->kind == EVENT_CALL_MAY_FREE)
                    note_unheld(&search, life, set->items[j], at->where, at->path);
        }
    }
}

/* The read of a pinned object goes with its retain and release, if nothing else uses it. It may
 * also go because its value is known, but then some object is held in its place. */
static void find_vanished_objects(Comparison *comparison) {
    const Lives *subject = &comparison->lives[SUBJECT], *reference = &comparison->lives[REFERENCE];
    const Timeline *timeline = &comparison->alignment.timelines[SUBJECT];
    Fact holds_some = {SUBJECT, FACT_PINNED, .about = &comparison->some};
    for (size_t i = 0; i < subject->graph->records.count; i++) {
        const Life *life = subject->graph->records.items[i];
        for (const KillPoint *at = life->span.last;
             life->kind == LIFE_SPAN && subject->fates[i].is_pinned &&
             at != life->span.before_first;
             at = at->previous) {
            Intervals place = alignment_place(&comparison->alignment, SUBJECT, at->where);
            fact_add(comparison, holds_some, &place);
        }
    }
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

/* What a dealloc could observe or change, beside the anchors; 0 for any other instruction. */
static int64_t observation_of(LLVMValueRef instruction) {
    OperationKind kind = operation_of(instruction).kind;
    if (kind == OP_LOAD_WEAK || kind == OP_LOAD_WEAK_RETAINED || kind == OP_POOL_POP)
        return kind == OP_POOL_POP ? OP_POOL_POP : OP_LOAD_WEAK;
    if (!LLVMIsAStoreInst(instruction))
        return 0;
    LLVMValueRef global =
        LLVMIsAGlobalVariable(strip_pointer_casts(LLVMGetOperand(instruction, 1)));
    return LLVMGetVolatile(instruction) || (global && !symbol_is_local(global)) ? OP_COUNT : 0;
}

static bool is_preceded_by(LLVMValueRef release, int64_t observation) {
    LLVMValueRef at = LLVMGetPreviousInstruction(release);
    for (int left = NEIGHBOURHOOD; left && at; left--, at = LLVMGetPreviousInstruction(at))
        if (observation_of(at) == observation)
            return true;
    return false;
}

/* Goes from each precise release to the nearest anchor in its block, forwards or backwards. */
static void visit_observations(Comparison *comparison, Role role, FactKind side) {
    const Lives *lives = &comparison->lives[role];
    LLVMValueRef (*step)(LLVMValueRef) =
        side == FACT_RELEASED_BEFORE ? LLVMGetNextInstruction : LLVMGetPreviousInstruction;
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Provenance *provenance =
            lives->fates[i].provenances->count == 1 ? lives->fates[i].provenances->items[0] : NULL;
        if (life->kind != LIFE_PRECISE_RELEASE || !provenance || !provenance->counterparts.count ||
            life_is_held(life, provenance))
            continue;
        Intervals place = alignment_place(&comparison->alignment, role, life->where);
        LLVMValueRef at = step(life->where);
        for (int left = NEIGHBOURHOOD;
             left && at && !alignment_is_anchor(&comparison->alignment, role, at);
             left--, at = step(at)) {
            Fact fact = {REFERENCE, side, .number = observation_of(at)},
                 opposite = {REFERENCE, FACT_RELEASED_AFTER, .number = fact.number};
            if (fact.number && role == REFERENCE)
                fact_add_for(comparison, fact, provenance, &place);
            else if (fact.number && fact_holds_for(comparison, opposite, provenance, &place) &&
                     !fact_holds_for(comparison, fact, provenance, &place) &&
                     !is_preceded_by(life->where, fact.number))
                comparison_report(comparison,
                                  (Finding){FAULT_EARLY_RELEASE, not_held, at, life->history,
                                            life->path, .is_approximate = life->is_approximate});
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
                if (at->kind == EVENT_CALL_MAY_FREE &&
                    alignment_is_anchor(&comparison->alignment, REFERENCE, at->where))
                    fact_add(comparison, (Fact){REFERENCE, FACT_PINNED, .about = set->items[j]},
                             &place);
            }
    }
    find_unheld_anchors(comparison, REFERENCE);
    find_unheld_anchors(comparison, SUBJECT);
    find_vanished_objects(comparison);
    if (comparison->kind != REFERENCE_INPUT)
        return;
    visit_observations(comparison, REFERENCE, FACT_RELEASED_BEFORE);
    visit_observations(comparison, REFERENCE, FACT_RELEASED_AFTER);
    visit_observations(comparison, SUBJECT, FACT_RELEASED_BEFORE);
}
