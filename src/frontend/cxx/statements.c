/* The statements that C++ adds. A range-based `for` becomes the loop that the standard defines:
 *
 *     for (auto &&range = RANGE, begin = ..., end = ...; begin != end; ++begin) { VARIABLE; BODY }
 *
 * libclang leads to the first two of those variables, through the loop's own. The end, the test and
 * the step are made here, from the one function of each name that fits the iterator. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "tree/walk.h"

#include <stdlib.h>
#include <string.h>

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

static const Type *operand_type(const FunctionDecl *function, size_t index) {
    const Type *type = function->type->function.params[index].type;
    return type->reference ? type->pointee : type;
}

/* The members of that name, and the free functions that take the class or a base of it. */
static CursorVec candidates(Importer *im, const Type *type, const char *name, bool may_be_free) {
    CursorVec found = cxx_find_methods(im, type, name);
    CursorVec others = may_be_free ? cxx_functions_named(im, name) : (CursorVec){0};
    for (size_t i = 0; i < others.count; i++) {
        CXType first =
            clang_getCanonicalType(clang_getArgType(cursor_canonical_type(others.items[i]), 0));
        first = clang_getNonReferenceType(first);
        if (first.kind == CXType_Record &&
            cxx_is_or_derives_from(im, type, clang_getTypeDeclaration(first)))
            vec_push(im->scratch, &found, others.items[i]);
    }
    return found;
}

/* The one that takes an object of the type, and one of the second if that is given. Of two methods,
 * the one that is const as the object is. */
static FunctionDecl *find_function(Importer *im, const Type *type, const CursorVec *all,
                                   const Type *second) {
    size_t count = second ? 2 : 1;
    FunctionDecl *found[2] = {0};
    for (size_t i = 0; i < all->count; i++) {
        CXCursor cursor = all->items[i];
        bool is_member = cursor.kind != CXCursor_FunctionDecl;
        if (clang_Cursor_getNumArguments(cursor) + is_member != (int)count)
            continue;
        FunctionDecl *function = import_function(im, cursor);
        if (clang_CXXMethod_isStatic(cursor) || clang_CXXMethod_isVirtual(cursor) ||
            cxx_declaration_name(im, cursor))
            return NULL;
        if (second && !type_same(operand_type(function, 1),
                                 type_same(second, type) ? operand_type(function, 0) : second))
            continue;
        bool is_const = is_member ? clang_CXXMethod_isConst(cursor)
                                  : operand_type(function, 0)->qualifiers.is_const;
        if (found[is_const] && found[is_const] != function)
            return NULL;
        found[is_const] = function;
    }
    return found[0] && !(type->qualifiers.is_const && found[1]) ? found[0] : found[1];
}

/* NULL unless the function is plain to see. `second` may be NULL. */
static Expr *call_named(Importer *im, const char *name, bool may_be_free, Expr *first,
                        Expr *second) {
    CursorVec all = candidates(im, first->type, name, may_be_free);
    FunctionDecl *function = find_function(im, first->type, &all, second ? second->type : NULL);
    if (!function)
        return NULL;
    Expr *call = cxx_call_of(im, function, first->loc), *operands[] = {first, second};
    for (size_t i = 0; i < COUNT(operands) && operands[i]; i++) {
        const Type *type = function->type->function.params[i].type;
        Expr *object = cxx_base_object(im, operands[i], operand_type(function, i));
        if (type_is_nontrivial(type))
            return NULL;
        vec_push(im->arena, &call->call.args,
                 type->reference ? cxx_bind(im, object, type) : cxx_copy(im, object, type));
    }
    return call;
}

/* C++20 makes it from ==, if it must. */
static Expr *inequality(Importer *im, Expr *left, Expr *right) {
    Expr *test = call_named(im, "operator!=", true, left, right);
    if (test || im->options->cxx_year < 2020 ||
        candidates(im, left->type, "operator!=", true).count)
        return test;
    Expr *equality = call_named(im, "operator==", true, left, right);
    if (!equality)
        return NULL;
    test = expr_new(im->arena, EXPR_UNARY, equality->type, left->loc);
    test->unary.op = UNARY_NOT;
    test->unary.operand = equality;
    return test;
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
    const Expr *start =
        begin->init->kind == EXPR_CLEANUPS ? begin->init->cleanups.operand : begin->init;
    const FunctionDecl *first = start->kind == EXPR_CALL ? expr_direct_callee(start) : NULL;
    Expr *end = first ? call_named(im, "end", !first->member.kind, object, NULL) : NULL;
    return end && !end->type->reference &&
                   (type_is_aggregate(begin->type) || type_same(end->type, begin->type))
               ? end
               : NULL;
}

/* From C++23, one that no reference is bound to lasts through the loop all the same. */
static bool has_passing_temporary(const Expr *expr, void *unused) {
    return (expr->kind == EXPR_TEMPORARY && !expr->extended_by) ||
           walk_expr_children(expr, &(Walker){has_passing_temporary, NULL, unused});
}

static bool add_test_and_step(Importer *im, Stmt *loop, VarDecl *begin, VarDecl *end) {
    Expr *current = expr_variable(im->arena, begin, loop->loc),
         *last = expr_variable(im->arena, end, loop->loc);
    if (begin->type->kind != TYPE_POINTER) {
        loop->loop.condition = inequality(im, current, last);
        loop->loop.step = call_named(im, "operator++", true, current, NULL);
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

Stmt *cxx_import_range_for(Importer *im, CXCursor cursor, const CursorVec *children, Stmt *init) {
    static const char odd[] = "this form of C++'s range-based for loop";
    CXCursor first = children->count == 3 && clang_isDeclaration(children->items[0].kind)
                         ? source_of(children->items[0])
                         : clang_getNullCursor();
    TokenVec tokens = tokens_through(im->scratch, cursor, ")");
    if (cxx_first_semicolon(&tokens) || clang_Cursor_isNull(first) ||
        clang_Cursor_isNull(source_of(first)) || (init && init->kind != STMT_DECL))
        return cxx_unsupported_stmt(im, cursor, odd);
    Stmt *loop = stmt_new(im->arena, STMT_FOR, import_loc(im, cursor));
    VarDecl *range = import_local(im, source_of(first)), *begin = import_local(im, first);
    Expr *limit = end_of_range(im, range, begin);
    if (!limit || (im->options->cxx_year >= 2023 && has_passing_temporary(range->init, NULL)))
        return cxx_unsupported_stmt(im, cursor, odd);
    /* The names end in the depth of the scope. The iterators of a dependent range are declared
     * where it is instantiated, and so have the depth of that place. */
    unsigned long written = strtoul(range->name + strlen("__range"), NULL, 10);
    unsigned long depth = strtoul(begin->name + strlen("__begin"), NULL, 10);
    if (depth == written)
        depth -= im->body->added_scopes;
    range->name = arena_printf(im->arena, "__range%lu", written - im->body->added_scopes);
    begin->name = arena_printf(im->arena, "__begin%lu", depth);
    VarDecl *end = variable_new(im, arena_printf(im->arena, "__end%lu", depth),
                                limit->type->unqualified, STORAGE_LOCAL, loop->loc);
    end->owner = begin->owner;
    end->init = limit;
    if (!add_test_and_step(im, loop, begin, end))
        return cxx_unsupported_stmt(im, cursor, odd);
    loop->loop.is_over_range = true;
    loop->loop.init = init ? init : stmt_new(im->arena, STMT_DECL, loop->loc);
    VarDecl *hidden[] = {range, begin, end};
    for (size_t i = 0; i < COUNT(hidden); i++)
        vec_push(im->arena, &loop->loop.init->decls, (LocalDecl){.variable = hidden[i]});
    Stmt *body = loop->loop.body = stmt_new(im->arena, STMT_COMPOUND, loop->loc);
    vec_push(im->arena, &body->compound.body, cxx_import_declaration(im, children->items[0]));
    /* From C++23 the range's discarded values are temporaries. When clang instantiates a loop, it
     * applies that to the body too. */
    bool outer = im->body->keeps_discarded_values;
    im->body->keeps_discarded_values = im->body->is_instance && im->options->cxx_year >= 2023;
    vec_push(im->arena, &body->compound.body, import_stmt(im, children->items[2]));
    im->body->keeps_discarded_values = outer;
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

Stmt *cxx_import_function_try(Importer *im, CXCursor cursor) {
    Stmt *compound = stmt_new(im->arena, STMT_COMPOUND, import_loc(im, cursor));
    vec_push(im->arena, &compound->compound.body, import_stmt(im, cursor));
    compound->compound.body.items[0]->try_catch.is_around_function = true;
    return compound;
}

Stmt *cxx_import_statement(Importer *im, CXCursor cursor, const CursorVec *children) {
    if (!is_cxx(im) || !children->count)
        return NULL;
    size_t outer = body_open_scope(im);
    Stmt *stmt = NULL;
    if (cursor.kind == CXCursor_CXXTryStmt)
        stmt = import_try(im, cursor, children);
    else if (cursor.kind == CXCursor_CXXForRangeStmt)
        stmt = cxx_import_range_for(im, cursor, children, NULL);
    else if (cursor.kind == CXCursor_WhileStmt)
        stmt = cxx_import_while(im, cursor, *children);
    else if (cursor.kind == CXCursor_SwitchStmt)
        stmt = cxx_import_switch(im, cursor, *children);
    else if (cursor.kind == CXCursor_IfStmt)
        stmt = cxx_import_if(im, cursor, *children);
    body_close_scope(im, outer);
    return stmt;
}
