/* Labels, goto, and the lexical scopes that labels move out of. */
#include "lower/expr.h"
#include "lower/stmt/flow.h"

void flow_begin_function(Lowering *lw, const Stmt *body) {
    lw->flow = ARENA_NEW(lw->arena, ControlFlow);
    if (body && lw->options->lifetime_markers)
        find_bypassed_declarations(lw, body);
}

LexicalScope *lexical_scope_enter(Lowering *lw) {
    lw->flow->scope =
        ARENA_BOX(lw->arena, LexicalScope, .cleanups = scope_enter(lw), .parent = lw->flow->scope);
    return lw->flow->scope;
}

void lexical_scope_exit(Lowering *lw, LexicalScope *scope, SourceLoc end) {
    if (end.file)
        lw->module->loc = end;
    lw->flow->scope = scope->parent;
    scope_exit(lw, &scope->cleanups);
    for (size_t i = 0; i < scope->labels.count; i++) {
        jump_target_rescope(lw, scope->labels.items[i]);
        if (scope->parent && jump_could_need_cleanups(lw))
            vec_push(lw->arena, &scope->parent->labels, scope->labels.items[i]);
    }
}

static JumpTarget *target_of(Lowering *lw, const LabelDecl *label) {
    JumpTarget *target = map_get_pointer(&lw->flow->labels, label);
    if (!target) {
        target = ARENA_NEW(lw->arena, JumpTarget);
        *target = jump_target_ahead(lw, label->name);
        map_put_pointer(lw->arena, &lw->flow->labels, label, target);
    }
    return target;
}

typedef VEC(const Unfinished *) UnfinishedVec;

static void note_unfinished(Lowering *lw, const LabelDecl *label) {
    UnfinishedVec *left = map_get_pointer(&lw->flow->unfinished_at_goto, label);
    if (!left) {
        left = ARENA_NEW(lw->arena, UnfinishedVec);
        map_put_pointer(lw->arena, &lw->flow->unfinished_at_goto, label, left);
    }
    for (const Unfinished *each = lw->flow->unfinished; each; each = each->outer)
        vec_push(lw->arena, left, each);
}

static bool is_past_initializer(const ControlFlow *flow, const Unfinished *variable) {
    for (const Unfinished *each = flow->unfinished; each; each = each->outer)
        if (each == variable)
            return false;
    const LexicalScope *scope = flow->scope;
    while (scope && scope != variable->scope)
        scope = scope->parent;
    return scope == variable->scope;
}

void lower_label(Lowering *lw, const LabelDecl *label) {
    const UnfinishedVec *left = map_get_pointer(&lw->flow->unfinished_at_goto, label);
    for (size_t i = 0; left && i < left->count; i++)
        if (is_past_initializer(lw->flow, left->items[i]))
            refuse(lw->module, label->loc, "a jump from the initialiser of '%s' into its scope",
                   left->items[i]->variable->name);
    JumpTarget *target = target_of(lw, label);
    if (lw->flow->scope && jump_could_need_cleanups(lw))
        vec_push(lw->arena, &lw->flow->scope->labels, target);
    jump_target_arrive(lw, target);
    ir_enter_block(lw->b, target->block);
}

void lower_goto(Lowering *lw, const LabelDecl *label) {
    if (lw->flow->unfinished)
        note_unfinished(lw, label);
    jump_through_cleanups(lw, *target_of(lw, label));
}

/* Every computed goto of a function goes through one indirectbr, fed by a phi. */
static LLVMValueRef indirect_branch(Lowering *lw) {
    if (!lw->flow->indirect_branch) {
        IrPosition position = ir_position(lw->b);
        ir_position_at_end(lw->b, ir_new_block(lw->b, "indirectgoto"));
        IrValue destination = ir_phi(lw->b, lw->ir->ptr, "indirect.goto.dest");
        LLVMValueRef branch = LLVMBuildIndirectBr(lw->b->llvm, destination.ref, 4);
        lw->flow->indirect_branch = ir_adopt(lw->b, branch, lw->ir->void_type, &destination, 1).ref;
        ir_restore_position(lw->b, position);
    }
    return lw->flow->indirect_branch;
}

IrValue lower_label_address(Lowering *lw, const LabelDecl *label) {
    IrBlock block = target_of(lw, label)->block;
    LLVMAddDestination(indirect_branch(lw), block);
    return ir_block_address(lw->b, block);
}

void lower_indirect_goto(Lowering *lw, const Expr *target) {
    const Expr *constant = expr_skip_implicit_casts(target);
    if (constant->kind == EXPR_LABEL_ADDRESS) {
        lower_goto(lw, constant->label);
        return;
    }
    IrValue address = ir_bitcast(lw->b, lower_scalar(lw, target), lw->ir->ptr, "addr");
    LLVMValueRef branch = indirect_branch(lw);
    ir_add_incoming((IrValue){LLVMGetOperand(branch, 0), lw->ir->ptr}, address, lw->b->block);
    ir_jump(lw->b, LLVMGetInstructionParent(branch));
}

void flow_finish_function(Lowering *lw) {
    LLVMValueRef branch = lw->flow->indirect_branch;
    if (!branch)
        return;
    ir_enter_block(lw->b, LLVMGetInstructionParent(branch));
    ir_suspend(lw->b);
    LLVMValueRef destination = LLVMGetOperand(branch, 0);
    if (!LLVMCountIncoming(destination)) {
        LLVMReplaceAllUsesWith(destination, ir_const_poison(lw->ir->ptr).ref);
        LLVMInstructionEraseFromParent(destination);
    }
}
