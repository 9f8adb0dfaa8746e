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

static bool has_break(const Stmt *stmt, void *context);

/* Clang's own searches do not look into the operands of dot syntax and subscripts, but they do look
 * into lambdas. */
static bool search_outside_operands(const Expr *expr, void *context) {
    const Walker *walker = context;
    if (expr->kind == EXPR_INIT_LIST && expr->init_list.has_label && walker->stmt != has_break)
        return true;
    return expr->kind != EXPR_PSEUDO_OBJECT && walk_expr_children(expr, context);
}

static bool search_past_operands(const Stmt *stmt, bool (*test)(const Stmt *, void *)) {
    Walker walker = {search_outside_operands, test, &walker};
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
    case STMT_DO: return false;
    case STMT_FOR: /* clang does not take C++'s loop over a range for a loop here */
        return stmt->loop.is_over_range && walk_stmt_children(stmt, context);
    default: return walk_stmt_children(stmt, context);
    }
}

static bool has_finally(const Stmt *stmt, void *context) {
    return (stmt->kind == STMT_TRY && stmt->try_catch.finally) || walk_stmt_children(stmt, context);
}

static bool has_throwing_cleanup(const Stmt *stmt, void *context) {
    for (size_t i = 0; stmt->kind == STMT_DECL && i < stmt->decls.count; i++)
        if (stmt->decls.items[i].variable && stmt->decls.items[i].variable->cleanup)
            return true;
    for (size_t i = 0; stmt->kind == STMT_TRY && i < stmt->try_catch.catches.count; i++)
        if (!stmt->try_catch.catches.items[i].parameter)
            return true;
    if (stmt->kind == STMT_FOR_IN && stmt->for_in.variable && stmt->for_in.variable->cleanup)
        return true;
    return walk_stmt_children(stmt, context);
}

static bool has_return(const Stmt *stmt, void *context) {
    return stmt->kind == STMT_RETURN || walk_stmt_children(stmt, context);
}

static bool has_nested_return(const Stmt *stmt, void *context) {
    Walker within = {search_expr, has_return, &within};
    return walk_stmt_children(stmt, stmt->kind == STMT_RETURN ? &within : context);
}

/* The context says whether calls can throw. */
static bool may_leave(const Expr *expr, void *context) {
    switch (expr->kind) {
    case EXPR_STATEMENT: return true;
    case EXPR_CALL:
    case EXPR_MESSAGE:
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
        if (*(const bool *)context)
            return true;
        break;
    default: break;
    }
    return walk_expr_children(expr, &(Walker){.expr = may_leave, .context = context});
}

bool expr_may_leave(const Lowering *lw, const Expr *expr) {
    return may_leave(expr, &(bool){lw->options->exceptions});
}

bool stmt_has_throwing_cleanup(const Stmt *stmt) {
    return search(stmt, has_throwing_cleanup);
}

bool stmt_contains_nested_return(const Stmt *stmt) {
    return search(stmt, has_nested_return);
}

bool stmt_contains_finally(const Stmt *stmt) {
    return search(stmt, has_finally);
}

bool stmt_contains_label(const Stmt *stmt) {
    return search_past_operands(stmt, has_label_or_case);
}

bool stmt_contains_goto_label(const Stmt *stmt) {
    return search_past_operands(stmt, has_goto_label);
}

bool stmt_contains_break(const Edition *edition, const Stmt *stmt) {
    return (edition->fixes.sees_breaks_in_operands ? search : search_past_operands)(stmt,
                                                                                    has_break);
}

bool expr_contains_label(const Expr *expr) {
    Walker walker = {search_outside_operands, has_label_or_case, &walker};
    return search_outside_operands(expr, &walker);
}
