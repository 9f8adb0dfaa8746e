/* What C++ allows in the header of an `if`, a `switch` or a loop: a first statement, and a
 * declaration as the condition. libclang lists the declared variable first, and marks no part. It
 * leaves out the first statement of a `switch` and of a range-based `for`, which edit.c has moved
 * into an `if` around them. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/libclang/reparse.h"

Stmt *cxx_unsupported_stmt(Importer *im, CXCursor cursor, const char *what) {
    Stmt *stmt = stmt_new(im->arena, STMT_UNSUPPORTED, import_loc(im, cursor));
    stmt->unsupported = what;
    return stmt;
}

Stmt *cxx_import_declaration(Importer *im, CXCursor declaration) {
    Stmt *stmt = stmt_new(im->arena, STMT_DECL, import_loc(im, declaration));
    if (cxx_is_decomposition(im, declaration))
        cxx_import_decomposition(im, declaration, stmt);
    else
        vec_push(im->arena, &stmt->decls, (LocalDecl){.variable = import_local(im, declaration)});
    return stmt;
}

static CXCursor take_first(CursorVec *children) {
    children->count--;
    return *children->items++;
}

/* A null cursor if the condition is an expression. */
static CXCursor take_variable(CursorVec *children) {
    return clang_isDeclaration(children->items[0].kind) ? take_first(children)
                                                        : clang_getNullCursor();
}

size_t cxx_first_semicolon(const TokenVec *header) {
    int depth = 0;
    for (size_t i = 0; i < header->count; i++) {
        depth += token_nesting(header->items[i]);
        if (depth == 1 && token_is(header, i, ";"))
            return i;
    }
    return 0;
}

/* --- if --- */

typedef enum { OPENS_WITH_CONDITION, OPENS_WITH_STATEMENT, OPENING_UNKNOWN } Opening;

/* Of three children the first two are a statement and the condition, or the last two are arms. */
static Opening opening_of(Importer *im, CXCursor branch, const CursorVec *children) {
    if (children->count > 3 || !clang_isExpression(children->items[0].kind))
        return OPENS_WITH_STATEMENT;
    if (children->count < 3 || !clang_isExpression(children->items[1].kind))
        return OPENS_WITH_CONDITION;
    TokenVec tokens = tokens_through(im->scratch, branch, ")");
    if (cxx_first_semicolon(&tokens))
        return OPENS_WITH_STATEMENT;
    bool follows_header = tokens.count && cursor_is_spelled_in_place(branch) &&
                          cursor_offset(children->items[1]) > vec_last(&tokens).offset;
    /* A macro may hide the semicolon, but a condition has the type bool. */
    return !follows_header && cursor_canonical_type(children->items[1]).kind == CXType_Bool
               ? OPENING_UNKNOWN
               : OPENS_WITH_CONDITION;
}

static enum CXChildVisitResult stop_at_label(CXCursor cursor, CXCursor parent, CXClientData im) {
    (void)parent;
    return cursor.kind == CXCursor_LabelStmt ? CXChildVisit_Break
           : cxx_is_block(im, cursor)        ? CXChildVisit_Continue
                                             : CXChildVisit_Recurse;
}

bool cxx_contains_label(Importer *im, CXCursor cursor) {
    return clang_visitChildren(cursor, stop_at_label, im);
}

/* An `if` that folds. Only what is discarded outside a template is still there, and captures. */
static Stmt *import_decided_if(Importer *im, CXCursor cursor, bool holds, CursorVec arms) {
    if (cxx_contains_label(im, cursor))
        return cxx_unsupported_stmt(im, cursor, "an if constexpr with a label");
    Stmt *stmt = stmt_new(im->arena, STMT_IF, import_loc(im, cursor));
    stmt->branch.condition =
        expr_integer(im->arena, type_builtin(im->types, TYPE_BOOL), holds, stmt->loc);
    const BlockDecl *block = im->body->owner.block;
    Stmt **places[] = {&stmt->branch.then, &stmt->branch.otherwise};
    for (size_t i = 0; i < arms.count && i < COUNT(places); i++) {
        size_t captures = block ? block->captures.count : 0;
        *places[i] = import_scoped(im, arms.items[i]);
        if (block && holds == i && captures != block->captures.count)
            return cxx_unsupported_stmt(im, cursor, "a capture in what an if constexpr discards");
    }
    return stmt;
}

static Stmt *import_moved_header(Importer *im, CXCursor first, CXCursor rest) {
    Stmt *init = import_stmt(im, first);
    CursorVec children = cursor_children(im->scratch, rest);
    im->body->added_scopes++;
    Stmt *stmt = rest.kind == CXCursor_SwitchStmt ? import_stmt(im, rest)
                                                  : cxx_import_range_for(im, rest, &children, init);
    im->body->added_scopes--;
    if (stmt->kind == STMT_SWITCH)
        stmt->selection.init = init;
    return stmt;
}

/* With a statement or a declaration, it is a compound of those and the rest. */
Stmt *cxx_import_if(Importer *im, CXCursor cursor, CursorVec children) {
    TokenVec words = tokens_leading(im->scratch, im->source, clang_getCursorLocation(cursor), 3);
    if (token_is(&words, 1, "consteval") || token_is(&words, 2, "consteval"))
        return import_decided_if(im, cursor, !token_is(&words, 1, "consteval"), children);
    if (children.count == 4 && cxx_marks_moved_header(im, children.items[1]))
        return import_moved_header(im, children.items[0], children.items[3]);
    CXCursor variable = take_variable(&children);
    Opening opening = opening_of(im, cursor, &children);
    bool is_constexpr = token_is(&words, 1, "constexpr");
    if (opening == OPENING_UNKNOWN ||
        (!is_constexpr && !token_is(&words, 1, "(") && im->body->owner.block))
        return cxx_unsupported_stmt(im, cursor, "an `if` whose header macros piece together");
    Stmt *compound = stmt_new(im->arena, STMT_COMPOUND, import_loc(im, cursor));
    compound->compound.is_if = true;
    StmtVec *parts = &compound->compound.body;
    if (opening == OPENS_WITH_STATEMENT)
        vec_push(im->arena, parts, import_stmt(im, take_first(&children)));
    if (!clang_Cursor_isNull(variable))
        vec_push(im->arena, parts, cxx_import_declaration(im, variable));
    uint64_t value;
    bool is_decided = is_constexpr && cursor_integer_value(children.items[0], &value);
    if (is_decided)
        take_first(&children);
    vec_push(im->arena, parts,
             is_decided ? import_decided_if(im, cursor, value, children)
                        : import_if(im, cursor, &children));
    return parts->count > 1 ? compound : parts->items[0];
}

/* --- while and switch --- */

Stmt *cxx_import_while(Importer *im, CXCursor cursor, CursorVec children) {
    CXCursor variable = take_variable(&children);
    if (clang_Cursor_isNull(variable))
        return NULL;
    Stmt *stmt = stmt_new(im->arena, STMT_WHILE, import_loc(im, cursor));
    stmt->loop.variable = cxx_import_declaration(im, variable);
    stmt->loop.condition = import_expr(im, children.items[0], USE_FULL);
    stmt->loop.body = import_scoped(im, children.items[1]);
    return stmt;
}

Stmt *cxx_import_switch(Importer *im, CXCursor cursor, CursorVec children) {
    TokenVec tokens;
    bool is_plain = reparse_arguments(im, cursor, &tokens);
    int depth = 0;
    for (size_t i = 0; is_plain && i < tokens.count; i++) {
        depth += token_nesting(tokens.items[i]);
        is_plain = depth || !token_is(&tokens, i, ";");
    }
    if (!is_plain)
        return cxx_unsupported_stmt(im, cursor, "a switch whose header macros piece together");
    CXCursor variable = take_variable(&children);
    Stmt *declaration = clang_Cursor_isNull(variable) ? NULL : cxx_import_declaration(im, variable);
    Stmt *stmt = import_switch(im, cursor, &children);
    stmt->selection.variable = declaration;
    return stmt;
}
