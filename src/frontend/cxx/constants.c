/* Which const locals C++ takes for constants, so that a block does not capture them. libclang
 * evaluates more than the language calls a constant expression, so we rule out the rest. */
#include "frontend/cxx/cxx.h"
#include "tree/evaluate.h"
#include "tree/walk.h"

/* Only a constexpr object, or a constant of integer type, can be read in a constant expression.
 * With an importer, a variable that only may be such a constant passes for one. */
static bool reads_other_object(const Expr *expr, void *im) {
    const Expr *place = expr_is_cast(expr, CAST_LOAD) ? expr->cast.operand : NULL;
    while (place && (place->kind == EXPR_MEMBER || place->kind == EXPR_SUBSCRIPT ||
                     place->kind == EXPR_UNARY || place->kind == EXPR_CAST))
        place = place->kind == EXPR_MEMBER      ? place->member.base
                : place->kind == EXPR_SUBSCRIPT ? place->subscript.base
                : place->kind == EXPR_UNARY     ? place->unary.operand
                                                : place->cast.operand;
    const VarDecl *variable = place && place->kind == EXPR_VARIABLE ? place->variable.decl : NULL;
    if (variable && !variable->is_constexpr && !(im && cxx_may_be_named_constant(im, variable)) &&
        (var_has_local_storage(variable) ? !variable->is_named_constant
                                         : !type_is_integer(variable->type)))
        return true;
    return walk_expr_children(expr, &(Walker){.expr = reads_other_object, .context = im});
}

static bool reinterprets(const Expr *expr, void *context) {
    return expr_is_cast(expr, CAST_BITCAST) || expr_is_cast(expr, CAST_POINTER_TO_INTEGER) ||
           expr_is_cast(expr, CAST_INTEGER_TO_POINTER) ||
           walk_expr_children(expr, &(Walker){.expr = reinterprets, .context = context});
}

static bool overflows(const Expr *expr) {
    __int128 value;
    return expr_fold_integer(expr, (Folding){.mode = FOLD_ANY}, &value) &&
           !expr_fold_integer(expr, (Folding){.mode = FOLD_DEFINED}, &value);
}

static bool is_const_integer(const VarDecl *variable) {
    Qualifiers qualifiers = variable->type->qualifiers;
    return type_is_integer(variable->type) && qualifiers.is_const && !qualifiers.is_volatile;
}

bool cxx_is_named_constant(const Importer *im, CXCursor declaration, const VarDecl *variable) {
    const Expr *init = variable->init;
    uint64_t value;
    return is_cxx(im) && is_const_integer(variable) && !expr_has_side_effects(init) &&
           !reads_other_object(init, NULL) && !reinterprets(init, NULL) && !overflows(init) &&
           cursor_integer_value(clang_Cursor_getVarDeclInitializer(declaration), &value);
}

static bool depends_on_builtin(const Expr *expr, void *im) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    if (expr->kind == EXPR_VARIABLE)
        return cxx_may_be_named_constant(im, expr->variable.decl);
    return (callee && callee->builtin) ||
           walk_expr_children(expr, &(Walker){.expr = depends_on_builtin, .context = im});
}

bool cxx_may_be_named_constant(Importer *im, const VarDecl *variable) {
    return is_cxx(im) && var_has_local_storage(variable) && is_const_integer(variable) &&
           variable->init && !variable->is_used_by_own_init &&
           depends_on_builtin(variable->init, im) && !reads_other_object(variable->init, im);
}

static bool calls_constexpr_constructor(const Expr *expr, void *unused) {
    return (expr->kind == EXPR_CONSTRUCT && expr->construct.constructor &&
            expr->construct.constructor->is_constexpr) ||
           walk_expr_children(expr,
                              &(Walker){.expr = calls_constexpr_constructor, .context = unused});
}

bool cxx_may_be_constant_object(const Expr *value) {
    return type_is_aggregate(value->type) && calls_constexpr_constructor(value, NULL) &&
           !expr_needs_run_time(value);
}
