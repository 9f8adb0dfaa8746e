/* Between two calls there may be other things that a dealloc can observe or change: a weak read, a
 * pool's pop, a store to a global. A precise release that the reference makes after one of those
 * must not come before it. They are looked for near each release, in its own block. */
#include "verify/reference/comparison.h"

#include "ir/operation.h"

enum { NEIGHBOURHOOD = 64 }; /* instructions */

/* A number for each kind of such instruction, and 0 for any other. */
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
        Intervals place = comparison_place(comparison, role, life->where);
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
                                  (Finding){FAULT_EARLY_RELEASE,
                                            "a precise release comes earlier than in the reference",
                                            at, life->history, life->path,
                                            .is_approximate = life->is_approximate});
        }
    }
}

void compare_precise_releases(Comparison *comparison) {
    visit_observations(comparison, REFERENCE, FACT_RELEASED_BEFORE);
    visit_observations(comparison, REFERENCE, FACT_RELEASED_AFTER);
    visit_observations(comparison, SUBJECT, FACT_RELEASED_BEFORE);
}
