/* The statements of a statement expression, which fold if following them has no effect. */
#include "tree/evaluate/evaluator.h"

typedef enum { NOT_CONSTANT, FALLS_THROUGH, BREAKS, CONTINUES } Ending;

static Ending run(Evaluator *ev, const Stmt *stmt);

static bool declares_nothing_lasting(Evaluator *ev, const Stmt *stmt) {
    for (size_t i = 0; i < stmt->decls.count; i++) {
        const VarDecl *variable = stmt->decls.items[i].variable;
        if (!variable || !var_has_local_storage(variable) || variable->cleanup ||
            type_is_nontrivial(variable->type) ||
            (variable->init && !fold_ignored(ev, variable->init)))
            return false;
    }
    return true;
}

static Ending run_range(Evaluator *ev, const StmtVec *body, size_t first, size_t end) {
    Ending ending = FALLS_THROUGH;
    for (size_t i = first; i < end && ending == FALLS_THROUGH; i++)
        ending = run(ev, body->items[i]);
    return ending;
}

/* Nothing changes from one pass to the next, so a loop that starts a second never ends. */
static Ending run_loop(Evaluator *ev, const Stmt *stmt) {
    bool holds = true;
    if (run(ev, stmt->loop.init) != FALLS_THROUGH ||
        (stmt->kind != STMT_DO && stmt->loop.condition &&
         !fold_truth(ev, stmt->loop.condition, &holds)))
        return NOT_CONSTANT;
    Ending ending = holds ? run(ev, stmt->loop.body) : BREAKS;
    bool ends = ending == BREAKS || (ending != NOT_CONSTANT && stmt->kind == STMT_DO &&
                                     fold_truth(ev, stmt->loop.condition, &holds) && !holds);
    return ends ? FALLS_THROUGH : NOT_CONSTANT;
}

static bool is_case(const Stmt *stmt) {
    return stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT;
}

/* The index of the statement that carries the label, or `count` if it is nested more deeply. */
static size_t find_case(const StmtVec *body, const Stmt *label) {
    for (size_t i = 0; i < body->count; i++)
        for (const Stmt *stmt = body->items[i]; is_case(stmt); stmt = stmt->switch_case.body)
            if (stmt == label)
                return i;
    return body->count;
}

static Ending run_switch(Evaluator *ev, const Stmt *stmt) {
    __int128 value = 0;
    const Stmt *label = NULL, *body = stmt->selection.body;
    if (!fold_integer(ev, stmt->selection.condition, &value) ||
        !stmt_select_case(stmt, (uint64_t)value, &label))
        return NOT_CONSTANT;

    if (!label)
        return FALLS_THROUGH;
    if (body->kind != STMT_COMPOUND)
        return NOT_CONSTANT;
    const StmtVec *items = &body->compound.body;
    size_t first = find_case(items, label);
    Ending ending = first < items->count ? run_range(ev, items, first, items->count) : NOT_CONSTANT;
    return ending == BREAKS ? FALLS_THROUGH : ending;
}

static Ending run(Evaluator *ev, const Stmt *stmt) {
    bool holds = false;
    switch (stmt ? stmt->kind : STMT_NULL) {
    case STMT_NULL: return FALLS_THROUGH;
    case STMT_BREAK: return BREAKS;
    case STMT_CONTINUE: return CONTINUES;
    case STMT_EXPR: return fold_ignored(ev, stmt->expr) ? FALLS_THROUGH : NOT_CONSTANT;
    case STMT_DECL: return declares_nothing_lasting(ev, stmt) ? FALLS_THROUGH : NOT_CONSTANT;
    case STMT_COMPOUND: return run_range(ev, &stmt->compound.body, 0, stmt->compound.body.count);
    case STMT_ATTRIBUTED: return run(ev, stmt->attributed.body);
    case STMT_LABEL: return run(ev, stmt->labeled.body);
    case STMT_CASE:
    case STMT_DEFAULT: return run(ev, stmt->switch_case.body);
    case STMT_IF:
        if (!fold_truth(ev, stmt->branch.condition, &holds))
            return NOT_CONSTANT;
        return run(ev, holds ? stmt->branch.then : stmt->branch.otherwise);
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR: return run_loop(ev, stmt);
    case STMT_SWITCH: return run_switch(ev, stmt);
    default: return NOT_CONSTANT;
    }
}

const Expr *statement_value(Evaluator *ev, const Expr *expr) {
    const StmtVec *body = &expr->statement->compound.body;
    ev->minds_destruction = true;
    return body->count && vec_last(body)->kind == STMT_EXPR &&
                   run_range(ev, body, 0, body->count - 1) == FALLS_THROUGH
               ? vec_last(body)->expr
               : NULL;
}
