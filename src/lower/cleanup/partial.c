/* Cleanups that hold only while an expression is under way, or that outlast it.
 *
 * A partial cleanup guards what is half built, such as the first fields of a list, in case the rest
 * throws or jumps away. It is deactivated once the whole has an owner. An extended cleanup, such as
 * a block literal's, belongs to the enclosing scope but cannot be pushed beneath the expression's
 * own. So a partial one stands in for it, and it is pushed again when the full expression has
 * ended. */
#include "lower/cleanup/stack.h"

LLVMValueRef cleanup_placeholder(Lowering *lw) {
    return LLVMBuildFreeze(lw->b->llvm, ir_const_poison(lw->ir->i1).ref, "");
}

ScopeDepth cleanup_push_partial(Lowering *lw, Cleanup cleanup) {
    return cleanup_push_partial_from(lw, cleanup, cleanup_placeholder(lw));
}

ScopeDepth cleanup_push_partial_from(Lowering *lw, Cleanup cleanup, LLVMValueRef dominator) {
    ScopeDepth depth = cleanup_push_temporary(lw, cleanup);
    vec_push(lw->arena, &lw->cleanups->partials, (Partial){depth, dominator, false});
    return depth;
}

void cleanup_own_scratch(Lowering *lw, ScopeDepth cleanup, Address scratch) {
    if (lw->edition->keeps_unused_scratch)
        return;
    if (scratch.pointer.ref)
        vec_push(lw->arena, &scope_at(lw, cleanup)->scratch, scratch);
}

void cleanup_own_guard(Lowering *lw, ScopeDepth cleanup) {
    const GuardedCleanup *action = &scope_at(lw, cleanup)->action;
    cleanup_own_scratch(lw, cleanup, action->flag);
    cleanup_own_scratch(lw, cleanup, action->spilled_address);
    for (size_t i = 0; i < COUNT(action->spilled_values); i++)
        cleanup_own_scratch(lw, cleanup, action->spilled_values[i]);
}

void cleanup_push_extended(Lowering *lw, Cleanup cleanup) {
    ScopeDepth partial = cleanup_push_partial(lw, cleanup);
    vec_last(&lw->cleanups->partials).lasts = lw->edition->fixes.guards_literals_in_lists;
    GuardedCleanup action = scope_at(lw, partial)->action;
    action.cleanup.loc = NO_LOC;
    if (action.flag.pointer.ref) {
        /* Deactivating the partial cleanup lowers its flag, so the lasting one has its own. */
        cleanup_own_scratch(lw, partial, action.flag);
        action.flag = raise_flag(lw);
    }
    vec_push(lw->arena, &lw->cleanups->extended, action);
}

void cleanup_push_deferred(Lowering *lw, Cleanup cleanup) {
    GuardedCleanup action = {.cleanup = cleanup};
    if (is_in_conditional(lw)) {
        action.flag = raise_flag(lw);
        spill_operands(lw, &action);
    }
    vec_push(lw->arena, &lw->cleanups->extended, action);
}

PartialMark partial_begin(const Lowering *lw) {
    return lw->cleanups->partials.count;
}

static void partial_end_one(Lowering *lw, PartialMark mark) {
    CleanupStack *stack = lw->cleanups;
    Partial partial = stack->partials.items[mark];
    stack->partials.count--;
    for (size_t i = mark; i < stack->partials.count; i++)
        stack->partials.items[i] = stack->partials.items[i + 1];
    cleanup_deactivate(lw, partial.cleanup, partial.dominator);
    LLVMInstructionEraseFromParent(partial.dominator);
}

void partial_end(Lowering *lw, PartialMark mark) {
    for (size_t i = lw->cleanups->partials.count; i-- > mark;)
        if (!lw->cleanups->partials.items[i].lasts)
            partial_end_one(lw, i);
}

void end_all_partials(Lowering *lw, PartialMark mark) {
    while (lw->cleanups->partials.count > mark)
        partial_end_one(lw, lw->cleanups->partials.count - 1);
}

Guard guard_begin(Lowering *lw, Cleanup cleanup) {
    cleanup_own_guard(lw, cleanup_push_partial(lw, cleanup));
    return (Guard){partial_begin(lw)};
}

void guard_end(Lowering *lw, Guard guard) {
    if (guard.end)
        partial_end_one(lw, guard.end - 1);
}
