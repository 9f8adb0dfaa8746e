/* Cleanups that only some paths push, and values that only some paths compute: the flags and
 * spills that carry them to where the paths have met. */
#include "lower/cleanup/stack.h"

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

void spill_operands(Lowering *lw, GuardedCleanup *action) {
    action->spilled_address = spill(lw, action->cleanup.address.pointer);
    for (size_t i = 0; i < COUNT(action->spilled_values); i++)
        action->spilled_values[i] = spill(lw, action->cleanup.values[i]);
}

Address raise_flag(Lowering *lw) {
    Address flag = ir_alloca(lw->b, lw->ir->i1, 1, "cleanup.cond");
    store_before(lw, conditional_branch(lw), ir_const_int(lw->ir->i1, 0), flag);
    ir_store(lw->b, ir_const_int(lw->ir->i1, 1), flag);
    return flag;
}

GuardedCleanup guard_if_conditional(Lowering *lw, Cleanup cleanup) {
    GuardedCleanup action = {.cleanup = cleanup};
    if (!is_in_conditional(lw))
        return action;
    spill_operands(lw, &action);
    action.flag = raise_flag(lw);
    return action;
}

void store_before(Lowering *lw, LLVMValueRef instruction, IrValue value, Address address) {
    IrPosition position = ir_position(lw->b);
    ir_position_before(lw->b, instruction);
    ir_store(lw->b, value, address);
    ir_restore_position(lw->b, position);
}

/* A shared cleanup can be entered without passing the value's definition. */
IrValue carry_past_cleanups(Lowering *lw, IrValue value) {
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
