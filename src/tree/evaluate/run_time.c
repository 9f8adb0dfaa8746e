/* Whether an expression is certain not to be a constant. We do not evaluate C++'s constexpr
 * functions, so that something fails to fold does not yet show that clang leaves it to run time. */
#include "tree/evaluate.h"
#include "tree/tree.h"
#include "tree/walk.h"

static bool is_variable_object(const Expr *place) {
    while (place->kind == EXPR_MEMBER && !place->member.is_arrow)
        place = place->member.base;
    const VarDecl *variable = place->kind == EXPR_VARIABLE ? place->variable.decl : NULL;
    return variable && (!variable->type->qualifiers.is_const || !variable->init);
}

static bool needs_run_time(const Expr *expr, void *unused) {
    const FunctionDecl *callee = NULL;
    if (expr->value || expr->is_variable)
        return expr->is_variable;
    switch (expr->kind) {
    case EXPR_THIS:
    case EXPR_NEW:
    case EXPR_THROW:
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

static bool is_unevaluated(const Expr *expr, void *unused) {
    if (expr->value || expr->is_variable)
        return false;
    const FunctionDecl *callee = expr->kind == EXPR_CALL        ? expr_direct_callee(expr)
                                 : expr->kind == EXPR_CONSTRUCT ? expr->construct.constructor
                                                                : NULL;
    const VarDecl *variable = expr->kind == EXPR_VARIABLE ? expr->variable.decl : NULL;
    if (variable && variable->type->qualifiers.is_const && variable->init &&
        !variable->is_used_by_own_init)
        return expr_may_be_constant(variable->init);
    return (callee && callee->is_constexpr && !callee->builtin) ||
           expr->type->kind == TYPE_MEMBER_POINTER || expr->kind == EXPR_LIST_OF_ARRAY ||
           expr->kind == EXPR_TYPE_INFO || expr_is_cast(expr, CAST_TO_BASE) ||
           expr_is_cast(expr, CAST_TO_DERIVED) ||
           walk_expr_children(expr, &(Walker){.expr = is_unevaluated, .context = unused});
}

bool expr_may_be_constant(const Expr *expr) {
    return is_unevaluated(expr, NULL) && !needs_run_time(expr, NULL);
}
