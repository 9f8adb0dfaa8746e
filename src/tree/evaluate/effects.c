/* Whether an expression may have side effects, judged by its form alone. */
#include "tree/evaluate.h"
#include "tree/tree.h"

static bool expr_may_act(const Expr *expr, void *context);
static bool stmt_may_act(const Stmt *stmt, void *context);

/* The context says whether to look at the object of an ivar. */
static bool stmt_may_act(const Stmt *stmt, void *context) {
    return walk_stmt_children(stmt, &(Walker){expr_may_act, stmt_may_act, context});
}

static bool call_is_pure(const Expr *call) {
    const FunctionDecl *callee = expr_direct_callee(call);
    return callee && (attribute_has(&callee->attributes, ATTR_CONST) ||
                      attribute_has(&callee->attributes, ATTR_PURE));
}

static bool acts_by_itself(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CALL: return !call_is_pure(expr);
    case EXPR_CONSTRUCT: return expr->construct.constructor;
    case EXPR_UNARY:
        return expr->unary.op >= UNARY_PRE_INCREMENT && expr->unary.op <= UNARY_POST_DECREMENT;
    case EXPR_CAST:
        return expr->cast.is_bridged ||
               (expr->cast.kind == CAST_LOAD && expr->cast.operand->type->qualifiers.is_volatile);
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN:
    case EXPR_VA_ARG:
    case EXPR_ATOMIC:
    case EXPR_BLOCK:
    case EXPR_CLEANUPS:
    case EXPR_MESSAGE:
    case EXPR_WRITEBACK:
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
    case EXPR_DESTROY:
    case EXPR_THROW:
    case EXPR_NEW:
    case EXPR_DELETE:
    case EXPR_COPY_FIELDS:
    case EXPR_UNSUPPORTED: return true;
    default: return false;
    }
}

static bool expr_may_act(const Expr *expr, void *context) {
    if (expr->kind == EXPR_SIZEOF_VLA || (expr->kind == EXPR_IVAR && !*(const bool *)context))
        return false;
    return acts_by_itself(expr) ||
           walk_expr_children(expr, &(Walker){expr_may_act, stmt_may_act, context});
}

bool expr_has_side_effects(const Expr *expr) {
    return expr_may_act(expr, &(bool){true});
}

bool expr_shows_side_effects(const Expr *expr) {
    return expr_may_act(expr, &(bool){false});
}
