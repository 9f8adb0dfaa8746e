/* Expressions of any type, and the nodes that stand for other expressions. */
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

/* --- Opaque values --- */

typedef struct {
    bool is_lvalue;
    LValue lvalue;
    RValue rvalue;
} Binding;

static bool binds_as_lvalue(const Expr *expr) {
    return expr->is_lvalue || expr->type->kind == TYPE_FUNCTION ||
           type_evaluation_kind(expr->type) == EVALUATION_AGGREGATE;
}

void bind_opaque_rvalue(Lowering *lw, const Expr *opaque, RValue value) {
    map_put_pointer(lw->arena, &lw->opaque_values, opaque,
                    ARENA_BOX(lw->arena, Binding, .rvalue = value));
}

void bind_opaque_lvalue(Lowering *lw, const Expr *opaque, LValue value) {
    map_put_pointer(lw->arena, &lw->opaque_values, opaque,
                    ARENA_BOX(lw->arena, Binding, .is_lvalue = true, .lvalue = value));
}

void bind_opaque_value(Lowering *lw, const Expr *opaque) {
    const Expr *source = opaque->opaque.source;
    if (binds_as_lvalue(opaque))
        bind_opaque_lvalue(lw, opaque, lower_lvalue(lw, source));
    else
        bind_opaque_rvalue(lw, opaque, lower_any(lw, source, NO_SLOT, false));
}

bool opaque_is_bound(const Lowering *lw, const Expr *opaque) {
    return map_get_pointer(&lw->opaque_values, opaque) != NULL;
}

RValue opaque_rvalue(Lowering *lw, const Expr *opaque) {
    const Binding *binding = map_get_pointer(&lw->opaque_values, opaque);
    if (!binding)
        return lower_any(lw, opaque->opaque.source, NO_SLOT, false);
    if (!binding->is_lvalue)
        return binding->rvalue;
    return load_temporary(lw, binding->lvalue.address, opaque->type);
}

LValue opaque_lvalue(Lowering *lw, const Expr *opaque) {
    const Binding *binding = map_get_pointer(&lw->opaque_values, opaque);
    return binding ? binding->lvalue : lower_lvalue(lw, opaque->opaque.source);
}

static RValue bind_result(Lowering *lw, const Expr *opaque, Slot slot, Guard *guard) {
    if (opaque->is_lvalue || type_evaluation_kind(opaque->type) != EVALUATION_AGGREGATE) {
        bind_opaque_value(lw, opaque);
        return lower_any(lw, opaque, slot, false);
    }
    lower_aggregate(lw, opaque->opaque.source, slot);
    *guard = guard_filled_slot(lw, slot, opaque->type);
    bind_opaque_lvalue(lw, opaque, lvalue_at(lw, slot.address, opaque->type));
    return rvalue_aggregate(slot.address);
}

RValue lower_pseudo_object(Lowering *lw, const Expr *expr, Slot slot) {
    RValue result = {0};
    Guard guard = {0};
    for (size_t i = 0; i < expr->pseudo.semantics.count; i++) {
        const Expr *step = expr->pseudo.semantics.items[i];
        if ((int)i == expr->pseudo.result_index)
            result = step->kind == EXPR_OPAQUE ? bind_result(lw, step, slot, &guard)
                                               : lower_any(lw, step, slot, false);
        else if (step->kind != EXPR_OPAQUE)
            lower_ignored(lw, step);
        else if (!step->opaque.is_unique || lw->edition->binds_operands_in_order)
            bind_opaque_value(lw, step);
    }
    guard_end(lw, guard);
    return result;
}
