#include "tree/uses.h"

#include "tree/tree.h"

typedef struct {
    Walker walker;
    const VarDecl *variable;
    OperandSearch operands;
    bool wants_capture;
} Search;

static bool search_expr(const Expr *expr, void *context) {
    const Search *search = context;
    switch (expr->kind) {
    case EXPR_VARIABLE: return !search->wants_capture && expr->variable.decl == search->variable;
    case EXPR_BLOCK: return block_find_capture(expr->block, search->variable);
    case EXPR_STATEMENT: return walk_stmt_children(expr->statement, &search->walker);
    case EXPR_INIT_LIST:
        return (search->wants_capture && expr->init_list.has_odd_statement) ||
               walk_expr_children(expr, &search->walker);
    case EXPR_PSEUDO_OBJECT:
        return search->operands == SEARCH_OPERANDS && walk_expr_children(expr, &search->walker);
    default: return walk_expr_children(expr, &search->walker);
    }
}

/* Clang takes any statement but an expression or a declaration for one that may capture. */
static bool search_stmt(const Stmt *stmt, void *context) {
    const Search *search = context;
    return (search->wants_capture && stmt->kind != STMT_EXPR && stmt->kind != STMT_DECL) ||
           walk_stmt_children(stmt, &search->walker);
}

bool expr_mentions(const Expr *expr, const VarDecl *variable, OperandSearch operands) {
    Search search = {{search_expr, search_stmt, &search}, variable, operands, false};
    return search_expr(expr, &search);
}

bool expr_may_capture(const Expr *expr, const VarDecl *variable, OperandSearch operands) {
    Search search = {{search_expr, search_stmt, &search}, variable, operands, true};
    return search_expr(expr, &search);
}
