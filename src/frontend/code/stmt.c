/* Statements. libclang leaves out the clauses that a `for` lacks and the parameter of a @catch, so
 * those come from tokens or from the second parse. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/reparse.h"
#include "frontend/libclang/stmt_attributes.h"

static Stmt *statement_new(Importer *im, StmtKind kind, CXCursor cursor) {
    im->body->statement = import_loc(im, cursor);
    return stmt_new(im->arena, kind, im->body->statement);
}

static Stmt *statement_unsupported(Importer *im, CXCursor cursor, const char *what) {
    Stmt *stmt = statement_new(im, STMT_UNSUPPORTED, cursor);
    stmt->unsupported = what;
    return stmt;
}

static Stmt *import_expression_stmt(Importer *im, CXCursor cursor, unsigned use) {
    Expr *expr = import_expr(im, cursor, USE_FULL | use);
    Stmt *stmt = stmt_new(im->arena, STMT_EXPR, expr->loc);
    stmt->expr = expr;
    return stmt;
}

Stmt *import_scoped(Importer *im, CXCursor cursor) {
    size_t outer = body_open_scope(im);
    Stmt *stmt = import_stmt(im, cursor);
    body_close_scope(im, outer);
    return stmt;
}

static Stmt *import_labeled(Importer *im, CXCursor cursor, Stmt *(*import)(Importer *, CXCursor)) {
    Stmt *stmt = statement_new(im, STMT_LABEL, cursor);
    stmt->labeled.label = import_label(im, cursor);
    stmt->labeled.label->stmt = stmt;
    CursorVec children = cursor_children(im->scratch, cursor);
    stmt->labeled.body = import(im, vec_last(&children));
    return stmt;
}

static Stmt *import_value_stmt(Importer *im, CXCursor cursor) {
    if (cursor.kind == CXCursor_LabelStmt)
        return import_labeled(im, cursor, import_value_stmt);
    if (!clang_isExpression(cursor.kind))
        return import_stmt(im, cursor);
    return import_expression_stmt(im, cursor, USE_PRODUCED | USE_STATEMENT_RESULT);
}

static Stmt *import_compound(Importer *im, CXCursor cursor, bool has_value) {
    Stmt *stmt = statement_new(im, STMT_COMPOUND, cursor);
    stmt->compound.end = import_location(im, clang_getRangeEnd(clang_getCursorExtent(cursor)));
    stmt->compound.end.column -= stmt->compound.end.column > 1;
    CursorVec children = cursor_children(im->scratch, cursor);
    for (size_t i = 0; i < children.count; i++) {
        bool is_value = has_value && i + 1 == children.count;
        vec_push(im->arena, &stmt->compound.body,
                 (is_value ? import_value_stmt : import_stmt)(im, children.items[i]));
        Stmt *last = vec_last(&stmt->compound.body);
        if (im->moves_finally && last->kind == STMT_TRY && last->try_catch.finally)
            last->try_catch.finally =
                import_stmt(im, cursor_child_of_kind(children.items[++i], CXCursor_CompoundStmt));
    }
    return stmt;
}

static Stmt *import_scoped_compound(Importer *im, CXCursor cursor, bool has_value) {
    size_t outer = body_open_scope(im);
    Stmt *stmt = import_compound(im, cursor, has_value);
    body_close_scope(im, outer);
    return stmt;
}

Stmt *import_outermost_compound(Importer *im, CXCursor compound) {
    if (compound.kind == CXCursor_CXXTryStmt)
        return cxx_import_function_try(im, compound);
    return import_compound(im, compound, false);
}

Stmt *import_value_compound(Importer *im, CXCursor compound) {
    return import_scoped_compound(im, compound, true);
}

static Stmt *import_declarations(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_DECL, cursor);
    for (size_t i = 0; i < children->count; i++) {
        CXCursor child = children->items[i];
        im->body->declares_types |=
            child.kind != CXCursor_VarDecl && child.kind != CXCursor_FunctionDecl;
        if (child.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclExternalStorage(child)) {
            vec_push(im->arena, &stmt->decls, (LocalDecl){.variable = import_local(im, child)});
        } else if (is_cxx(im) && clang_Cursor_isAnonymousRecordDecl(child)) {
            vec_push(im->arena, &stmt->decls,
                     (LocalDecl){.variable = cxx_declare_anonymous_union(im, child, cursor)});
        } else if (cxx_is_decomposition(im, child)) {
            cxx_import_decomposition(im, child, stmt);
        } else if (child.kind == CXCursor_FunctionDecl) {
            vec_push(im->scratch, &im->functions, child);
        } else if (child.kind == CXCursor_TypedefDecl || child.kind == CXCursor_TypeAliasDecl) {
            const Type *type = import_type(im, clang_getTypedefDeclUnderlyingType(child));
            if (!type_is_variably_modified(type))
                continue;
            import_variable_bounds(im, type, cursor_operands(im->scratch, child));
            vec_push(im->arena, &stmt->decls, (LocalDecl){.variably_modified_typedef = type});
        }
    }
    return stmt;
}

Stmt *import_if(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_IF, cursor);
    stmt->branch.condition = import_expr(im, children->items[0], USE_FULL);
    stmt->branch.then = import_scoped(im, children->items[1]);
    if (children->count > 2)
        stmt->branch.otherwise = import_scoped(im, children->items[2]);
    return stmt;
}

static Stmt *import_while(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_WHILE, cursor);
    stmt->loop.condition = import_expr(im, children->items[0], USE_FULL);
    stmt->loop.body = import_scoped(im, children->items[1]);
    return stmt;
}

static Stmt *import_do(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_DO, cursor);
    stmt->loop.body = import_scoped(im, children->items[0]);
    stmt->loop.condition = import_expr(im, children->items[1], USE_FULL);
    return stmt;
}

enum { CLAUSE_INIT, CLAUSE_CONDITION, CLAUSE_STEP, CLAUSE_COUNT };

static bool find_clauses(const TokenVec *tokens, size_t expected, bool present[CLAUSE_COUNT]) {
    size_t clause = 0, count = 0;
    int depth = 0;
    present[CLAUSE_INIT] = present[CLAUSE_CONDITION] = present[CLAUSE_STEP] = false;
    for (size_t i = 0; i < tokens->count && clause < CLAUSE_COUNT; i++) {
        depth += token_nesting(tokens->items[i]);
        if (depth == 0 && token_is(tokens, i, ";")) {
            clause++;
        } else {
            count += !present[clause];
            present[clause] = true;
        }
    }
    return clause == CLAUSE_STEP && count == expected;
}

/* Missing clauses leave no trace among the children, so the semicolons decide. */
static bool which_clauses(Importer *im, CXCursor loop, size_t count, bool present[CLAUSE_COUNT]) {
    if (count == 0 || count == CLAUSE_COUNT) {
        present[CLAUSE_INIT] = present[CLAUSE_CONDITION] = present[CLAUSE_STEP] = count > 0;
        return true;
    }
    TokenVec tokens = tokens_through(im->scratch, loop, ")");
    if (tokens.count > 3) {
        TokenVec inner = {.items = tokens.items + 2, .count = tokens.count - 3};
        if (find_clauses(&inner, count, present))
            return true;
    }
    return reparse_arguments(im, loop, &tokens) && find_clauses(&tokens, count, present);
}

static Stmt *import_for(Importer *im, CXCursor cursor, const CursorVec *children) {
    bool present[CLAUSE_COUNT];
    bool declares = cursor_child_of_kind(cursor, CXCursor_VarDecl).kind == CXCursor_VarDecl;
    if (!which_clauses(im, cursor, children->count - 1 - declares, present))
        return statement_unsupported(im, cursor, "a for loop whose header macros piece together");
    Stmt *stmt = statement_new(im, STMT_FOR, cursor);
    const CXCursor *next = children->items;
    size_t outer = body_open_scope(im);
    if (present[CLAUSE_INIT])
        stmt->loop.init = import_stmt(im, *next++);
    if (declares)
        stmt->loop.variable = cxx_import_declaration(im, *next++);
    if (present[CLAUSE_CONDITION])
        stmt->loop.condition = import_expr(im, *next++, USE_FULL);
    if (present[CLAUSE_STEP])
        stmt->loop.step = import_expr(im, *next++, USE_FULL | USE_DISCARDED);
    stmt->loop.body = import_scoped(im, *next);
    body_close_scope(im, outer);
    return stmt;
}

static Stmt *import_for_in(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_FOR_IN, cursor);
    size_t outer = body_open_scope(im);
    if (children->items[0].kind == CXCursor_DeclStmt) {
        CXCursor declaration = cursor_child_of_kind(children->items[0], CXCursor_VarDecl);
        stmt->for_in.variable = import_local(im, declaration);
        variable_infer_pseudo_strong(im, stmt->for_in.variable, declaration);
    } else {
        stmt->for_in.element = import_expr(im, children->items[0], USE_FULL | USE_LVALUE);
    }
    /* In an instance, a full expression of the body may end in the collection's place. */
    stmt->for_in.collection =
        import_expr(im, children->items[1], im->body->is_instance ? USE_PERHAPS_FULL : USE_FULL);
    stmt->for_in.body = import_scoped(im, children->items[2]);
    body_close_scope(im, outer);
    return stmt;
}

Stmt *import_switch(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_SWITCH, cursor);
    stmt->selection.condition = import_expr(im, children->items[0], USE_FULL);
    Stmt *outer = im->body->innermost_switch;
    im->body->innermost_switch = stmt;
    stmt->selection.body = import_scoped(im, children->items[1]);
    im->body->innermost_switch = outer;
    return stmt;
}

static Stmt *import_case(Importer *im, CXCursor cursor, const CursorVec *children) {
    bool is_default = cursor.kind == CXCursor_DefaultStmt;
    Stmt *stmt = statement_new(im, is_default ? STMT_DEFAULT : STMT_CASE, cursor);
    Stmt *selection = im->body->innermost_switch;
    if (!is_default) {
        stmt->switch_case.is_range = children->count > 2;
        if (selection->selection.condition->type->size > sizeof(uint64_t) ||
            !cursor_integer_value(children->items[0], &stmt->switch_case.low) ||
            !cursor_integer_value(children->items[children->count - 2], &stmt->switch_case.high))
            return statement_unsupported(im, cursor, "a case label of this type");
    }
    vec_push(im->arena, &selection->selection.cases, stmt);
    stmt->switch_case.body = import_stmt(im, vec_last(children));
    return stmt;
}

static Stmt *import_return(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_RETURN, cursor);
    bool is_produced = type_is_retainable(im->body->result);
    if (children->count)
        stmt->ret.value = cxx_import_for(im, children->items[0], im->body->result,
                                         USE_FULL | (is_produced ? USE_PRODUCED : 0));
    body_note_return(im, stmt);
    return stmt;
}

static Stmt *import_with_operand(Importer *im, StmtKind kind, CXCursor cursor,
                                 const CursorVec *children) {
    Stmt *stmt = statement_new(im, kind, cursor);
    if (children->count)
        stmt->expr = import_expr(im, children->items[0], USE_FULL);
    return stmt;
}

static Stmt *import_synchronized(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_SYNCHRONIZED, cursor);
    stmt->synchronized.lock = import_expr(im, children->items[0], USE_FULL);
    stmt->synchronized.body = import_stmt(im, children->items[1]);
    return stmt;
}

/* The parameter is no child of its clause. Uses of it find it by name, in the scope. */
static bool import_catch(Importer *im, CXCursor cursor, CatchClause *clause) {
    clause->loc = import_loc(im, cursor);
    TokenVec tokens;
    if (!reparse_arguments(im, cursor, &tokens))
        return false;
    size_t outer = body_open_scope(im);
    CXCursor copy =
        token_is(&tokens, 0, "...") ? clang_getNullCursor() : reparse_catch_parameter(im, cursor);
    if (!clang_Cursor_isNull(copy)) {
        clause->parameter = import_parameter(im, copy, im->body->owner);
        clause->parameter->storage = STORAGE_LOCAL;
        clause->parameter->is_catch_parameter = true;
        body_declare(im, clause->parameter);
    }
    clause->body = import_stmt(im, cursor_child_of_kind(cursor, CXCursor_CompoundStmt));
    body_close_scope(im, outer);
    return clause->parameter || token_is(&tokens, 0, "...");
}

/* For MSVC the body is out of libclang's sight, unless it has been moved behind the statement. */
static Stmt *import_finally(Importer *im, CXCursor cursor) {
    if (!target_is_msvc(&im->options->target))
        return import_stmt(im, cursor_child_of_kind(cursor, CXCursor_CompoundStmt));
    im->hides_finally = true;
    return statement_unsupported(im, cursor,
                                 "@finally with MSVC, where its @try is not directly in a block or "
                                 "`finally` is also a name");
}

static Stmt *import_try(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt = statement_new(im, STMT_TRY, cursor);
    stmt->try_catch.body = import_stmt(im, children->items[0]);
    for (size_t i = 1; i < children->count; i++) {
        CXCursor child = children->items[i];
        CatchClause clause = {0};
        if (child.kind == CXCursor_ObjCAtFinallyStmt)
            stmt->try_catch.finally = import_finally(im, child);
        else if (import_catch(im, child, &clause))
            vec_push(im->arena, &stmt->try_catch.catches, clause);
        else
            return statement_unsupported(im, child, "a @catch that macros piece together");
    }
    return stmt;
}

static Stmt *import_attributed(Importer *im, CXCursor cursor, const CursorVec *children) {
    StmtAttributes *attributes = ARENA_NEW(im->arena, StmtAttributes);
    const char *unsupported =
        children->count == 1 ? import_stmt_attributes(im, cursor, children->items[0], attributes)
                             : "this statement";
    if (unsupported)
        return statement_unsupported(im, cursor, unsupported);
    Stmt *stmt = statement_new(im, STMT_ATTRIBUTED, cursor);
    stmt->attributed.attributes = attributes;
    stmt->attributed.body = import_stmt(im, children->items[0]);
    return stmt;
}

static Stmt *import_assembly_stmt(Importer *im, CXCursor cursor) {
    Stmt *stmt = statement_new(im, STMT_ASSEMBLY, cursor);
    Assembly *assembly = ARENA_NEW(im->arena, Assembly);
    const char *unsupported = import_assembly(im, cursor, assembly);
    stmt->assembly = assembly;
    return unsupported ? statement_unsupported(im, cursor, unsupported) : stmt;
}

static Stmt *import_with_children(Importer *im, CXCursor cursor, const CursorVec *children) {
    Stmt *stmt;
    switch (cursor.kind) {
    case CXCursor_DeclStmt: return import_declarations(im, cursor, children);
    case CXCursor_IfStmt: return import_if(im, cursor, children);
    case CXCursor_WhileStmt: return import_while(im, cursor, children);
    case CXCursor_DoStmt: return import_do(im, cursor, children);
    case CXCursor_ForStmt: return import_for(im, cursor, children);
    case CXCursor_ObjCForCollectionStmt: return import_for_in(im, cursor, children);
    case CXCursor_SwitchStmt: return import_switch(im, cursor, children);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: return import_case(im, cursor, children);
    case CXCursor_ReturnStmt: return import_return(im, cursor, children);
    case CXCursor_IndirectGotoStmt:
        return import_with_operand(im, STMT_INDIRECT_GOTO, cursor, children);
    case CXCursor_ObjCAtThrowStmt: return import_with_operand(im, STMT_THROW, cursor, children);
    case CXCursor_ObjCAtSynchronizedStmt: return import_synchronized(im, cursor, children);
    case CXCursor_ObjCAtTryStmt: return import_try(im, cursor, children);
    case CXCursor_GotoStmt:
        stmt = statement_new(im, STMT_GOTO, cursor);
        stmt->target = import_label(im, clang_getCursorReferenced(children->items[0]));
        return stmt;
    case CXCursor_ObjCAutoreleasePoolStmt:
        stmt = statement_new(im, STMT_AUTORELEASE_POOL, cursor);
        stmt->body = import_stmt(im, children->items[0]);
        return stmt;
    case CXCursor_UnexposedStmt: return import_attributed(im, cursor, children);
    case CXCursor_GCCAsmStmt:
    case CXCursor_MSAsmStmt: return import_assembly_stmt(im, cursor);
    default:
        return statement_unsupported(
            im, cursor, string_take(im->arena, clang_getCursorKindSpelling(cursor.kind)));
    }
}

Stmt *import_stmt(Importer *im, CXCursor cursor) {
    if (clang_isExpression(cursor.kind))
        return import_expression_stmt(im, cursor, USE_DISCARDED);
    switch (cursor.kind) {
    case CXCursor_NullStmt: return statement_new(im, STMT_NULL, cursor);
    case CXCursor_BreakStmt: return statement_new(im, STMT_BREAK, cursor);
    case CXCursor_ContinueStmt: return statement_new(im, STMT_CONTINUE, cursor);
    case CXCursor_CompoundStmt: return import_scoped_compound(im, cursor, false);
    case CXCursor_LabelStmt: return import_labeled(im, cursor, import_stmt);
    default: {
        CursorVec children = cursor_children(im->scratch, cursor);
        Stmt *cxx = cxx_import_statement(im, cursor, &children);
        if (cxx)
            return cxx;
        const char *unsupported = cxx_statement_name(im, cursor, &children);
        return unsupported ? statement_unsupported(im, cursor, unsupported)
                           : import_with_children(im, cursor, &children);
    }
    }
}
