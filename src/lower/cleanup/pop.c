/* Emitting a cleanup as it leaves the stack.
 *
 * Its code appears at most twice: once for unwinding, and once for all normal exits. If only
 * fall-through reaches it, that copy is inline. Otherwise each way in has stored its target's
 * index in the destination slot (0 for fall-through), and a switch after the code goes on. */
#include "lower/cleanup/stack.h"

/* How control reaches the cleanup on normal paths. */
typedef struct {
    IrBlock open_block; /* the position when it was popped, or NULL */
    bool falls_in;      /* control runs from there into the cleanup */
    bool has_branched;  /* the previous cleanup's exit already leads here */
    bool has_jumps, has_forward_jumps;
    bool continues; /* fall-through goes straight on to the enclosing cleanup */
} Arrivals;

/* Where it goes afterwards. Without cases, straight to `onward`. */
typedef struct {
    IrBlock onward, fall_through;
    bool needs_switch;
    ExitVec cases;
} Departures;

static IrValue restore(Lowering *lw, Address spilled, IrValue value) {
    return spilled.pointer.ref ? ir_load(lw->b, spilled, "") : value;
}

static void emit_action(Lowering *lw, const Scope *scope, bool is_unwinding) {
    const GuardedCleanup *action = &scope->action;
    IrBlock done = NULL;
    if (is_unwinding ? scope->tests_flag_on_unwind : scope->tests_flag_on_exit) {
        IrBlock run = ir_new_block(lw->b, "cleanup.action");
        done = ir_new_block(lw->b, "cleanup.done");
        ir_cond_br(lw->b, ir_load(lw->b, action->flag, "cleanup.is_active"), run, done);
        ir_enter_block(lw->b, run);
    }
    Cleanup cleanup = action->cleanup;
    cleanup.is_unwinding = is_unwinding;
    cleanup.address.pointer = restore(lw, action->spilled_address, cleanup.address.pointer);
    for (size_t i = 0; i < COUNT(cleanup.values); i++)
        cleanup.values[i] = restore(lw, action->spilled_values[i], cleanup.values[i]);

    SourceLoc loc = enter_location(lw, cleanup.loc);
    cleanup.emit(lw, &cleanup);
    lw->module->loc = loc;
    if (done)
        ir_enter_block(lw->b, done);
}

static void erase_with_users(LLVMValueRef instruction) {
    while (LLVMGetFirstUse(instruction))
        erase_with_users(LLVMGetUser(LLVMGetFirstUse(instruction)));
    LLVMInstructionEraseFromParent(instruction);
}

static void retarget(LLVMValueRef terminator, IrBlock from, IrBlock to) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == from)
            LLVMSetSuccessor(terminator, i, to);
}

/* Inner cleanups led forward jumps here in case they left this scope too, and none did. */
static void abandon_entry(Lowering *lw, const Scope *scope) {
    while (scope->entry && ir_block_is_used(scope->entry)) {
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(scope->entry)));
        retarget(user, scope->entry, unreachable_block(lw));
        if (!LLVMIsASwitchInst(user) || LLVMGetNumSuccessors(user) != 2 ||
            LLVMGetSuccessor(user, 0) != unreachable_block(lw))
            continue;
        IrPosition position = ir_position(lw->b);
        ir_position_before(lw->b, user);
        ir_br(lw->b, LLVMGetSuccessor(user, 1));
        ir_restore_position(lw->b, position);
        erase_with_users(LLVMGetOperand(user, 0));
    }
}

/* The previous cleanup branched to this one, which turns out to have nothing to do. */
static void bypass(Lowering *lw, const Scope *scope, const Arrivals *arrivals) {
    IrBlock onward;
    if (arrivals->continues) {
        onward = cleanup_entry(lw, scope_at(lw, scope->enclosing_exit));
    } else {
        onward = ir_new_block(lw->b, "forwarded-prebranch");
        ir_enter_block(lw->b, onward);
    }
    retarget(LLVMGetBasicBlockTerminator(arrivals->open_block), scope->entry, onward);
}

static void drop_destination_slot_if_unread(Lowering *lw) {
    LLVMValueRef slot = lw->cleanups->destination_slot.pointer.ref;
    if (LLVMGetNextUse(LLVMGetFirstUse(slot)))
        return;
    erase_with_users(slot);
    lw->cleanups->destination_slot = NO_ADDRESS;
}

/* Past the outermost cleanup, every forward jump can go straight to its label. */
static void release_forward_jumps(Lowering *lw, IrBlock entry, Departures *departures) {
    CleanupStack *stack = lw->cleanups;
    Map seen = {0};
    for (size_t i = 0; i < stack->forward_jumps.count; i++) {
        const ForwardJump *jump = &stack->forward_jumps.items[i];
        if (!jump->target.block)
            continue;
        forward_jump_divert(lw, jump, entry);
        if (!map_get_pointer(&seen, jump->target.block))
            vec_push(lw->arena, &departures->cases, jump->target);
        map_put_pointer(lw->arena, &seen, jump->target.block, jump);
    }
    stack->forward_jumps.count = 0;
}

static Departures plan_departures(Lowering *lw, const Scope *scope, const Arrivals *arrivals) {
    Departures departures = {0};
    bool is_outermost = scope->enclosing_exit == 0;
    bool has_passing_jumps = scope->jumps.count > scope->exits.count;
    if (has_passing_jumps || (arrivals->open_block && arrivals->continues) ||
        (arrivals->has_forward_jumps && !is_outermost))
        departures.onward = cleanup_entry(lw, scope_at(lw, scope->enclosing_exit));

    /* An outlined @finally may read the destination. */
    if (scope->exits.count == 1 && !has_passing_jumps && !arrivals->has_forward_jumps &&
        !arrivals->falls_in && !lw->finally_owner) {
        drop_destination_slot_if_unread(lw);
        departures.onward = scope->exits.items[0].block;
        return departures;
    }
    bool releases_forward_jumps = arrivals->has_forward_jumps && is_outermost;
    departures.needs_switch = scope->exits.count || releases_forward_jumps ||
                              (arrivals->falls_in && !arrivals->continues);
    if (!departures.needs_switch)
        return departures;

    if (!departures.onward)
        departures.onward = unreachable_block(lw);
    cleanup_destination_slot(lw);
    if (arrivals->falls_in && !arrivals->continues) {
        departures.fall_through = ir_new_block(lw->b, "cleanup.cont");
        vec_push(lw->arena, &departures.cases, (Exit){0, departures.fall_through});
    }
    for (size_t i = 0; i < scope->exits.count; i++)
        vec_push(lw->arena, &departures.cases, scope->exits.items[i]);
    if (releases_forward_jumps)
        release_forward_jumps(lw, scope->entry, &departures);
    return departures;
}

static void depart(Lowering *lw, const Departures *departures) {
    if (!departures->needs_switch) {
        ir_br(lw->b, departures->onward);
        return;
    }
    IrValue destination = ir_load(lw->b, cleanup_destination_slot(lw), "cleanup.dest");
    LLVMValueRef exit_switch = ir_switch(lw->b, destination, departures->onward);
    for (size_t i = 0; i < departures->cases.count; i++)
        add_exit_case(lw, exit_switch, departures->cases.items[i]);
}

static void emit_shared(Lowering *lw, Scope *scope, const Arrivals *arrivals) {
    IrBlock entry = cleanup_entry(lw, scope);
    IrPosition untouched = {0};
    if (!arrivals->falls_in)
        untouched = ir_suspend(lw->b);
    else if (!arrivals->has_branched)
        ir_store(lw->b, ir_const_int(lw->ir->i32, 0), cleanup_destination_slot(lw));
    ir_enter_block(lw->b, entry);

    Departures departures = plan_departures(lw, scope, arrivals);
    stack_pop(lw);
    scope->action.cleanup.has_several_exits = departures.needs_switch;
    emit_action(lw, scope, false);
    scope->action.cleanup.has_several_exits = false;
    IrBlock last = lw->b->block;
    depart(lw, &departures);

    ForwardJump *jumps = lw->cleanups->forward_jumps.items;
    size_t jump_count = lw->cleanups->forward_jumps.count;
    for (size_t i = scope->outer_forward_jumps; i < jump_count; i++)
        if (jumps[i].target.block)
            forward_jump_divert(lw, &jumps[i], entry);

    if (!arrivals->falls_in)
        ir_restore_position(lw->b, untouched);
    else if (departures.fall_through)
        ir_enter_block(lw->b, departures.fall_through);

    IrBlock merged = ir_merge_into_predecessor(lw->b, entry);
    for (size_t i = scope->outer_forward_jumps; i < jump_count; i++)
        jumps[i].latest = last == entry ? merged : last;
}

static void emit_for_unwinding(Lowering *lw, const Scope *scope) {
    IrPosition position = ir_suspend(lw->b);
    ir_enter_block(lw->b, scope->dispatch);
    IrBlock onward = unwind_dispatch(lw, scope->enclosing_unwind);
    LLVMValueRef parent = NULL;
    if (unwind_uses_funclets(lw))
        parent = funclet_enter_cleanup(lw);
    else
        stack_push(lw, SCOPE_TERMINATE, ON_UNWIND);
    if (scope->is_active || scope->tests_flag_on_unwind)
        emit_action(lw, scope, true);
    if (unwind_uses_funclets(lw)) {
        funclet_leave_cleanup(lw, parent, onward);
    } else {
        ir_br(lw->b, onward);
        stack_pop(lw);
    }
    ir_restore_position(lw->b, position);
    ir_merge_into_predecessor(lw->b, scope->dispatch);
}

void pop_cleanup(Lowering *lw, bool continues) {
    Scope *scope = vec_last(&lw->cleanups->scopes);
    IrBlock open_block = lw->b->block;
    Arrivals arrivals = {
        .open_block = open_block,
        .falls_in = open_block && (scope->is_active || scope->jumps.count),
        .has_branched = open_block && LLVMGetBasicBlockTerminator(open_block),
        .has_jumps = scope->jumps.count != 0,
        .has_forward_jumps = lw->cleanups->forward_jumps.count != scope->outer_forward_jumps,
        .continues = continues,
    };
    arrivals.falls_in |= lw->edition->fixes.resumes_after_spent_cleanups && arrivals.has_branched &&
                         arrivals.has_forward_jumps;
    bool is_for_exits = scope->action.cleanup.paths & ON_EXIT;
    bool is_jumped_through = arrivals.has_jumps || arrivals.has_forward_jumps;
    bool runs_on_exit = is_for_exits && (is_jumped_through || arrivals.falls_in);
    bool runs_on_unwind = scope_is_unwound_to(scope);

    if (runs_on_exit && (is_jumped_through || arrivals.has_branched)) {
        emit_shared(lw, scope, &arrivals);
    } else {
        if (is_for_exits && arrivals.has_branched)
            bypass(lw, scope, &arrivals);
        abandon_entry(lw, scope);
        stack_pop(lw);
        if (runs_on_exit)
            emit_action(lw, scope, false);
    }
    if (runs_on_unwind)
        emit_for_unwinding(lw, scope);
    if (!runs_on_exit && !runs_on_unwind)
        for (size_t i = 0; i < scope->scratch.count; i++)
            erase_with_users(scope->scratch.items[i].pointer.ref);
}
