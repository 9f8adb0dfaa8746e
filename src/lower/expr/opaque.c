/* Opaque values, which stand for operands that are evaluated once; dot syntax and subscripts. */
#include "lower/access.h"
#include "lower/expr/parts.h"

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

LValue lower_pseudo_object_in_place(Lowering *lw, const Expr *expr) {
    LValue result = {0};
    for (size_t i = 0; i < expr->pseudo.semantics.count; i++) {
        const Expr *step = expr->pseudo.semantics.items[i];
        if (step->kind == EXPR_OPAQUE && !(expr->is_lvalue && step->opaque.is_unique))
            bind_opaque_value(lw, step);
        if ((int)i == expr->pseudo.result_index)
            result = lower_lvalue(lw, step);
        else if (step->kind != EXPR_OPAQUE)
            lower_ignored(lw, step);
    }
    return result;
}
