/* Branches that leave scopes, threaded through the cleanups on their way.
 *
 * Each target has an index. A jump stores that index in the destination slot and branches to the
 * innermost cleanup. It tells each cleanup on its way that it passes, and the last that it ends
 * there, so that pop.c can give each the right successors.
 *
 * A goto to a label that is yet to come does not know how many scopes it leaves. It is emitted as a
 * plain branch and kept on a list. Each cleanup that is popped meanwhile diverts it, and when the
 * label arrives, the last of them gets a case that leads there. */
#include "lower/cleanup/stack.h"

JumpTarget jump_target_at(Lowering *lw, IrBlock block) {
    return (JumpTarget){.block = block,
                        .depth = lw->cleanups->innermost_exit,
                        .is_depth_known = true,
                        .index = ++lw->cleanups->last_target_index};
}

JumpTarget jump_target(Lowering *lw, const char *name) {
    return jump_target_at(lw, ir_new_block(lw->b, name));
}

JumpTarget jump_target_ahead(Lowering *lw, const char *name) {
    JumpTarget target = jump_target(lw, name);
    target.is_depth_known = false;
    return target;
}

void jump_target_rescope(Lowering *lw, JumpTarget *target) {
    target->depth = lw->cleanups->innermost_exit;
}

Address control_slot(Lowering *lw, Address *slot, const IrType *type, const char *name) {
    if (slot->pointer.ref)
        return *slot;
    *slot = ir_alloca(lw->b, type, ir_alignment_of(lw->ir, type), name);
    if (lw->edition->omits_control_slot_alignment)
        ir_note_unstated_alignment(lw->ir, slot->pointer.ref);
    return *slot;
}

Address cleanup_destination_slot(Lowering *lw) {
    return control_slot(lw, &lw->cleanups->destination_slot, lw->ir->i32, "cleanup.dest.slot");
}

IrBlock unreachable_block(Lowering *lw) {
    if (!lw->cleanups->unreachable)
        lw->cleanups->unreachable = ir_new_block(lw->b, "unreachable");
    return lw->cleanups->unreachable;
}

IrBlock cleanup_entry(Lowering *lw, Scope *scope) {
    if (!scope->entry)
        scope->entry = ir_new_block(lw->b, "cleanup");
    return scope->entry;
}

void add_exit_case(Lowering *lw, LLVMValueRef exit_switch, Exit exit) {
    LLVMAddCase(exit_switch, ir_const_int(lw->ir->i32, exit.index).ref, exit.block);
}

static void divert(Lowering *lw, LLVMValueRef branch, unsigned index, IrBlock entry) {
    Address slot = cleanup_destination_slot(lw);
    IrPosition position = ir_position(lw->b);
    ir_position_before(lw->b, branch);
    ir_store(lw->b, ir_const_int(lw->ir->i32, index), slot);
    ir_restore_position(lw->b, position);
    LLVMSetSuccessor(branch, 0, entry);
}

void forward_jump_divert(Lowering *lw, const ForwardJump *jump, IrBlock entry) {
    if (!jump->latest)
        divert(lw, jump->branch, jump->target.index, entry);
}

void forward_jumps_trim(Lowering *lw) {
    CleanupStack *stack = lw->cleanups;
    if (!stack->innermost_exit) {
        stack->forward_jumps.count = 0;
        return;
    }
    size_t floor = scope_at(lw, stack->innermost_exit)->outer_forward_jumps;
    while (stack->forward_jumps.count > floor && !vec_last(&stack->forward_jumps).target.block)
        stack->forward_jumps.count--;
}

/* The switch that ends a cleanup, made from its plain branch if need be. */
static LLVMValueRef exit_switch_of(Lowering *lw, IrBlock last) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(last);
    if (LLVMIsASwitchInst(terminator))
        return terminator;
    Address slot = cleanup_destination_slot(lw);
    IrPosition position = ir_position(lw->b);
    ir_position_before(lw->b, terminator);
    LLVMValueRef exit_switch =
        ir_switch(lw->b, ir_load(lw->b, slot, "cleanup.dest"), LLVMGetSuccessor(terminator, 0));
    ir_restore_position(lw->b, position);
    LLVMInstructionEraseFromParent(terminator);
    return exit_switch;
}

void jump_target_arrive(Lowering *lw, JumpTarget *target) {
    CleanupStack *stack = lw->cleanups;
    target->depth = cleanup_depth(lw);
    target->is_depth_known = true;
    Map served = {0};
    for (size_t i = 0; i < stack->forward_jumps.count; i++) {
        ForwardJump *jump = &stack->forward_jumps.items[i];
        if (jump->target.block != target->block)
            continue;
        if (jump->latest && !map_get_pointer(&served, jump->latest)) {
            map_put_pointer(lw->arena, &served, jump->latest, jump);
            add_exit_case(lw, exit_switch_of(lw, jump->latest), jump->target);
        }
        jump->target.block = NULL;
    }
    forward_jumps_trim(lw);
}

static ScopeDepth innermost_active_exit(const Lowering *lw) {
    ScopeDepth depth = lw->cleanups->innermost_exit;
    while (depth && !scope_at(lw, depth)->is_active)
        depth = scope_at(lw, depth)->enclosing_exit;
    return depth;
}

bool cleanups_do_more_than_end_lifetimes(const Lowering *lw) {
    for (ScopeDepth depth = cleanup_depth(lw); depth; depth--)
        if (!scope_at(lw, depth)->action.cleanup.is_lifetime_marker)
            return true;
    return false;
}

bool jump_could_need_cleanups(const Lowering *lw) {
    return lw->cleanups->innermost_exit != 0;
}

bool jump_needs_no_cleanups(const Lowering *lw, JumpTarget target) {
    ScopeDepth depth = innermost_active_exit(lw);
    return !depth || (target.is_depth_known && depth <= target.depth);
}

/* Tells each cleanup on the way that the jump passes it, and the last that it ends there. */
static void register_jump(Lowering *lw, ScopeDepth depth, JumpTarget target) {
    for (;;) {
        Scope *scope = scope_at(lw, depth);
        if (map_get_pointer(&scope->jumps, target.block))
            return;
        map_put_pointer(lw->arena, &scope->jumps, target.block, scope);
        depth = scope->enclosing_exit;
        if (depth <= target.depth) {
            vec_push(lw->arena, &scope->exits, (Exit){target.index, target.block});
            return;
        }
    }
}

LLVMValueRef jump_through_cleanups(Lowering *lw, JumpTarget target) {
    if (!is_reachable(lw))
        return NULL;
    LLVMValueRef branch = ir_br(lw->b, target.block);
    ir_suspend(lw->b);
    if (jump_needs_no_cleanups(lw, target))
        return branch;
    if (target.is_depth_known) {
        ScopeDepth first = innermost_active_exit(lw);
        divert(lw, branch, target.index, cleanup_entry(lw, scope_at(lw, first)));
        register_jump(lw, first, target);
    } else {
        vec_push(lw->arena, &lw->cleanups->forward_jumps,
                 (ForwardJump){{target.index, target.block}, branch, NULL});
    }
    return branch;
}
