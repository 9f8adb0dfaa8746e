/* The dispatch over statements; compounds and `if`. */
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/objc.h"
#include "lower/stmt/flow.h"

void lower_scoped(Lowering *lw, const Stmt *stmt) {
    CleanupScope scope = scope_enter(lw);
    lower_stmt(lw, stmt);
    scope_exit(lw, &scope);
}

static void lower_each(Lowering *lw, const Stmt *compound) {
    for (size_t i = 0; i < compound->compound.body.count; i++)
        lower_stmt(lw, compound->compound.body.items[i]);
}

void lower_body(Lowering *lw, const Stmt *compound) {
    guard_result(lw, compound);
    lower_each(lw, compound);
}

static void lower_compound(Lowering *lw, const Stmt *compound) {
    LexicalScope *scope = lexical_scope_enter(lw);
    lower_each(lw, compound);
    lexical_scope_exit(lw, scope, compound->compound.end);
}

static void lower_expression_statement(Lowering *lw, const Expr *expr) {
    IrBlock before = lw->b->block;
    lower_ignored(lw, expr);
    /* Expressions always leave a block open, even after a call that does not return. */
    IrBlock after = lw->b->block;
    if (after && after != before && !ir_block_is_used(after)) {
        ir_suspend(lw->b);
        ir_drop_block(after);
    }
}

static void lower_arm(Lowering *lw, IrBlock block, const Stmt *arm, IrBlock end) {
    ir_enter_block(lw->b, block);
    lower_scoped(lw, arm);
    ir_jump(lw->b, end);
}

/* Two arms that claim the same cancel out. */
static Likelihood likelihood_of_then(const Stmt *stmt) {
    int balance = stmt_likelihood(stmt->branch.then) - stmt_likelihood(stmt->branch.otherwise);
    return balance > 0 ? LIKELY : balance < 0 ? UNLIKELY : LIKELIHOOD_UNKNOWN;
}

static void lower_if(Lowering *lw, const Stmt *stmt) {
    const Stmt *then = stmt->branch.then, *otherwise = stmt->branch.otherwise;
    LexicalScope *scope = lexical_scope_enter(lw);
    bool taken = false;
    if (condition_folds(lw, stmt->branch.condition, &taken) &&
        !stmt_contains_label(taken ? otherwise : then)) {
        if (taken || otherwise)
            lower_scoped(lw, taken ? then : otherwise);
    } else {
        IrBlock if_true = ir_new_block(lw->b, "if.then"), end = ir_new_block(lw->b, "if.end");
        IrBlock if_false = otherwise ? ir_new_block(lw->b, "if.else") : end;
        lower_expected_branch(lw, stmt->branch.condition, likelihood_of_then(stmt), if_true,
                              if_false);
        lower_arm(lw, if_true, then, end);
        if (otherwise)
            lower_arm(lw, if_false, otherwise, end);
        ir_enter_block_if_reached(lw->b, end);
    }
    lexical_scope_exit(lw, scope, NO_LOC);
}

static void lower_declarations(Lowering *lw, const Stmt *stmt) {
    for (size_t i = 0; i < stmt->decls.count; i++) {
        const LocalDecl *declaration = &stmt->decls.items[i];
        if (declaration->variable)
            local_declare(lw, declaration->variable);
        else
            lower_vla_bounds(lw, declaration->variably_modified_typedef);
    }
}

static bool is_plain_call(const Expr *expr) {
    expr = expr_skip_implicit_casts(expr);
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    return expr->kind == EXPR_CALL && expr->call.callee->type->kind == TYPE_POINTER &&
           !(callee && callee->builtin);
}

static void lower_attributed(Lowering *lw, const Stmt *stmt) {
    /* The typed-pointer writer prints none of what these add. */
    if (lw->ir->typed_pointers && stmt->attributed.body->kind != STMT_NULL)
        refuse(lw->module, stmt->loc, "a statement attribute or loop pragma in edition %s",
               lw->edition->name);
    if (stmt->attributed.attributes->must_tail && !is_plain_call(stmt->attributed.body->ret.value))
        refuse(lw->module, stmt->loc,
               "a musttail call of a block or a builtin, or with temporaries");
    const Stmt *outer = lw->attributed;
    lw->attributed = stmt;
    lower_stmt(lw, stmt->attributed.body);
    lw->attributed = outer;
}

const StmtAttributes *attributes_of_stmt(const Lowering *lw, const Stmt *stmt) {
    static const StmtAttributes none;
    const Stmt *wrapper = lw->attributed;
    return wrapper && wrapper->attributed.body == stmt ? wrapper->attributed.attributes : &none;
}

/* These statements matter even where control does not arrive from above. */
static bool lower_if_structural(Lowering *lw, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_NULL: break;
    case STMT_COMPOUND:
        if (!stmt->compound.is_if || is_reachable(lw) || stmt_contains_label(stmt))
            lower_compound(lw, stmt);
        break;
    case STMT_DECL: lower_declarations(lw, stmt); break;
    case STMT_LABEL:
        lower_label(lw, stmt->labeled.label);
        lower_stmt(lw, stmt->labeled.body);
        break;
    case STMT_CASE:
    case STMT_DEFAULT: lower_case(lw, stmt); break;
    case STMT_GOTO: lower_goto(lw, stmt->target); break;
    case STMT_ATTRIBUTED: lower_attributed(lw, stmt); break;
    case STMT_UNSUPPORTED: refuse(lw->module, stmt->loc, "%s", stmt->unsupported);
    default: return false;
    }
    return true;
}

void lower_stmt(Lowering *lw, const Stmt *stmt) {
    lw->module->loc = stmt->loc;
    if (lower_if_structural(lw, stmt) || (!is_reachable(lw) && !stmt_contains_label(stmt)))
        return;
    ir_ensure_block(lw->b);
    switch (stmt->kind) {
    case STMT_EXPR: lower_expression_statement(lw, stmt->expr); break;
    case STMT_IF: lower_if(lw, stmt); break;
    case STMT_WHILE: lower_while(lw, stmt); break;
    case STMT_DO: lower_do(lw, stmt); break;
    case STMT_FOR: lower_for(lw, stmt); break;
    case STMT_FOR_IN: lower_for_in(lw, stmt); break;
    case STMT_SWITCH: lower_switch(lw, stmt); break;
    case STMT_BREAK: lower_break(lw); break;
    case STMT_CONTINUE: lower_continue(lw); break;
    case STMT_RETURN: lower_return(lw, stmt); break;
    case STMT_ASSEMBLY: lower_assembly(lw, stmt->assembly); break;
    case STMT_INDIRECT_GOTO: lower_indirect_goto(lw, stmt->expr); break;
    default:
        if (stmt->kind == STMT_TRY && stmt->try_catch.is_cxx)
            cxx_lower_try(lw, stmt, lower_stmt);
        else
            lower_objc_stmt(lw, stmt);
        break;
    }
}
