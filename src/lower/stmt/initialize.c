/* Giving fresh memory its first value. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/c_struct.h"
#include "lower/data.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "lower/stmt/flow.h"
#include "lower/types.h"

/* Such a variable may move to the heap while its initialiser runs. Until that is over, the
 * target's address is that of its byref struct. */
static bool may_move_during_init(const VarDecl *variable) {
    return variable && variable->is_escaping_byref && variable->is_captured_by_own_init;
}

static LValue unmoved_object(Lowering *lw, const VarDecl *variable, LValue target) {
    if (may_move_during_init(variable))
        target.address = byref_own_object(lw, target.address, variable);
    return target;
}

static LValue settle(Lowering *lw, const VarDecl *variable, LValue target) {
    if (may_move_during_init(variable))
        target.address = byref_forwarded_object(lw, target.address, variable);
    return target;
}

static Reason initial_value(const Lowering *lw, const Expr *init, const VarDecl *variable) {
    if (init == lw->part.value)
        return lw->part.reason;
    return BECAUSE_OF(variable ? variable->name : NULL, SPEC_OWNERSHIP_SEMANTICS,
                      "the initial value");
}

/* An initialiser that reads its own variable must find nil there. */
static void clear_first(Lowering *lw, const VarDecl *variable, LValue target) {
    target = unmoved_object(lw, variable, target);
    IrValue nil = ir_const_null(target.address.element);
    if (target.type->qualifiers.ownership == OWNERSHIP_WEAK)
        arc_init_weak(lw, target.address, nil, initial_value(lw, variable->init, variable));
    else
        store_scalar(lw, nil, target);
}

/* The weak lvalue that the expression does nothing but read, or NULL. */
static const Expr *weak_source(const Expr *expr) {
    while (expr_is_cast(expr, CAST_NO_OP) || expr_is_cast(expr, CAST_BITCAST) ||
           expr_is_cast(expr, CAST_BLOCK_TO_OBJECT))
        expr = expr->cast.operand;
    bool reads_weak = expr_is_cast(expr, CAST_LOAD) &&
                      expr->cast.operand->type->qualifiers.ownership == OWNERSHIP_WEAK;
    return reads_weak ? expr->cast.operand : NULL;
}

static void initialize_weak(Lowering *lw, const Expr *init, const VarDecl *variable, LValue target,
                            bool is_cleared) {
    Reason reason = initial_value(lw, init, variable);
    const Expr *source = is_cleared ? NULL : weak_source(init);
    if (source && !lw->edition->initializes_weak_by_load && !is_member_of_value(lw, source)) {
        (is_expiring(lw, source) ? arc_move_weak : arc_copy_weak)(
            lw, target.address, lower_lvalue(lw, source).address, reason);
        return;
    }
    IrValue value = lower_scalar(lw, init);
    target = settle(lw, variable, target);
    if (is_cleared)
        arc_store_weak(lw, target.address, value, reason);
    else
        arc_init_weak(lw, target.address, value, reason);
}

static void initialize_owner(Lowering *lw, const Expr *init, const VarDecl *variable,
                             LValue target) {
    Ownership ownership = target.type->qualifiers.ownership;
    Reason reason = initial_value(lw, init, variable);
    bool is_cleared = variable && ownership != OWNERSHIP_UNRETAINED &&
                      (variable->is_used_by_own_init || may_move_during_init(variable));
    if (is_cleared)
        clear_first(lw, variable, target);
    if (ownership == OWNERSHIP_WEAK) {
        initialize_weak(lw, init, variable, target, is_cleared);
        return;
    }

    IrValue value;
    if (ownership == OWNERSHIP_AUTORELEASING)
        value = arc_lower_autoreleased(lw, init, reason);
    else if (ownership == OWNERSHIP_UNRETAINED || (variable && is_pseudo_strong(lw, variable)))
        value = arc_lower_unretained(lw, init);
    else
        value = arc_lower_retained(lw, init, reason).value;
    target = settle(lw, variable, target);
    target.is_imprecise = true;
    if (is_cleared && ownership == OWNERSHIP_STRONG)
        arc_replace_strong(lw, target, (Owned){value}, reason);
    else
        store_scalar(lw, value, target);
}

void initialize_scalar(Lowering *lw, const Expr *init, const VarDecl *variable, LValue target) {
    if (target.type->qualifiers.ownership == OWNERSHIP_NONE) {
        IrValue value = lower_scalar(lw, init);
        initialize_lvalue(lw, value, settle(lw, variable, target));
    } else if (init->kind == EXPR_CLEANUPS) { /* the store comes before the cleanups */
        CleanupScope scope = full_expression_enter(lw, init);
        initialize_scalar(lw, init->cleanups.operand, variable, target);
        scope_exit(lw, &scope);
    } else if (lw->edition->scopes_each_owner) {
        CleanupScope scope = scope_enter(lw);
        initialize_owner(lw, init, variable, target);
        scope_exit(lw, &scope);
    } else {
        initialize_owner(lw, init, variable, target);
    }
}

/* A block in the initialiser may assign to the variable, or move it to the heap. */
static bool is_built_aside(const Lowering *lw, const VarDecl *variable) {
    return lw->edition->fixes.initializes_self_capturing_aggregates && variable &&
           variable->is_byref && variable->is_captured_by_own_init &&
           (variable->is_escaping_byref || type_is_owning_struct(variable->type));
}

static void initialize_aggregate(Lowering *lw, const Expr *init, const VarDecl *variable,
                                 LValue target) {
    const Type *type = target.type;
    if (!is_built_aside(lw, variable)) {
        if (lw->edition->fixes.clears_self_reading_structs && variable &&
            variable->is_used_by_own_init && type_is_owning_struct(type))
            zero_fill(lw, target.address, type);
        lower_aggregate(lw, init, slot_for(target));
        return;
    }
    zero_fill(lw, unmoved_object(lw, variable, target).address, type);
    LValue value = lvalue_at(lw, temporary(lw, type, "tmp"), type);
    lower_aggregate(lw, init, slot_for(value));
    target = settle(lw, variable, target);
    if (type_is_owning_struct(type))
        struct_replace(lw, target, value);
    else
        copy_aggregate(lw, target, value, type, false);
}

void initialize_object(Lowering *lw, const Expr *init, const VarDecl *variable, LValue target) {
    switch (type_evaluation_kind(target.type)) {
    case EVALUATION_SCALAR: initialize_scalar(lw, init, variable, target); break;
    case EVALUATION_COMPLEX: {
        RValue value = lower_complex(lw, init);
        complex_store(lw, value, settle(lw, variable, target));
        break;
    }
    case EVALUATION_AGGREGATE: initialize_aggregate(lw, init, variable, target); break;
    }
}

void initialize_part(Lowering *lw, const Expr *init, LValue target, Reason reason) {
    lw->part.value = init->kind == EXPR_CLEANUPS ? init->cleanups.operand : init;
    lw->part.reason = reason;
    initialize_object(lw, init, NULL, target);
}

/* An initialiser can give its own variable an object, or a copy on the heap, and then leave. */
static void guard_variable(Lowering *lw, const Local *local) {
    const VarDecl *variable = local->variable;
    if (!lw->edition->fixes.guards_own_initializer || !variable->is_used_by_own_init ||
        !expr_may_leave(lw, variable->init))
        return;
    Reason reason = BECAUSE_OF(variable->name, SPEC_OWNERSHIP_SEMANTICS,
                               "a variable whose initialiser is left early");
    bool starts_empty = !type_is_aggregate(variable->type) || is_built_aside(lw, variable);
    if (starts_empty && destroyer_of(variable->type) && !is_pseudo_strong(lw, variable))
        guard_begin(lw, destroy_cleanup_for(lw, local_object(lw, local), variable->type, reason));
    if (variable->is_escaping_byref)
        guard_begin(lw, byref_cleanup(local));
}

/* A scalar that later constant expressions may name. */
static bool is_evaluated_when_parsed(const Lowering *lw, const VarDecl *variable) {
    const Type *type = variable->type;
    bool is_const_integer =
        type_is_integer(type) && type->qualifiers.is_const && !type->qualifiers.is_volatile;
    return type_evaluation_kind(type) == EVALUATION_SCALAR &&
           (variable->is_constexpr ||
            (type->reference && variable->is_named_constant && lw->options->cxx_year >= 2011) ||
            (is_lowering_cxx(lw->module) && is_const_integer));
}

void local_initialize(Lowering *lw, const Local *local) {
    const VarDecl *variable = local->variable;
    const Expr *init = variable->init;
    if (!is_reachable(lw) && !(init && expr_contains_label(init)))
        return;
    ir_ensure_block(lw->b);
    if (variable->is_escaping_byref)
        byref_initialize(lw, local);

    if (!init && type_is_owning_struct(type_base_element(variable->type))) {
        struct_default_initialize(lw, lvalue_of_variable(lw, variable));
        return;
    }
    if (!init && lw->edition->locates_byref_only_to_initialize)
        return;
    Address address = may_move_during_init(variable) ? local->storage : local_object(lw, local);
    if (!init)
        return;
    IrValue constant = local->is_constant_aggregate
                           ? constant_initializer(lw->module, lw, init, variable->type)
                           : NO_VALUE;
    if (constant.ref) {
        constant_store(lw, variable, address, constant);
        return;
    }
    constant = is_evaluated_when_parsed(lw, variable) ? constant_scalar(lw, init) : NO_VALUE;
    if (constant.ref) {
        initialize_lvalue(lw, constant, lvalue_at(lw, address, variable->type));
        return;
    }
    if (is_evaluated_when_parsed(lw, variable))
        constant_rule_out(lw->module, init);
    PartialMark guards = partial_begin(lw);
    guard_variable(lw, local);
    initialize_object(lw, init, variable, lvalue_at(lw, address, variable->type));
    partial_end(lw, guards);
}
