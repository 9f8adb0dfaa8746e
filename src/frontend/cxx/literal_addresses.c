/* Up to release 19 clang does not know that a literal's address differs from another object's, and
 * so does not fold a call that compares the two. libclang does. We do not run constexpr functions,
 * so we can only tell where that may have happened: a function that the call reaches tests two
 * pointers for equality, and a literal is written in that test or in what the call is given. */
#include "frontend/cxx/cxx.h"
#include "tree/walk.h"

typedef struct {
    Arena *arena;
    Map variables, functions; /* those that were visited */
    bool is_given_literal;
} Search;

static bool is_new(Search *search, Map *visited, const void *declaration) {
    if (map_get_pointer(visited, declaration))
        return false;
    map_put_pointer(search->arena, visited, declaration, search);
    return true;
}

static bool holds_literal(const Expr *expr, void *context) {
    Search *search = context;
    if (expr->kind == EXPR_STRING || expr->kind == EXPR_PREDEFINED || expr->kind == EXPR_ENCODE)
        return true;
    if (expr->kind == EXPR_VARIABLE) {
        const VarDecl *variable = expr->variable.decl;
        return variable->init && variable->init->kind != EXPR_STRING &&
               is_new(search, &search->variables, variable) &&
               holds_literal(variable->init, search);
    }
    return walk_expr_children(expr, &(Walker){.expr = holds_literal, .context = search});
}

static bool is_address(const Expr *operand) {
    return operand->type->kind == TYPE_POINTER && !expr_is_cast(operand, CAST_NULL_TO_POINTER);
}

static bool body_compares(const Expr *expr, void *context);

static bool stmt_compares(const Stmt *stmt, void *search) {
    return walk_stmt_children(stmt, &(Walker){body_compares, stmt_compares, search});
}

static bool callee_compares(const Expr *expr, Search *search) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL        ? expr_direct_callee(expr)
                                 : expr->kind == EXPR_CONSTRUCT ? expr->construct.constructor
                                                                : NULL;
    return callee && callee->body && is_new(search, &search->functions, callee) &&
           stmt_compares(callee->body, search);
}

static bool body_compares(const Expr *expr, void *context) {
    Search *search = context;
    bool tests_addresses = expr->kind == EXPR_BINARY &&
                           (expr->binary.op == BINARY_EQ || expr->binary.op == BINARY_NE) &&
                           is_address(expr->binary.left) && is_address(expr->binary.right);
    return (tests_addresses && (search->is_given_literal || holds_literal(expr, search))) ||
           callee_compares(expr, search) ||
           walk_expr_children(expr, &(Walker){body_compares, stmt_compares, search});
}

static bool calls_comparison(const Expr *expr, void *search) {
    return callee_compares(expr, search) ||
           walk_expr_children(expr, &(Walker){.expr = calls_comparison, .context = search});
}

bool cxx_may_compare_literal(Importer *im, const Expr *expr) {
    Search search = {.arena = im->scratch};
    search.is_given_literal = holds_literal(expr, &search);
    return calls_comparison(expr, &search);
}
