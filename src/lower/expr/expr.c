/* Expressions of any type. */
#include "lower/access.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/expr/parts.h"

_Noreturn void refuse_expr(Lowering *lw, const Expr *expr, const char *role) {
    if (expr->kind == EXPR_UNSUPPORTED)
        refuse(lw->module, expr->loc, "%s", expr->unsupported);
    refuse(lw->module, expr->loc, "this %s expression as %s",
           expr->kind == EXPR_CAST ? cast_kind_name(expr->cast.kind) : expr_kind_name(expr->kind),
           role);
}

CleanupScope full_expression_enter(Lowering *lw, const Expr *cleanups) {
    lw->module->loc = cleanups->loc;
    block_enter_full_expression(lw, cleanups);
    return scope_enter(lw);
}

RValue lower_any(Lowering *lw, const Expr *expr, Slot slot, bool is_ignored) {
    switch (type_evaluation_kind(expr->type)) {
    case EVALUATION_SCALAR:
        return rvalue_scalar(is_ignored ? lower_scalar_ignored(lw, expr) : lower_scalar(lw, expr));
    case EVALUATION_COMPLEX: return lower_complex(lw, expr);
    case EVALUATION_AGGREGATE: break;
    }
    if (!is_ignored && !slot.address.pointer.ref)
        slot = temporary_slot(lw, expr->type, "agg-temp");
    lower_aggregate(lw, expr, slot);
    RValue result = rvalue_aggregate(slot.address);
    result.is_volatile = slot.is_volatile;
    return result;
}

RValue lower_to_temporary(Lowering *lw, const Expr *expr) {
    bool is_aggregate = type_evaluation_kind(expr->type) == EVALUATION_AGGREGATE;
    return lower_any(lw, expr, is_aggregate ? temporary_slot(lw, expr->type, "agg.tmp") : NO_SLOT,
                     false);
}

void lower_ignored(Lowering *lw, const Expr *expr) {
    if (expr->is_lvalue)
        lower_lvalue(lw, expr);
    else if (type_evaluation_kind(expr->type) == EVALUATION_COMPLEX)
        lower_complex_ignored(lw, expr);
    else
        lower_any(lw, expr, NO_SLOT, true);
}

void lower_into(Lowering *lw, const Expr *expr, Address address) {
    RValue value = lower_any(lw, expr, (Slot){address, .is_destroyed_elsewhere = true}, false);
    LValue target = lvalue_at(lw, address, expr->type);
    if (value.kind == RVALUE_SCALAR)
        store_scalar(lw, value.scalar, target);
    else if (value.kind == RVALUE_COMPLEX)
        complex_store(lw, value, target);
}
