/* while, do and for. */
#include "lower/expr.h"
#include "lower/stmt/flow.h"

static void mark_back_edge(Lowering *lw, LLVMValueRef branch, LLVMMetadataRef id) {
    if (branch && id)
        ir_set_metadata(lw->ir, branch, "llvm.loop", id);
}

static void branch_back(Lowering *lw, IrBlock header, LLVMMetadataRef id) {
    if (is_reachable(lw))
        mark_back_edge(lw, ir_br(lw->b, header), id);
    ir_suspend(lw->b);
}

void lower_break(Lowering *lw) {
    if (!lw->flow->exits.on_break.block)
        refuse(lw->module, NO_LOC, "a break that clang overlooks, in a switch on a constant");
    jump_through_cleanups(lw, lw->flow->exits.on_break);
}

void lower_continue(Lowering *lw) {
    Exits exits = lw->flow->exits;
    mark_back_edge(lw, jump_through_cleanups(lw, exits.on_continue), exits.continue_loop_id);
}

void lower_loop_body(Lowering *lw, const Stmt *body, Exits exits) {
    Exits outer = lw->flow->exits;
    lw->flow->exits = exits;
    lower_scoped(lw, body);
    lw->flow->exits = outer;
}

/* Removes a test that was folded away. Cleanups might still refer to its block. */
static void remove_if_forwarding(Lowering *lw, IrBlock block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (cleanup_depth(lw) || !LLVMIsABranchInst(branch) || LLVMIsConditional(branch) ||
        LLVMGetFirstInstruction(block) != branch)
        return;
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block),
                           LLVMBasicBlockAsValue(LLVMGetSuccessor(branch, 0)));
    ir_drop_block(block);
}

static IrValue lower_test(Lowering *lw, const Expr *condition) {
    if (!lw->edition->fixes.scopes_loop_conditions)
        return lower_condition(lw, condition);
    CleanupScope scope = scope_enter(lw);
    IrValue holds = lower_condition(lw, condition);
    scope_exit_keeping(lw, &scope, &holds, 1);
    return holds;
}

/* `leave` is the exit itself, or a block from which to reach it through cleanups. */
static void test_and_enter(Lowering *lw, const Stmt *loop, IrValue condition, IrBlock body,
                           IrBlock leave, JumpTarget exit) {
    condition = expect_condition(lw, condition, stmt_likelihood(loop->loop.body));
    ir_cond_br(lw->b, condition, body, leave);
    if (leave != exit.block) {
        ir_enter_block(lw->b, leave);
        jump_through_cleanups(lw, exit);
    }
    ir_enter_block(lw->b, body);
}

void lower_while(Lowering *lw, const Stmt *stmt) {
    IrBuilder *b = lw->b;
    JumpTarget header = jump_target(lw, "while.cond");
    ir_enter_block(b, header.block);
    JumpTarget exit = jump_target(lw, "while.end");
    LLVMMetadataRef id = loop_id(lw, stmt);
    Exits outer = lw->flow->exits, exits = {exit, header, id};
    lw->flow->exits = exits;

    CleanupScope scope = scope_enter(lw);
    if (stmt->loop.variable)
        lower_stmt(lw, stmt->loop.variable);
    IrValue condition = lower_test(lw, stmt->loop.condition);
    bool is_endless = ir_is_const_int(condition) && !ir_is_null(condition);
    IrBlock body = ir_new_block(b, "while.body");
    if (is_endless)
        ir_enter_block(b, body);
    else
        test_and_enter(lw, stmt, condition, body,
                       scope_has_cleanups(lw, &scope) ? ir_new_block(b, "while.exit") : exit.block,
                       exit);
    lower_loop_body(lw, stmt->loop.body, exits);
    lw->flow->exits = outer;
    scope_exit(lw, &scope);

    branch_back(lw, header.block, id);
    ir_enter_block_if_reached(b, exit.block);
    if (is_endless)
        remove_if_forwarding(lw, header.block);
}

void lower_do(Lowering *lw, const Stmt *stmt) {
    IrBuilder *b = lw->b;
    JumpTarget exit = jump_target(lw, "do.end");
    JumpTarget test = jump_target(lw, "do.cond");
    Exits outer = lw->flow->exits, exits = {exit, test, NULL};
    lw->flow->exits = exits;
    IrBlock body = ir_new_block(b, "do.body");
    ir_enter_block(b, body);
    lower_loop_body(lw, stmt->loop.body, exits);

    ir_enter_block(b, test.block);
    IrValue condition = lower_test(lw, stmt->loop.condition);
    lw->flow->exits = outer;
    bool runs_once = ir_is_null(condition);
    if (!runs_once)
        mark_back_edge(lw, ir_cond_br(b, condition, body, exit.block), loop_id(lw, stmt));
    ir_enter_block(b, exit.block);
    if (runs_once)
        remove_if_forwarding(lw, test.block);
}

void lower_for(Lowering *lw, const Stmt *stmt) {
    IrBuilder *b = lw->b;
    JumpTarget exit = jump_target(lw, "for.end");
    /* In C89 what the loop declares lasts as long as the block around it. */
    bool has_scope = lw->options->standard != C_89 || lw->edition->scopes_c89_loops;
    LexicalScope *loop_scope = has_scope ? lexical_scope_enter(lw) : NULL;
    if (stmt->loop.init)
        lower_stmt(lw, stmt->loop.init);
    if (!has_scope && lw->edition->fixes.keeps_c89_loop_variables)
        exit.depth = cleanup_depth(lw);
    JumpTarget header = stmt->loop.is_over_range
                            ? (JumpTarget){.block = ir_new_block(b, "for.cond")}
                            : jump_target(lw, "for.cond");
    ir_enter_block(b, header.block);
    LLVMMetadataRef id = loop_id(lw, stmt);

    LexicalScope *pass_scope = lexical_scope_enter(lw);
    if (stmt->loop.variable)
        lower_stmt(lw, stmt->loop.variable);
    Exits outer = lw->flow->exits;
    Exits exits = stmt->loop.step ? (Exits){exit, jump_target(lw, "for.inc"), NULL}
                                  : (Exits){exit, header, id};
    lw->flow->exits = exits;
    if (stmt->loop.condition) {
        /* Chosen before the condition runs, so its own cleanups are skipped on the way out. */
        IrBlock leave = loop_scope && scope_has_cleanups(lw, &loop_scope->cleanups)
                            ? ir_new_block(b, "for.cond.cleanup")
                            : exit.block;
        IrValue condition = lower_test(lw, stmt->loop.condition);
        test_and_enter(lw, stmt, condition, ir_new_block(b, "for.body"), leave, exit);
    }
    lower_loop_body(lw, stmt->loop.body, exits);
    if (stmt->loop.step) {
        ir_enter_block(b, exits.on_continue.block);
        lower_stmt(lw, &(Stmt){STMT_EXPR, stmt->loop.step->loc, .expr = stmt->loop.step});
    }
    lw->flow->exits = outer;
    lexical_scope_exit(lw, pass_scope, NO_LOC);

    branch_back(lw, header.block, id);
    if (loop_scope)
        lexical_scope_exit(lw, loop_scope, NO_LOC);
    ir_enter_block_if_reached(b, exit.block);
}
