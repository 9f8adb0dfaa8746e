/* The builder's life and its basic blocks. */
#include "ir/builder.h"

#include <string.h>

IrBuilder *ir_builder_open(Ir *ir, IrCallee function) {
    IrBuilder *b = ARENA_BOX(ir->arena, IrBuilder, .ir = ir, .function = function,
                             .llvm = LLVMCreateBuilderInContext(ir->context));
    vec_push(ir->arena, &ir->open_builders, b);
    ir_enter_block(b, ir_new_block(b, "entry"));
    b->alloca_point = LLVMBuildFreeze(b->llvm, LLVMGetPoison(ir->i32->llvm), "allocapt");
    return b;
}

/* LLVM-C can only delete a block that is in a function. It goes there without its name, as a clash
 * would advance the counter by which LLVM's passes number theirs. */
static void place_leftovers(IrBuilder *b, bool then_delete) {
    for (size_t i = 0; i < b->blocks.count; i++) {
        IrBlock block = b->blocks.items[i];
        if (ir_block_is_placed(block))
            continue;
        bool is_doomed = then_delete && !ir_block_is_used(block);
        if (is_doomed)
            ir_set_name(LLVMBasicBlockAsValue(block), "");
        LLVMAppendExistingBasicBlock(b->function.pointer.ref, block);
        if (is_doomed)
            LLVMDeleteBasicBlock(block);
    }
}

void ir_builder_close(IrBuilder *b) {
    LLVMInstructionEraseFromParent(b->alloca_point);
    place_leftovers(b, true);
    LLVMDisposeBuilder(b->llvm);
    b->ir->open_builders.count--;
}

void ir_abandon_builders(Ir *ir) {
    for (; ir->open_builders.count; ir->open_builders.count--) {
        place_leftovers(vec_last(&ir->open_builders), false);
        LLVMDisposeBuilder(vec_last(&ir->open_builders)->llvm);
    }
}

IrBlock ir_new_block(IrBuilder *b, const char *name) {
    vec_push(b->ir->arena, &b->blocks, LLVMCreateBasicBlockInContext(b->ir->context, name));
    return vec_last(&b->blocks);
}

IrPosition ir_position(const IrBuilder *b) {
    return (IrPosition){b->block, b->before};
}

void ir_restore_position(IrBuilder *b, IrPosition position) {
    b->block = position.block;
    b->before = position.before;
    if (position.block)
        LLVMPositionBuilder(b->llvm, position.block, position.before);
    else
        LLVMClearInsertionPosition(b->llvm);
}

void ir_position_at_end(IrBuilder *b, IrBlock block) {
    ir_restore_position(b, (IrPosition){block, NULL});
}

void ir_position_before(IrBuilder *b, LLVMValueRef instruction) {
    ir_restore_position(b, (IrPosition){LLVMGetInstructionParent(instruction), instruction});
}

IrPosition ir_suspend(IrBuilder *b) {
    IrPosition position = ir_position(b);
    ir_position_at_end(b, NULL);
    return position;
}

void ir_jump(IrBuilder *b, IrBlock target) {
    if (b->block && !LLVMGetBasicBlockTerminator(b->block))
        ir_br(b, target);
    ir_position_at_end(b, NULL);
}

static void place_after(IrBuilder *b, IrBlock block, IrBlock previous) {
    LLVMAppendExistingBasicBlock(b->function.pointer.ref, block);
    if (previous && ir_block_is_placed(previous))
        LLVMMoveBasicBlockAfter(block, previous);
    ir_position_at_end(b, block);
}

void ir_enter_block(IrBuilder *b, IrBlock block) {
    IrBlock previous = b->block;
    ir_jump(b, block);
    place_after(b, block, previous);
}

void ir_enter_block_if_reached(IrBuilder *b, IrBlock block) {
    IrBlock previous = b->block;
    ir_jump(b, block);
    if (ir_block_is_used(block))
        place_after(b, block, previous);
}

void ir_enter_block_after_use(IrBuilder *b, IrBlock block) {
    IrBlock previous = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use && !previous;
         use = LLVMGetNextUse(use))
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            previous = LLVMGetInstructionParent(LLVMGetUser(use));
    place_after(b, block, previous);
}

void ir_ensure_block(IrBuilder *b) {
    if (!b->block)
        ir_enter_block(b, ir_new_block(b, ""));
}

IrValue ir_block_address(IrBuilder *b, IrBlock block) {
    LLVMValueRef function = b->function.pointer.ref, value = LLVMBasicBlockAsValue(block);
    if (ir_block_is_placed(block))
        return (IrValue){LLVMBlockAddress(function, block), b->ir->ptr};
    /* LLVM-C needs the block in its function. Without its name, it disturbs no numbering. */
    const char *name = arena_strdup(b->ir->arena, value_name(value));
    ir_set_name(value, "");
    LLVMAppendExistingBasicBlock(function, block);
    IrValue address = ir_block_address(b, block);
    LLVMRemoveBasicBlockFromParent(block);
    ir_set_name(value, name);
    return address;
}

bool ir_block_is_used(IrBlock block) {
    return LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
}

bool ir_block_is_placed(IrBlock block) {
    return LLVMGetBasicBlockParent(block);
}

LLVMValueRef ir_sole_entry(IrBlock block) {
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use) ? LLVMIsAInstruction(LLVMGetUser(use)) : NULL;
}

void ir_drop_block(IrBlock block) {
    while (LLVMGetLastInstruction(block))
        LLVMInstructionEraseFromParent(LLVMGetLastInstruction(block));
    if (ir_block_is_placed(block))
        LLVMRemoveBasicBlockFromParent(block);
}

IrBlock ir_merge_into_predecessor(IrBuilder *b, IrBlock block) {
    LLVMValueRef entry = ir_sole_entry(block);
    if (!entry || !LLVMIsABranchInst(entry) || LLVMIsConditional(entry))
        return block;
    IrBlock predecessor = LLVMGetInstructionParent(entry);
    IrPosition position = ir_position(b);
    LLVMInstructionEraseFromParent(entry);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(predecessor));

    ir_position_at_end(b, predecessor);
    for (LLVMValueRef moved; (moved = LLVMGetFirstInstruction(block));) {
        /* Inserting an instruction renames it, so it is given its own name again. */
        const char *name = value_name(moved);
        name = *name ? arena_strdup(b->ir->arena, name) : "";
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilderWithName(b->llvm, moved, name);
    }
    ir_drop_block(block);
    if (position.block != block)
        ir_restore_position(b, position);
    return predecessor;
}
