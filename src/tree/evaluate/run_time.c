/* Whether an expression is certain not to be a constant. We do not evaluate C++'s constexpr
 * functions, so that something fails to fold does not yet show that clang leaves it to run time. */
#include "tree/evaluate.h"
#include "tree/tree.h"
#include "tree/walk.h"

static bool is_variable_object(const Expr *place) {
    while (place->kind == EXPR_MEMBER && !place->member.is_arrow)
        place = place->member.base;
    return place->kind == EXPR_VARIABLE && !place->variable.decl->type->qualifiers.is_const;
}

static bool needs_run_time(const Expr *expr, void *unused) {
    const FunctionDecl *callee = NULL;
    switch (expr->kind) {
    case EXPR_THIS:
    case EXPR_NEW:
    case EXPR_MESSAGE:
    case EXPR_IVAR:
    case EXPR_SELECTOR:
    case EXPR_PSEUDO_OBJECT: return true;
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
    case EXPR_BOXED: return expr->literal.method;
    case EXPR_BLOCK: return expr->block->captures.count;
    case EXPR_CONDITIONAL: return needs_run_time(expr->conditional.condition, unused);
    case EXPR_VARIABLE: {
        const VarDecl *variable = expr->variable.decl;
        if (!variable->type->qualifiers.is_const || !variable->init ||
            variable->is_used_by_own_init)
            return var_has_local_storage(variable);
        return var_has_local_storage(variable) && needs_run_time(variable->init, unused);
    }
    case EXPR_CAST:
        if (expr->cast.kind == CAST_LOAD && is_variable_object(expr->cast.operand))
            return true;
        break;
    case EXPR_BINARY:
        if (expr->binary.op == BINARY_LOGICAL_AND || expr->binary.op == BINARY_LOGICAL_OR)
            return needs_run_time(expr->binary.left, unused);
        break;
    case EXPR_CALL:
        callee = expr_direct_callee(expr);
        if (expr->call.callee->type->kind == TYPE_BLOCK_POINTER)
            return true;
        break;
    case EXPR_CONSTRUCT: callee = expr->construct.constructor; break;
    default: break;
    }
    return (callee && !callee->is_constexpr && !callee->builtin) ||
           walk_expr_children(expr, &(Walker){.expr = needs_run_time});
}

bool expr_needs_run_time(const Expr *expr) {
    return needs_run_time(expr, NULL);
}
