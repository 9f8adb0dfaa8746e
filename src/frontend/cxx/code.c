/* The expressions and statements of Objective-C++ that libclang shows as if they were C's. Those
 * with a cursor kind of their own are refused where the kinds are dispatched. */
#include "frontend/cxx/cxx.h"
#include "frontend/libclang/reparse.h"

#include <string.h>

/* --- Expressions --- */

bool cxx_loads_when_discarded(const Expr *lvalue) {
    switch (lvalue->kind) {
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: return false;
    case EXPR_BINARY: return cxx_loads_when_discarded(lvalue->binary.right);
    case EXPR_CONDITIONAL:
        return cxx_loads_when_discarded(lvalue->conditional.then) &&
               cxx_loads_when_discarded(lvalue->conditional.otherwise);
    default:
        return lvalue->type->qualifiers.is_volatile &&
               (lvalue->kind != EXPR_UNARY || lvalue->unary.op == UNARY_DEREF);
    }
}

static bool is_literal_operator(Importer *im, CXCursor function) {
    return string_starts_with(cursor_name(im->scratch, function), "operator\"");
}

const char *cxx_expression_name(Importer *im, CXCursor expr) {
    if (!is_cxx(im))
        return NULL;
    switch (expr.kind) {
    case CXCursor_CallExpr:
        return is_literal_operator(im, clang_getCursorReferenced(expr)) ? "a user-defined literal"
                                                                        : NULL;
    case CXCursor_BinaryOperator:
        return clang_getCursorBinaryOperatorKind(expr) == CXBinaryOperator_Cmp
                   ? "a C++ three-way comparison"
                   : NULL;
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(expr) == CXUnaryOperator_Coawait ? "a C++ coroutine"
                                                                                 : NULL;
    default: return NULL;
    }
}

static bool points_to_class(const Type *type) {
    return type->kind == TYPE_POINTER && type->pointee->kind == TYPE_UNSUPPORTED;
}

static bool points_to_record(const Type *type) {
    return points_to_class(type) ||
           (type->kind == TYPE_POINTER && type->pointee->kind == TYPE_RECORD);
}

bool cxx_may_adjust_pointer(const Importer *im, const Type *from, const Type *to) {
    return is_cxx(im) && points_to_record(from) && points_to_record(to) &&
           (points_to_class(from) || points_to_class(to)) && !type_same(from->pointee, to->pointee);
}

/* --- Statements --- */

static bool has_semicolon(const TokenVec *tokens, int depth) {
    for (size_t i = 0; i < tokens->count; i++) {
        depth += token_nesting(tokens->items[i]);
        if (depth == 0 && token_is(tokens, i, ";"))
            return true;
    }
    return false;
}

/* Of three children the first two are a statement and the condition, or the last two are arms. */
static bool may_open_with_statement(Importer *im, CXCursor branch, const CursorVec *children) {
    if (children->count != 3 || !clang_isExpression(children->items[1].kind))
        return children->count > 3;
    TokenVec tokens = tokens_through(im->scratch, branch, ")");
    if (has_semicolon(&tokens, -1))
        return true;
    bool follows_header = tokens.count && cursor_is_spelled_in_place(branch) &&
                          cursor_offset(children->items[1]) > vec_last(&tokens).offset;
    /* A macro may hide the semicolon, but a condition has the type bool. */
    return !follows_header && cursor_canonical_type(children->items[1]).kind == CXType_Bool;
}

static enum CXChildVisitResult stop_at_label_or_block(CXCursor cursor, CXCursor parent,
                                                      CXClientData unused) {
    (void)parent, (void)unused;
    return cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_BlockExpr
               ? CXChildVisit_Break
               : CXChildVisit_Recurse;
}

bool cxx_is_constexpr_if(Importer *im, CXCursor branch) {
    if (!is_cxx(im))
        return false;
    TokenVec tokens = tokens_leading(im->scratch, im->source, clang_getCursorLocation(branch), 2);
    return token_is(&tokens, 1, "constexpr");
}

/* We lower `if constexpr` as an `if` that folds. That keeps a dead arm that has a label, and counts
 * what the arm captures. */
static bool may_discard_more_than_code(Importer *im, CXCursor branch, bool is_in_block) {
    TokenVec tokens = tokens_leading(im->scratch, im->source, clang_getCursorLocation(branch), 2);
    return !token_is(&tokens, 1, "(") &&
           (is_in_block || clang_visitChildren(branch, stop_at_label_or_block, NULL));
}

static const char *declarations_name(Importer *im, const CursorVec *declarations) {
    for (size_t i = 0; i < declarations->count; i++) {
        CXCursor each = declarations->items[i];
        if (each.kind == CXCursor_UnexposedDecl && *cursor_name(im->scratch, each) == '[')
            return "a C++ structured binding";
        if (each.kind != CXCursor_FunctionDecl && cxx_declaration_name(im, each))
            return cxx_declaration_name(im, each);
    }
    return NULL;
}

const char *cxx_statement_name(Importer *im, CXCursor statement, const CursorVec *children,
                               bool is_in_block) {
    static const char in_header[] = "a C++ declaration or statement in a condition";
    if (!is_cxx(im))
        return NULL;
    TokenVec tokens;
    switch (statement.kind) {
    case CXCursor_DeclStmt: return declarations_name(im, children);
    case CXCursor_IfStmt:
        if (!clang_isExpression(children->items[0].kind) ||
            may_open_with_statement(im, statement, children))
            return in_header;
        return may_discard_more_than_code(im, statement, is_in_block)
                   ? "an if constexpr with a label or a block, or inside a block"
                   : NULL;
    case CXCursor_SwitchStmt:
        if (!reparse_arguments(im, statement, &tokens))
            return "a switch whose header macros piece together";
        return children->count > 2 || has_semicolon(&tokens, 0) ? in_header : NULL;
    case CXCursor_WhileStmt:
    case CXCursor_ForStmt:
        for (size_t i = 0; i < children->count; i++)
            if (children->items[i].kind == CXCursor_VarDecl)
                return in_header;
        return NULL;

    default: return NULL;
    }
}
