/* `return`, and the result while it is on its way out. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/c_struct.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "lower/signature.h"
#include "lower/stmt/flow.h"
#include "lower/unwind.h"

/* A result is abandoned if a cleanup on its way returns, jumps or throws. A struct is built in
 * place, so it also is if its own expression returns. */
static bool may_abandon_result(const Lowering *lw, const Stmt *body, CleanupPaths paths) {
    return stmt_contains_finally(body) ||
           (lw->options->exceptions && paths & ON_UNWIND && stmt_has_throwing_cleanup(body)) ||
           (type_is_owning_struct(lw->result_type) && stmt_contains_nested_return(body));
}

void guard_result(Lowering *lw, const Stmt *body) {
    const Type *type = produced_type(lw, lw->result_type);
    if (!lw->edition->fixes.releases_overridden_result || !destroyer_of(type) ||
        !may_abandon_result(lw, body, destroy_paths(lw, type)))
        return;
    lw->flow->owns_return_slot = true;
    zero_fill(lw, lw->return_slot, type);
    Cleanup cleanup = destroy_cleanup_for(
        lw, lw->return_slot, type, BECAUSE(SPEC_EXCEPTIONS, "a result that is never returned"));
    cleanup.paths &= ON_UNWIND;
    if (cleanup.paths)
        cleanup_push(lw, cleanup);
}

bool is_in_return_slot(const Lowering *lw, const VarDecl *variable) {
    return variable->is_nrvo && !lw->flow->owns_return_slot;
}

static void store_result(Lowering *lw, RValue value, const Type *type) {
    LValue slot = lvalue_at(lw, lw->return_slot, type);
    if (value.kind == RVALUE_COMPLEX)
        complex_store(lw, value, slot);
    else if (value.kind == RVALUE_AGGREGATE)
        copy_aggregate(lw, slot, lvalue_at(lw, value.address, type), type, value.is_volatile);
    else if (lw->flow->owns_return_slot)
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

static void lower_returned_value(Lowering *lw, const Expr *value, const VarDecl *candidate) {
    if (candidate && is_in_return_slot(lw, candidate)) {
        const Address *flag = map_get_pointer(&lw->nrvo_flags, candidate);
        if (flag)
            ir_store(lw->b, ir_const_int(lw->ir->i1, 1), *flag);
    } else if (!lw->return_slot.pointer.ref || type_is_void(value->type)) {
        lower_any(lw, value, NO_SLOT, false);
    } else if (type_evaluation_kind(value->type) != EVALUATION_AGGREGATE) {
        store_result(lw, lower_any(lw, value, NO_SLOT, false), value->type);
    } else if (lw->flow->owns_return_slot) {
        Address built = temporary(lw, value->type, "tmp");
        lower_into(lw, value, built);
        struct_replace(lw, lvalue_at(lw, lw->return_slot, value->type),
                       lvalue_at(lw, built, value->type));
    } else {
        lower_into(lw, value, lw->return_slot);
    }
}

void lower_return(Lowering *lw, const Stmt *stmt) {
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
