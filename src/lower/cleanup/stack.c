/* Pushing and deactivating cleanups, and the regions that own them.
 *
 * Each entry links to the nearest below it that runs on exit, and to the nearest that runs on
 * unwinding, so either kind of path visits only its own. Pushing emits nothing; the code comes when
 * the entry is popped (pop.c). A cleanup that is switched on or off while it is on the stack may be
 * reached in both states. It then gets a flag in memory, which its code tests. */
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

ScopeDepth cleanup_push_temporary(Lowering *lw, Cleanup cleanup) {
    cleanup.loc = lw->module->loc;
    return push_guarded(lw, guard_if_conditional(lw, cleanup));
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
        bool has_gotos = lw->cleanups->forward_jumps.count != scope->outer_forward_jumps;
        had_jumps |=
            scope->jumps.count || (has_gotos && lw->edition->fixes.keeps_values_past_gotos);
        pop_cleanup(lw, depth < scope->enclosing_exit);
    }
    return had_jumps;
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
        if (had_jumps && lw->edition->fixes.keeps_literals_past_cleanups && is_reachable(lw) &&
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
