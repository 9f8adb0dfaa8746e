/* The dispatch over statements; compounds, `if` and `return`. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/destroy.h"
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

/* A return is abandoned if a cleanup on its way returns, jumps or throws. */
static void own_return_slot(Lowering *lw) {
    lw->flow->may_override_result = true;
    ir_store(lw->b, ir_const_null(lw->return_slot.element), lw->return_slot);
    if (lw->options->arc_exceptions)
        cleanup_push(lw,
                     destroy_cleanup(ON_UNWIND, lw->return_slot, lw->result_type,
                                     destroy_strong_imprecisely,
                                     BECAUSE(SPEC_EXCEPTIONS, "a result that is never returned")));
}

void lower_body(Lowering *lw, const Stmt *compound) {
    if (lw->edition->releases_overridden_result && lw->options->arc &&
        type_is_retainable(lw->result_type) &&
        (lw->options->arc_exceptions || stmt_contains_finally(compound)))
        own_return_slot(lw);
    lower_each(lw, compound);
}

static void lower_compound(Lowering *lw, const Stmt *compound) {
    LexicalScope *scope = lexical_scope_enter(lw);
    lower_each(lw, compound);
    lexical_scope_exit(lw, scope, compound->compound.end);
}

/* A scalar waits in memory while the scope's cleanups run. */
static Address lower_final_value(Lowering *lw, const Stmt *last, Slot slot) {
    for (; last->kind == STMT_LABEL; last = last->labeled.body)
        lower_label(lw, last->labeled.label);
    if (last->kind != STMT_EXPR)
        refuse(lw->module, last->loc, "a statement expression that ends this way");
    ir_ensure_block(lw->b);
    if (type_evaluation_kind(last->expr->type) == EVALUATION_AGGREGATE) {
        lower_aggregate(lw, last->expr, slot);
        return NO_ADDRESS;
    }
    Address result = temporary(lw, last->expr->type, "tmp");
    lower_into(lw, last->expr, result);
    return result;
}

Address lower_stmt_expr(Lowering *lw, const Expr *expr, Slot slot) {
    const StmtVec *body = &expr->statement->compound.body;
    const Conditional *conditional = conditional_exchange(lw, NULL);
    LexicalScope *scope = lexical_scope_enter(lw);
    Address result = NO_ADDRESS;
    for (size_t i = 0; i < body->count; i++) {
        if (i + 1 == body->count && !type_is_void(expr->type))
            result = lower_final_value(lw, body->items[i], slot);
        else
            lower_stmt(lw, body->items[i]);
    }
    lexical_scope_exit(lw, scope, expr->statement->compound.end);
    conditional_exchange(lw, conditional);
    ir_ensure_block(lw->b);
    return result;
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
        lower_branch(lw, stmt->branch.condition, if_true, if_false);
        lower_arm(lw, if_true, then, end);
        if (otherwise)
            lower_arm(lw, if_false, otherwise, end);
        ir_enter_block_if_reached(lw->b, end);
    }
    lexical_scope_exit(lw, scope, NO_LOC);
}

static void store_result(Lowering *lw, RValue value, const Type *type) {
    LValue slot = lvalue_at(lw, lw->return_slot, type);
    if (value.kind == RVALUE_COMPLEX)
        complex_store(lw, value, slot);
    else if (value.kind == RVALUE_AGGREGATE)
        copy_aggregate(lw, slot, lvalue_at(lw, value.address, type), type, value.is_volatile);
    else if (lw->flow->may_override_result)
        arc_replace_strong(lw, slot, (Owned){value.scalar},
                           BECAUSE(SPEC_RETAINED_RESULTS, "the result"));
    else if (signature_returns_in_memory(lw->signature))
        store_scalar(lw, value.scalar, slot);
    else
        ir_store(lw->b, value.scalar, lw->return_slot);
}

void lower_return_of(Lowering *lw, RValue value, const Type *type) {
    store_result(lw, value, type);
    jump_through_cleanups(lw, lw->return_target);
}

static void lower_returned_value(Lowering *lw, const Expr *value, const VarDecl *in_place) {
    if (in_place) {
        const Address *flag = map_get_pointer(&lw->nrvo_flags, in_place);
        if (flag)
            ir_store(lw->b, ir_const_int(lw->ir->i1, 1), *flag);
    } else if (!lw->return_slot.pointer.ref || type_is_void(value->type)) {
        lower_any(lw, value, NO_SLOT, false);
    } else if (type_evaluation_kind(value->type) == EVALUATION_AGGREGATE) {
        lower_aggregate(lw, value, (Slot){lw->return_slot, .is_destroyed_elsewhere = true});
    } else {
        store_result(lw, lower_any(lw, value, NO_SLOT, false), value->type);
    }
}

static void lower_return(Lowering *lw, const Stmt *stmt) {
    const Expr *value = stmt->ret.value, *outer = lw->returned;
    if (value) {
        /* The value is stored before its temporaries are released. */
        bool has_cleanups = value->kind == EXPR_CLEANUPS;
        lw->returned = value;
        CleanupScope scope = scope_enter(lw);
        if (has_cleanups) /* within the scope: a returned expression's blocks end with it */
            block_enter_full_expression(lw, value);
        lower_returned_value(lw, has_cleanups ? value->cleanups.operand : value,
                             stmt->ret.nrvo_candidate);
        scope_exit(lw, &scope);
        lw->returned = outer;
    }
    jump_through_cleanups(lw, lw->return_target);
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

/* These statements matter even where control does not arrive from above. */
static bool lower_if_structural(Lowering *lw, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_NULL: break;
    case STMT_COMPOUND: lower_compound(lw, stmt); break;
    case STMT_DECL: lower_declarations(lw, stmt); break;
    case STMT_LABEL:
        lower_label(lw, stmt->labeled.label);
        lower_stmt(lw, stmt->labeled.body);
        break;
    case STMT_CASE:
    case STMT_DEFAULT: lower_case(lw, stmt); break;
    case STMT_GOTO: lower_goto(lw, stmt->target); break;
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
    case STMT_BREAK: jump_through_cleanups(lw, lw->flow->exits.on_break); break;
    case STMT_CONTINUE: lower_continue(lw); break;
    case STMT_RETURN: lower_return(lw, stmt); break;
    case STMT_INDIRECT_GOTO: lower_indirect_goto(lw, stmt->expr); break;
    default: lower_objc_stmt(lw, stmt); break;
    }
}
