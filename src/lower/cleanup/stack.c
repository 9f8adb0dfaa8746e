/* Pushing and deactivating cleanups, and the regions that own them. */
#include "lower/cleanup/stack.h"

void cleanups_begin_function(Lowering *lw) {
    lw->cleanups = ARENA_NEW(lw->arena, CleanupStack);
}

void cleanups_finish_function(Lowering *lw) {
    unwind_finish_function(lw);
    IrBlock unreachable = lw->cleanups->unreachable;
    if (unreachable && ir_block_is_used(unreachable)) {
        ir_suspend(lw->b);
        ir_enter_block(lw->b, unreachable);
        ir_unreachable(lw->b);
    }
}

ScopeDepth cleanup_depth(const Lowering *lw) {
    return lw->cleanups->scopes.count;
}

Scope *stack_push(Lowering *lw, ScopeKind kind, CleanupPaths paths) {
    CleanupStack *stack = lw->cleanups;
    Scope *scope = ARENA_BOX(lw->arena, Scope, .kind = kind, .is_active = true,
                             .enclosing_exit = stack->innermost_exit,
                             .enclosing_unwind = stack->innermost_unwind,
                             .outer_forward_jumps = stack->forward_jumps.count);
    vec_push(lw->arena, &stack->scopes, scope);
    if (paths & ON_EXIT)
        stack->innermost_exit = stack->scopes.count;
    if (paths & ON_UNWIND)
        stack->innermost_unwind = stack->scopes.count;
    return scope;
}

void stack_pop(Lowering *lw) {
    CleanupStack *stack = lw->cleanups;
    const Scope *scope = vec_last(&stack->scopes);
    stack->scopes.count--;
    stack->innermost_exit = scope->enclosing_exit;
    stack->innermost_unwind = scope->enclosing_unwind;
    forward_jumps_trim(lw);
}

static ScopeDepth push_guarded(Lowering *lw, GuardedCleanup action) {
    ScopeDepth handler = lw->cleanups->innermost_unwind;
    if (handler && scope_at(lw, handler)->kind == SCOPE_TERMINATE)
        action.cleanup.paths &= ON_EXIT; /* an exception here ends the program */
    Scope *scope = stack_push(lw, SCOPE_CLEANUP, action.cleanup.paths);
    scope->action = action;
    scope->tests_flag_on_exit = scope->tests_flag_on_unwind = action.flag.pointer.ref != NULL;
    return cleanup_depth(lw);
}

ScopeDepth cleanup_push(Lowering *lw, Cleanup cleanup) {
    return push_guarded(lw, (GuardedCleanup){.cleanup = cleanup});
}

static Address value_slot(Lowering *lw, const IrType *type, const char *name) {
    return ir_alloca(lw->b, type, ir_preferred_alignment_of(lw->ir, type), name);
}

static bool is_in_entry_block(const Lowering *lw, LLVMValueRef instruction) {
    return LLVMGetInstructionParent(instruction) ==
           LLVMGetEntryBasicBlock(lw->b->function.pointer.ref);
}

/* A value computed under a condition does not dominate the cleanup, so it goes through memory. */
static Address spill(Lowering *lw, IrValue value) {
    if (!value.ref || !LLVMIsAInstruction(value.ref) || is_in_entry_block(lw, value.ref))
        return NO_ADDRESS;
    Address slot = value_slot(lw, value.type, "cond-cleanup.save");
    ir_store(lw->b, value, slot);
    return slot;
}

static void spill_operands(Lowering *lw, GuardedCleanup *action) {
    action->spilled_address = spill(lw, action->cleanup.address.pointer);
    for (size_t i = 0; i < COUNT(action->spilled_values); i++)
        action->spilled_values[i] = spill(lw, action->cleanup.values[i]);
}

static Address raise_flag(Lowering *lw) {
    Address flag = ir_alloca(lw->b, lw->ir->i1, 1, "cleanup.cond");
    conditional_store_before(lw, ir_const_int(lw->ir->i1, 0), flag);
    ir_store(lw->b, ir_const_int(lw->ir->i1, 1), flag);
    return flag;
}

static GuardedCleanup guard_if_conditional(Lowering *lw, Cleanup cleanup) {
    GuardedCleanup action = {.cleanup = cleanup};
    if (!is_in_conditional(lw))
        return action;
    spill_operands(lw, &action);
    action.flag = raise_flag(lw);
    return action;
}

ScopeDepth cleanup_push_temporary(Lowering *lw, Cleanup cleanup) {
    cleanup.loc = lw->module->loc;
    return push_guarded(lw, guard_if_conditional(lw, cleanup));
}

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
    vec_last(&lw->cleanups->partials).lasts = lw->edition->guards_literals_in_lists;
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

static void end_all_partials(Lowering *lw, PartialMark mark) {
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

static void store_before(Lowering *lw, LLVMValueRef instruction, IrValue value, Address address) {
    IrPosition position = ir_position(lw->b);
    ir_position_before(lw->b, instruction);
    ir_store(lw->b, value, address);
    ir_restore_position(lw->b, position);
}

static bool is_unwound_through(const Lowering *lw, ScopeDepth cleanup) {
    for (ScopeDepth depth = lw->cleanups->innermost_unwind; depth >= cleanup;
         depth = scope_at(lw, depth)->enclosing_unwind)
        if (scope_is_unwound_to(scope_at(lw, depth)))
            return true;
    return false;
}

static bool is_exited_through(const Lowering *lw, ScopeDepth cleanup) {
    for (ScopeDepth depth = lw->cleanups->innermost_exit; depth >= cleanup;
         depth = scope_at(lw, depth)->enclosing_exit)
        if (scope_at(lw, depth)->entry)
            return true;
    return false;
}

/* A flag is needed on each kind of path that can reach the cleanup in both of its states. */
static void set_active(Lowering *lw, ScopeDepth cleanup, bool is_active, LLVMValueRef dominator) {
    Scope *scope = scope_at(lw, cleanup);
    CleanupPaths paths = scope->action.cleanup.paths;
    bool is_uncertain = is_active && is_in_conditional(lw);
    bool on_exit =
        (paths & ON_EXIT) && (!is_active || is_uncertain || is_exited_through(lw, cleanup));
    bool on_unwind = (paths & ON_UNWIND) && (is_uncertain || is_unwound_through(lw, cleanup));
    scope->is_active = is_active;
    scope->tests_flag_on_exit |= on_exit;
    scope->tests_flag_on_unwind |= on_unwind;
    if (!on_exit && !on_unwind)
        return;
    if (!scope->action.flag.pointer.ref) {
        scope->action.flag = ir_alloca(lw->b, lw->ir->i1, 1, "cleanup.isactive");
        cleanup_own_scratch(lw, cleanup, scope->action.flag);
        store_before(lw, is_in_conditional(lw) ? conditional_branch(lw) : dominator,
                     ir_const_int(lw->ir->i1, !is_active), scope->action.flag);
    }
    if (is_reachable(lw))
        ir_store(lw->b, ir_const_int(lw->ir->i1, is_active), scope->action.flag);
}

ScopeDepth cleanup_push_inactive(Lowering *lw, Cleanup cleanup) {
    ScopeDepth depth = cleanup_push(lw, cleanup);
    scope_at(lw, depth)->is_active = false;
    return depth;
}

void cleanup_activate(Lowering *lw, ScopeDepth cleanup, LLVMValueRef dominator) {
    set_active(lw, cleanup, true, dominator);
}

void cleanup_deactivate(Lowering *lw, ScopeDepth cleanup, LLVMValueRef dominator) {
    if (cleanup != cleanup_depth(lw) || lw->cleanups->region >= cleanup) {
        set_active(lw, cleanup, false, dominator);
        return;
    }
    /* Popped with no fall-through, it still serves the paths that already left. */
    IrPosition position = ir_suspend(lw->b);
    pop_cleanup(lw, false);
    ir_restore_position(lw->b, position);
}

void cleanup_pop(Lowering *lw) {
    pop_cleanup(lw, false);
}

/* Returns whether any of the cleanups was shared with a jump. */
static bool pop_cleanups(Lowering *lw, ScopeDepth depth) {
    bool had_jumps = false;
    while (cleanup_depth(lw) > depth) {
        const Scope *scope = vec_last(&lw->cleanups->scopes);
        had_jumps |= scope->jumps.count != 0;
        pop_cleanup(lw, depth < scope->enclosing_exit);
    }
    return had_jumps;
}

void cleanup_pop_to(Lowering *lw, ScopeDepth depth) {
    pop_cleanups(lw, depth);
}

void cleanups_leave_body(Lowering *lw) {
    end_all_partials(lw, 0);
    pop_cleanups(lw, lw->parameter_depth);
}

CleanupScope scope_enter(Lowering *lw) {
    CleanupStack *stack = lw->cleanups;
    CleanupScope scope = {.depth = cleanup_depth(lw),
                          .enclosing_depth = stack->region,
                          .extended_count = stack->extended.count,
                          .partial = partial_begin(lw),
                          .had_saved_stack = stack->has_saved_stack};
    stack->region = scope.depth;
    stack->has_saved_stack = false;
    return scope;
}

bool scope_has_cleanups(const Lowering *lw, const CleanupScope *scope) {
    return cleanup_depth(lw) != scope->depth;
}

bool scope_claim_stack_save(Lowering *lw) {
    bool is_first = !lw->cleanups->has_saved_stack;
    lw->cleanups->has_saved_stack = true;
    return is_first;
}

/* A shared cleanup can be entered without passing the value's definition. */
static IrValue carry_past_cleanups(Lowering *lw, IrValue value) {
    if (!value.ref || !LLVMIsAInstruction(value.ref) ||
        (LLVMIsAAllocaInst(value.ref) && is_in_entry_block(lw, value.ref)))
        return value;
    Address slot = value_slot(lw, value.type, "tmp.exprcleanup");
    LLVMValueRef next = LLVMIsAInvokeInst(value.ref)
                            ? LLVMGetFirstInstruction(LLVMGetNormalDest(value.ref))
                            : LLVMGetNextInstruction(value.ref);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    store_before(lw, next, value, slot);
    return ir_load(lw->b, slot, "");
}

void scope_exit_keeping(Lowering *lw, const CleanupScope *scope, IrValue *values, size_t count) {
    CleanupStack *stack = lw->cleanups;
    stack->has_saved_stack = scope->had_saved_stack;
    end_all_partials(lw, scope->partial);
    bool had_jumps = pop_cleanups(lw, scope->depth);
    for (size_t i = 0; had_jumps && i < count; i++)
        values[i] = carry_past_cleanups(lw, values[i]);
    for (size_t i = scope->extended_count; i < stack->extended.count; i++) {
        GuardedCleanup action = stack->extended.items[i];
        IrValue *object = &action.cleanup.address.pointer;
        if (had_jumps && lw->edition->keeps_literals_past_cleanups && is_reachable(lw) &&
            !action.spilled_address.pointer.ref)
            *object = carry_past_cleanups(lw, *object);
        push_guarded(lw, action);
    }
    stack->extended.count = scope->extended_count;
    stack->region = scope->enclosing_depth;
}

void scope_exit(Lowering *lw, const CleanupScope *scope) {
    scope_exit_keeping(lw, scope, NULL, 0);
}

Conditional conditional_new(const Lowering *lw) {
    return (Conditional){lw->b->block};
}

void conditional_begin(Lowering *lw, const Conditional *conditional) {
    if (!is_in_conditional(lw))
        lw->cleanups->outermost_conditional = conditional;
}

void conditional_end(Lowering *lw, const Conditional *conditional) {
    if (lw->cleanups->outermost_conditional == conditional)
        lw->cleanups->outermost_conditional = NULL;
}

bool is_in_conditional(const Lowering *lw) {
    return lw->cleanups->outermost_conditional != NULL;
}

const Conditional *conditional_exchange(Lowering *lw, const Conditional *conditional) {
    const Conditional *previous = lw->cleanups->outermost_conditional;
    lw->cleanups->outermost_conditional = conditional;
    return previous;
}

LLVMValueRef conditional_branch(const Lowering *lw) {
    return LLVMGetLastInstruction(lw->cleanups->outermost_conditional->start);
}

void conditional_store_before(Lowering *lw, IrValue value, Address address) {
    store_before(lw, conditional_branch(lw), value, address);
}
