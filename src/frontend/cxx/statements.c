/* The statements that C++ adds. A range-based `for` becomes the loop that the standard defines:
 *
 *     for (auto &&range = RANGE, begin = ..., end = ...; begin != end; ++begin) { VARIABLE; BODY }
 *
 * libclang leads to the first two of those variables, through the loop's own. The end, the test and
 * the step are made here, for pointers and for iterators whose operators are members. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

#include <string.h>

static Stmt *declaration_of(Importer *im, VarDecl *variable) {
    Stmt *stmt = stmt_new(im->arena, STMT_DECL, variable->loc);
    vec_push(im->arena, &stmt->decls, (LocalDecl){.variable = variable});
    return stmt;
}

static Stmt *unsupported_stmt(Importer *im, CXCursor cursor, const char *what) {
    Stmt *stmt = stmt_new(im->arena, STMT_UNSUPPORTED, import_loc(im, cursor));
    stmt->unsupported = what;
    return stmt;
}

/* --- Declarations in conditions --- */

/* `if (DECLARATION; CONDITION)` is a compound of the declaration and the rest. */
static Stmt *import_declaring_if(Importer *im, CXCursor cursor, CursorVec children) {
    Stmt *compound = stmt_new(im->arena, STMT_COMPOUND, import_loc(im, cursor));
    CXCursor variable = clang_getNullCursor();
    for (; !clang_isExpression(children.items[0].kind); children.items++, children.count--) {
        if (children.items[0].kind == CXCursor_VarDecl)
            variable = children.items[0];
        else
            vec_push(im->arena, &compound->compound.body, import_stmt(im, children.items[0]));
    }
    if (!clang_Cursor_isNull(variable) && compound->compound.body.count)
        return unsupported_stmt(im, cursor, "a C++ condition with two declarations");
    if (!clang_Cursor_isNull(variable))
        vec_push(im->arena, &compound->compound.body,
                 declaration_of(im, import_local(im, variable)));
    vec_push(im->arena, &compound->compound.body, import_if(im, cursor, &children));
    return compound;
}

static Stmt *import_declaring_while(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = stmt_new(im->arena, STMT_WHILE, import_loc(im, cursor));
    stmt->loop.init = declaration_of(im, import_local(im, children->items[0]));
    stmt->loop.condition = import_expr(im, children->items[1], USE_FULL);
    stmt->loop.body = import_stmt(im, children->items[2]);
    return stmt;
}

/* --- Range-based for --- */

static enum CXChildVisitResult find_variable_use(CXCursor cursor, CXCursor parent,
                                                 CXClientData found) {
    (void)parent;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (cursor.kind != CXCursor_DeclRefExpr || declaration.kind != CXCursor_VarDecl)
        return CXChildVisit_Recurse;
    *(CXCursor *)found = declaration;
    return CXChildVisit_Break;
}

/* The hidden variable that this one is initialised from. */
static CXCursor source_of(CXCursor variable) {
    CXCursor found = clang_getNullCursor();
    clang_visitChildren(clang_Cursor_getVarDeclInitializer(variable), find_variable_use, &found);
    return found;
}

/* The one method of that name with so many parameters, besides the object. If there are two, the
 * one that is const as the object is. */
static FunctionDecl *find_method(Importer *im, const Type *type, const char *name, int count) {
    const CXCursor *record =
        type->kind == TYPE_RECORD ? map_get_pointer(&im->class_definitions, type->record) : NULL;
    CursorVec methods = record ? cxx_methods(im, *record) : (CursorVec){0}, found = {0};
    for (size_t i = 0; i < methods.count; i++) {
        CXCursor method = methods.items[i];
        if (string_equal(cursor_name(im->scratch, method), name) &&
            !clang_CXXMethod_isStatic(method) && clang_Cursor_getNumArguments(method) == count &&
            !cxx_declaration_name(im, method))
            vec_push(im->scratch, &found, method);
    }
    if (found.count == 2 &&
        clang_CXXMethod_isConst(found.items[0]) != clang_CXXMethod_isConst(found.items[1]))
        return import_function(im, found.items[(bool)clang_CXXMethod_isConst(found.items[1]) ==
                                               type->qualifiers.is_const]);
    return found.count == 1 ? import_function(im, found.items[0]) : NULL;
}

/* NULL unless the method is there, and takes the argument, which may be NULL, by reference. */
static Expr *call_method(Importer *im, Expr *object, const char *name, Expr *argument) {
    FunctionDecl *method = find_method(im, object->type, name, argument != NULL);
    const FunctionType *type = method ? &method->type->function : NULL;
    if (!type || (argument && !(type->params[1].type->reference &&
                                type_same(type->params[1].type->pointee, argument->type))))
        return NULL;
    Expr *call = cxx_call_of(im, method, object->loc);
    vec_push(im->arena, &call->call.args, cxx_bind(im, object, type->params[0].type));
    if (argument)
        vec_push(im->arena, &call->call.args, cxx_bind(im, argument, type->params[1].type));
    return call;
}

static Expr *binary(Importer *im, BinaryOp op, const Type *type, Expr *left, Expr *right) {
    Expr *expr = expr_new(im->arena, EXPR_BINARY, type, left->loc);
    expr->binary.op = op;
    expr->binary.left = left;
    expr->binary.right = right;
    return expr;
}

static Expr *end_of_range(Importer *im, VarDecl *range, const VarDecl *begin) {
    Expr *object = cxx_referent(im, expr_variable(im->arena, range, range->loc));
    if (object->type->kind == TYPE_ARRAY)
        return binary(
            im, BINARY_ADD, begin->type, load_if_lvalue(im, object),
            expr_integer(im->arena, type_ptrdiff_t(im->types), object->type->count, range->loc));
    const FunctionDecl *first =
        begin->init->kind == EXPR_CALL ? expr_direct_callee(begin->init) : NULL;
    Expr *end = first && first->member.kind ? call_method(im, object, "end", NULL) : NULL;
    return end && type_same(end->type, begin->type) ? end : NULL;
}

static bool add_test_and_step(Importer *im, Stmt *loop, VarDecl *begin, VarDecl *end) {
    Expr *current = expr_variable(im->arena, begin, loop->loc),
         *last = expr_variable(im->arena, end, loop->loc);
    if (begin->type->kind != TYPE_POINTER) {
        loop->loop.condition = call_method(im, current, "operator!=", last);
        loop->loop.step = call_method(im, current, "operator++", NULL);
        return loop->loop.condition && loop->loop.step &&
               type_is_bool(loop->loop.condition->type) &&
               !type_is_aggregate(loop->loop.step->type);
    }
    loop->loop.condition = binary(im, BINARY_NE, type_builtin(im->types, TYPE_BOOL),
                                  load_if_lvalue(im, current), load_if_lvalue(im, last));
    loop->loop.step = expr_new(im->arena, EXPR_UNARY, begin->type, loop->loc);
    loop->loop.step->unary.op = UNARY_PRE_INCREMENT;
    loop->loop.step->unary.operand = current;
    return !has_unknown_stride(begin->type);
}

static Stmt *import_range_for(Importer *im, CXCursor cursor, const CursorVec *children) {
    static const char odd[] = "this form of C++'s range-based for loop";
    CXCursor first = children->count == 3 && children->items[0].kind == CXCursor_VarDecl
                         ? source_of(children->items[0])
                         : clang_getNullCursor();
    TokenVec tokens = tokens_through(im->scratch, cursor, ")");
    for (size_t i = 0; i < tokens.count; i++)
        if (token_is(&tokens, i, ";"))
            return unsupported_stmt(im, cursor, odd);
    if (clang_Cursor_isNull(first) || clang_Cursor_isNull(source_of(first)))
        return unsupported_stmt(im, cursor, odd);
    Stmt *loop = stmt_new(im->arena, STMT_FOR, import_loc(im, cursor));
    VarDecl *range = import_local(im, source_of(first)), *begin = import_local(im, first);
    VarDecl *end =
        variable_new(im, arena_printf(im->arena, "__end%s", begin->name + strlen("__begin")),
                     begin->type, STORAGE_LOCAL, loop->loc);
    end->owner = begin->owner;
    end->init = end_of_range(im, range, begin);
    if (!end->init || !add_test_and_step(im, loop, begin, end) ||
        (im->options->cxx_year >= 2023 && range->init->kind == EXPR_CLEANUPS))
        return unsupported_stmt(im, cursor, odd);
    loop->loop.is_over_range = true;
    loop->loop.init = declaration_of(im, range);
    vec_push(im->arena, &loop->loop.init->decls, (LocalDecl){.variable = begin});
    vec_push(im->arena, &loop->loop.init->decls, (LocalDecl){.variable = end});
    Stmt *body = loop->loop.body = stmt_new(im->arena, STMT_COMPOUND, loop->loc);
    vec_push(im->arena, &body->compound.body,
             declaration_of(im, import_local(im, children->items[0])));
    vec_push(im->arena, &body->compound.body, import_stmt(im, children->items[2]));
    return loop;
}

/* --- try --- */

static CatchClause import_handler(Importer *im, CXCursor cursor) {
    CatchClause clause = {.loc = import_loc(im, cursor)};
    size_t outer = body_open_scope(im);
    CXCursor declaration = cursor_child_of_kind(cursor, CXCursor_VarDecl);
    if (!clang_Cursor_isNull(declaration)) {
        VarDecl *parameter = clause.parameter = import_parameter(im, declaration, im->body->owner);
        parameter->storage = STORAGE_LOCAL;
        parameter->is_catch_parameter = true;
        cxx_prepare_copy(im, parameter, false);
        body_declare(im, parameter);
    }
    clause.body = import_stmt(im, cursor_child_of_kind(cursor, CXCursor_CompoundStmt));
    body_close_scope(im, outer);
    return clause;
}

static Stmt *import_try(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = stmt_new(im->arena, STMT_TRY, import_loc(im, cursor));
    stmt->try_catch.is_cxx = true;
    stmt->try_catch.body = import_stmt(im, children->items[0]);
    for (size_t i = 1; i < children->count; i++)
        vec_push(im->arena, &stmt->try_catch.catches, import_handler(im, children->items[i]));
    return stmt;
}

Stmt *cxx_import_statement(Importer *im, CXCursor cursor, const CursorVec *children) {
    if (!is_cxx(im) || !children->count)
        return NULL;
    enum CXCursorKind first = children->items[0].kind;
    size_t outer = body_open_scope(im);
    Stmt *stmt = NULL;
    if (cursor.kind == CXCursor_CXXTryStmt)
        stmt = import_try(im, cursor, children);
    else if (cursor.kind == CXCursor_CXXForRangeStmt)
        stmt = import_range_for(im, cursor, children);
    else if (cursor.kind == CXCursor_WhileStmt && first == CXCursor_VarDecl)
        stmt = import_declaring_while(im, cursor, children);
    else if (cursor.kind == CXCursor_IfStmt &&
             (first == CXCursor_VarDecl || first == CXCursor_DeclStmt) &&
             !cxx_is_constexpr_if(im, cursor))
        stmt = import_declaring_if(im, cursor, *children);
    body_close_scope(im, outer);
    return stmt;
}
