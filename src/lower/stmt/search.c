/* Searches through a statement for ways in and out of it. */
#include "lower/stmt/flow.h"
#include "tree/walk.h"

/* Statement expressions put statements inside expressions; the context is their walker. */
static bool search_expr(const Expr *expr, void *context) {
    return walk_expr_children(expr, context);
}

static bool search(const Stmt *stmt, bool (*test)(const Stmt *, void *)) {
    Walker walker = {search_expr, test, &walker};
    return stmt && test(stmt, &walker);
}

static bool has_goto_label(const Stmt *stmt, void *context) {
    return stmt->kind == STMT_LABEL || walk_stmt_children(stmt, context);
}

static bool has_label_or_case(const Stmt *stmt, void *context) {
    if (stmt->kind == STMT_SWITCH)
        return stmt_contains_goto_label(stmt);
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT ||
           walk_stmt_children(stmt, context);
}

static bool has_break(const Stmt *stmt, void *context) {
    switch (stmt->kind) {
    case STMT_BREAK: return true;
    case STMT_SWITCH:
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR: return false;
    default: return walk_stmt_children(stmt, context);
    }
}

static bool has_finally(const Stmt *stmt, void *context) {
    return (stmt->kind == STMT_TRY && stmt->try_catch.finally) || walk_stmt_children(stmt, context);
}

bool stmt_contains_finally(const Stmt *stmt) {
    return search(stmt, has_finally);
}

bool stmt_contains_label(const Stmt *stmt) {
    return search(stmt, has_label_or_case);
}

bool stmt_contains_goto_label(const Stmt *stmt) {
    return search(stmt, has_goto_label);
}

bool stmt_contains_break(const Stmt *stmt) {
    return search(stmt, has_break);
}

bool expr_contains_label(const Expr *expr) {
    Walker walker = {search_expr, has_label_or_case, &walker};
    return walk_expr_children(expr, &walker);
}
