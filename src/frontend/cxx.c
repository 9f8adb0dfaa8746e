#include "frontend/cxx.h"

const char *mangled_name(Importer *im, CXCursor declaration) {
    const char *name = string_take(im->arena, clang_Cursor_getMangling(declaration));
    /* libclang adds the underscore that the assembler's names have on Darwin. */
    return name + (target_is_darwin(&im->options->target) && *name == '_');
}

static enum CXVisitorResult note_field(CXCursor field, CXClientData has_fields) {
    (void)field;
    *(bool *)has_fields = true;
    return CXVisit_Break;
}

bool cxx_is_class(const Importer *im, CXType record) {
    if (!is_cxx(im) || clang_Type_getSizeOf(record) < 0)
        return false;
    bool has_fields = false;
    clang_Type_visitFields(record, note_field, &has_fields);
    CXCursor declaration = clang_getTypeDeclaration(record);
    return !has_fields || !clang_isPODType(record) || declaration.kind == CXCursor_ClassDecl ||
           clang_getCursorSemanticParent(declaration).kind == CXCursor_Namespace ||
           clang_Type_getNumTemplateArguments(record) >= 0 ||
           !clang_Cursor_isNull(cursor_child_of_kind(declaration, CXCursor_CXXBaseSpecifier));
}

bool cxx_is_default_construction(const Importer *im, CXCursor init) {
    return is_cxx(im) && init.kind == CXCursor_CallExpr &&
           clang_getCursorReferenced(init).kind == CXCursor_Constructor &&
           !cursor_children(im->scratch, init).count &&
           !cxx_is_class(im, cursor_canonical_type(init)) &&
           clang_equalRanges(clang_getCursorExtent(init),
                             clang_Cursor_getSpellingNameRange(init, 0, 0));
}

bool cxx_has_exception_specification(const Importer *im, CXCursor cursor) {
    if (!is_cxx(im))
        return false;
    CXType type = clang_getCursorType(cursor),
           pointee = clang_getPointeeType(clang_getCanonicalType(type));
    return clang_getExceptionSpecificationType(pointee.kind == CXType_Invalid ? type : pointee) >
           CXCursor_ExceptionSpecificationKind_None;
}

const char *cxx_declaration_name(CXCursor declaration) {
    switch (declaration.kind) {
    case CXCursor_Namespace: return "a C++ namespace";
    case CXCursor_ClassDecl: return "a C++ class";
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction: return "a C++ member function";
    case CXCursor_FunctionTemplate:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization: return "a C++ template";
    default: return NULL;
    }
}

static bool is_lvalue_result(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: return true;
    case EXPR_UNARY:
        return expr->unary.op == UNARY_PRE_INCREMENT || expr->unary.op == UNARY_PRE_DECREMENT;
    case EXPR_BINARY:
        return expr->binary.op == BINARY_COMMA &&
               (expr->binary.right->is_lvalue || is_lvalue_result(expr->binary.right));
    default: return false;
    }
}

static bool check_used(const Expr *expr, void *context);
static bool check_stmt(const Stmt *stmt, void *context);

static void refuse(const Expr *expr, const char *what) {
    Expr *node = (Expr *)expr;
    node->kind = EXPR_UNSUPPORTED;
    node->unsupported = what;
}

static bool check_discarded(const Expr *expr, void *context) {
    bool is_comma = expr->kind == EXPR_BINARY && expr->binary.op == BINARY_COMMA;
    if (expr->kind == EXPR_CONDITIONAL && expr->conditional.otherwise->is_lvalue)
        refuse(expr, "a conditional expression that C++ makes an lvalue");
    else if (expr->kind == EXPR_BLOCK)
        check_stmt(expr->block->body, context);
    bool discards = is_comma || expr->kind == EXPR_CLEANUPS || expr_is_cast(expr, CAST_TO_VOID);
    return walk_expr_children(
        expr, &(Walker){discards ? check_discarded : check_used, check_stmt, context});
}

static bool check_used(const Expr *expr, void *context) {
    if (is_lvalue_result(expr->kind == EXPR_CLEANUPS ? expr->cleanups.operand : expr))
        refuse(expr, "the result of an assignment, which C++ makes an lvalue");
    return check_discarded(expr, context);
}

static bool check_stmt(const Stmt *stmt, void *context) {
    if (stmt->kind == STMT_FOR && stmt->loop.condition)
        check_used(stmt->loop.condition, context);
    bool discards = stmt->kind == STMT_EXPR || stmt->kind == STMT_FOR;
    return walk_stmt_children(
        stmt, &(Walker){discards ? check_discarded : check_used, check_stmt, context});
}

void cxx_refuse_lvalue_results(Stmt *body) {
    check_stmt(body, NULL);
}
