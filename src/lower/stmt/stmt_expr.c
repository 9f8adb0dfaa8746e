/* Statement expressions, whose value waits in memory while their scope's cleanups run. */
#include "lower/access.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "lower/stmt/flow.h"

static bool is_aggregate(const Expr *expr) {
    return type_evaluation_kind(expr->type) == EVALUATION_AGGREGATE;
}

/* `scalar` is where a scalar goes, if that is settled. Returns where it went. */
static Address lower_final_value(Lowering *lw, const Stmt *last, Slot slot, Address scalar) {
    for (; last->kind == STMT_LABEL; last = last->labeled.body)
        lower_label(lw, last->labeled.label);
    if (last->kind != STMT_EXPR)
        refuse(lw->module, last->loc, "a statement expression that ends this way");
    ir_ensure_block(lw->b);
    if (is_aggregate(last->expr)) {
        lower_aggregate(lw, last->expr, slot);
        return NO_ADDRESS;
    }
    if (!scalar.pointer.ref)
        scalar = temporary(lw, last->expr->type, "tmp");
    lower_into(lw, last->expr, scalar);
    return scalar;
}

/* Whether a variable's cleanup function may throw while nothing else would destroy the value. */
static bool needs_guard(const Lowering *lw, const Expr *expr, Slot slot) {
    const Type *type = produced_type(lw, expr->type);
    bool is_fresh = !is_aggregate(expr) || (slot.is_destroyed_elsewhere && !slot.may_be_aliased);
    return lw->edition->fixes.guards_statement_values && lw->options->exceptions && is_fresh &&
           destroyer_of(type) && destroy_paths(lw, type) & ON_UNWIND &&
           stmt_has_throwing_cleanup(expr->statement);
}

Address lower_stmt_expr(Lowering *lw, const Expr *expr, Slot slot) {
    const StmtVec *body = &expr->statement->compound.body;
    const Conditional *conditional = conditional_exchange(lw, NULL);
    Address result = NO_ADDRESS;
    ScopeDepth guard = 0;
    LLVMValueRef start = NULL;
    if (needs_guard(lw, expr, slot)) {
        result = is_aggregate(expr) ? slot.address : temporary(lw, expr->type, "tmp");
        Cleanup cleanup =
            destroy_cleanup_for(lw, result, produced_type(lw, expr->type),
                                BECAUSE(SPEC_EXCEPTIONS, "a value that its scope never yields"));
        cleanup.paths = ON_UNWIND;
        start = cleanup_placeholder(lw);
        guard = cleanup_push_inactive(lw, cleanup);
    }

    LexicalScope *scope = lexical_scope_enter(lw);
    for (size_t i = 0; i < body->count; i++) {
        if (i + 1 == body->count && !type_is_void(expr->type))
            result = lower_final_value(lw, body->items[i], slot, result);
        else
            lower_stmt(lw, body->items[i]);
    }
    if (guard)
        cleanup_activate(lw, guard, start);
    lexical_scope_exit(lw, scope, expr->statement->compound.end);
    if (guard) {
        cleanup_deactivate(lw, guard, start);
        LLVMInstructionEraseFromParent(start);
    }
    conditional_exchange(lw, conditional);
    ir_ensure_block(lw->b);
    return result;
}
