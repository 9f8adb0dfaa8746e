/* The expressions and statements of Objective-C++ that libclang shows as if they were C's. Those
 * with a cursor kind of their own are refused where the kinds are dispatched. */
#include "frontend/cxx/cxx.h"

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

const char *cxx_expression_name(Importer *im, CXCursor expr) {
    bool awaits = expr.kind == CXCursor_UnaryOperator &&
                  clang_getCursorUnaryOperatorKind(expr) == CXUnaryOperator_Coawait;
    return is_cxx(im) && awaits ? "a C++ coroutine" : NULL;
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

const char *cxx_statement_name(Importer *im, CXCursor statement, const CursorVec *children) {
    for (size_t i = 0; statement.kind == CXCursor_DeclStmt && i < children->count; i++) {
        CXCursor each = children->items[i];
        if (each.kind != CXCursor_FunctionDecl && each.kind != CXCursor_UnionDecl &&
            cxx_declaration_name(im, each))
            return cxx_declaration_name(im, each);
    }
    return NULL;
}
