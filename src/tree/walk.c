#include "tree/tree.h"

static bool visit_expr(const Expr *expr, const Walker *walker) {
    return expr && walker->expr && walker->expr(expr, walker->context);
}

static bool visit_stmt(const Stmt *stmt, const Walker *walker) {
    return stmt && walker->stmt && walker->stmt(stmt, walker->context);
}

static bool visit_exprs(const ExprVec *exprs, const Walker *walker) {
    for (size_t i = 0; i < exprs->count; i++)
        if (visit_expr(exprs->items[i], walker))
            return true;
    return false;
}

static bool visit_pair(const Expr *first, const Expr *second, const Walker *walker) {
    return visit_expr(first, walker) || visit_expr(second, walker);
}

static bool visit_semantics(const ExprVec *semantics, const Walker *walker) {
    for (size_t i = 0; i < semantics->count; i++) {
        const Expr *item = semantics->items[i];
        if (visit_expr(item->kind == EXPR_OPAQUE ? item->opaque.source : item, walker))
            return true;
    }
    return false;
}

bool walk_expr_children(const Expr *expr, const Walker *walker) {
    switch (expr->kind) {
    case EXPR_IMAGINARY:
    case EXPR_VA_ARG:
    case EXPR_TEMPORARY:
    case EXPR_DESTROY:
    case EXPR_THROW:
    case EXPR_DYNAMIC_CAST:
    case EXPR_LIST_OF_ARRAY:
    case EXPR_ISA: return visit_expr(expr->operand, walker);
    case EXPR_UNARY: return visit_expr(expr->unary.operand, walker);
    case EXPR_FUNCTION: return visit_expr(expr->named_through, walker);
    case EXPR_TYPE_INFO: return visit_expr(expr->type_info.object, walker);
    case EXPR_BINARY:
    case EXPR_ORDERING:
    case EXPR_MEMBER_AT:
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: return visit_pair(expr->binary.left, expr->binary.right, walker);
    case EXPR_CONDITIONAL: {
        const Expr *shared = expr->conditional.shared;
        return visit_pair(shared ? shared->opaque.source : NULL, expr->conditional.condition,
                          walker) ||
               visit_pair(expr->conditional.then, expr->conditional.otherwise, walker);
    }
    case EXPR_CAST: return visit_expr(expr->cast.operand, walker);
    case EXPR_CALL:
        return visit_expr(expr->call.callee, walker) || visit_exprs(&expr->call.args, walker);
    case EXPR_MEMBER: return visit_expr(expr->member.base, walker);
    case EXPR_SUBSCRIPT:
        if (expr->subscript.is_index_first)
            return visit_pair(expr->subscript.index, expr->subscript.base, walker);
        return visit_pair(expr->subscript.base, expr->subscript.index, walker);
    case EXPR_SWIZZLE: return visit_expr(expr->swizzle.base, walker);
    case EXPR_INIT_LIST: return visit_exprs(&expr->init_list.items, walker);
    case EXPR_COMPOUND_LITERAL: return visit_expr(expr->compound_literal.init, walker);
    case EXPR_STATEMENT: return visit_stmt(expr->statement, walker);
    case EXPR_SIZEOF_VLA: return visit_expr(expr->size_of.operand, walker);
    case EXPR_ATOMIC:
    case EXPR_VECTOR_BUILTIN: return visit_exprs(&expr->builtin.args, walker);
    case EXPR_CLEANUPS: return visit_expr(expr->cleanups.operand, walker);
    case EXPR_PSEUDO_OBJECT: return visit_semantics(&expr->pseudo.semantics, walker);
    case EXPR_MESSAGE:
        return visit_expr(expr->message.receiver, walker) ||
               visit_exprs(&expr->message.args, walker);
    case EXPR_CONSTRUCT: return visit_exprs(&expr->construct.args, walker);
    case EXPR_NEW:
    case EXPR_DELETE:
        return visit_exprs(&expr->allocation.placement, walker) ||
               visit_expr(expr->allocation.count, walker) ||
               visit_pair(expr->allocation.address, expr->allocation.init, walker);
    case EXPR_ARRAY_COPY:
        return visit_pair(expr->array_copy.source->opaque.source, expr->array_copy.element, walker);
    case EXPR_IVAR: return visit_expr(expr->ivar.base, walker);
    case EXPR_WRITEBACK: return visit_expr(expr->writeback.operand, walker);
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL: return visit_exprs(&expr->literal.elements, walker);
    default: return false;
    }
}

static bool visit_compound(const Stmt *stmt, const Walker *walker) {
    for (size_t i = 0; i < stmt->compound.body.count; i++)
        if (visit_stmt(stmt->compound.body.items[i], walker))
            return true;
    return false;
}

static bool visit_initializers(const Stmt *stmt, const Walker *walker) {
    for (size_t i = 0; i < stmt->decls.count; i++) {
        const VarDecl *variable = stmt->decls.items[i].variable;
        if (variable && visit_expr(variable->init, walker))
            return true;
    }
    return false;
}

static bool visit_try(const Stmt *stmt, const Walker *walker) {
    if (visit_stmt(stmt->try_catch.body, walker))
        return true;
    for (size_t i = 0; i < stmt->try_catch.catches.count; i++)
        if (visit_stmt(stmt->try_catch.catches.items[i].body, walker))
            return true;
    return visit_stmt(stmt->try_catch.finally, walker);
}

static bool visit_operands(const AsmOperandVec *operands, const Walker *walker) {
    for (size_t i = 0; i < operands->count; i++)
        if (visit_expr(operands->items[i].value, walker))
            return true;
    return false;
}

bool walk_stmt_children(const Stmt *stmt, const Walker *walker) {
    switch (stmt->kind) {
    case STMT_COMPOUND: return visit_compound(stmt, walker);
    case STMT_EXPR:
    case STMT_INDIRECT_GOTO:
    case STMT_THROW: return visit_expr(stmt->expr, walker);
    case STMT_DECL: return visit_initializers(stmt, walker);
    case STMT_IF:
        return visit_expr(stmt->branch.condition, walker) ||
               visit_stmt(stmt->branch.then, walker) || visit_stmt(stmt->branch.otherwise, walker);
    case STMT_DO:
        return visit_stmt(stmt->loop.body, walker) || visit_expr(stmt->loop.condition, walker);
    case STMT_WHILE:
    case STMT_FOR:
        return visit_stmt(stmt->loop.init, walker) || visit_stmt(stmt->loop.variable, walker) ||
               visit_pair(stmt->loop.condition, stmt->loop.step, walker) ||
               visit_stmt(stmt->loop.body, walker);
    case STMT_FOR_IN:
        return visit_pair(stmt->for_in.element, stmt->for_in.collection, walker) ||
               visit_stmt(stmt->for_in.body, walker);
    case STMT_SWITCH:
        return visit_stmt(stmt->selection.init, walker) ||
               visit_stmt(stmt->selection.variable, walker) ||
               visit_expr(stmt->selection.condition, walker) ||
               visit_stmt(stmt->selection.body, walker);
    case STMT_CASE:
    case STMT_DEFAULT: return visit_stmt(stmt->switch_case.body, walker);
    case STMT_RETURN: return visit_expr(stmt->ret.value, walker);
    case STMT_LABEL: return visit_stmt(stmt->labeled.body, walker);
    case STMT_AUTORELEASE_POOL: return visit_stmt(stmt->body, walker);
    case STMT_SYNCHRONIZED:
        return visit_expr(stmt->synchronized.lock, walker) ||
               visit_stmt(stmt->synchronized.body, walker);
    case STMT_ASSEMBLY:
        return visit_operands(&stmt->assembly->outputs, walker) ||
               visit_operands(&stmt->assembly->inputs, walker);
    case STMT_ATTRIBUTED: return visit_stmt(stmt->attributed.body, walker);
    case STMT_TRY: return visit_try(stmt, walker);
    default: return false;
    }
}

static bool find_unsupported(const Expr *expr, void *found) {
    if (expr->kind == EXPR_UNSUPPORTED)
        *(const Expr **)found = expr;
    return expr->kind == EXPR_UNSUPPORTED ||
           walk_expr_children(expr, &(Walker){.expr = find_unsupported, .context = found});
}

const Expr *expr_find_unsupported(const Expr *expr) {
    const Expr *found = NULL;
    find_unsupported(expr, (void *)&found);
    return found;
}

static bool expr_names_this(const Expr *expr, void *unused);

static bool stmt_names_this(const Stmt *stmt, void *unused) {
    return walk_stmt_children(stmt, &(Walker){expr_names_this, stmt_names_this, unused});
}

static bool expr_names_this(const Expr *expr, void *unused) {
    return expr->kind == EXPR_THIS ||
           walk_expr_children(expr, &(Walker){expr_names_this, stmt_names_this, unused});
}

bool stmt_mentions_this(const Stmt *stmt) {
    return stmt_names_this(stmt, NULL);
}
