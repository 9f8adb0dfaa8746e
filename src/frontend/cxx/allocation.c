/* `new` and `delete`. libclang names no operator and marks no part, so the tokens say which
 * children there are. Only the library's own global operators are imported. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/types.h"

static bool has_own_operators(Importer *im, CXType type) {
    if (type.kind != CXType_Record)
        return false;
    CursorVec methods = cxx_methods(im, clang_getTypeDeclaration(type));
    for (size_t i = 0; i < methods.count; i++)
        if (cxx_is_allocation_function(im, methods.items[i]))
            return true;
    const Type *record = import_type(im, type);
    complete_type(im, record);
    for (size_t i = 0; record->kind == TYPE_RECORD && i < record->record->fields.count; i++) {
        const FieldDecl *field = record->record->fields.items[i];
        const CXCursor *base = field->is_base && field->type->kind == TYPE_RECORD
                                   ? map_get_pointer(&im->class_definitions, field->type->record)
                                   : NULL;
        if (base && has_own_operators(im, cursor_canonical_type(*base)))
            return true;
    }
    return false;
}

/* What to call the allocation of what the pointer points to when refusing it, or NULL. */
static const char *odd_allocation(Importer *im, CXType pointer) {
    CXType type = clang_getPointeeType(pointer);
    const Type *object = import_type(im, type);
    complete_type(im, object);
    if (has_own_operators(im, clang_getUnqualifiedType(type)))
        return "a C++ allocation function";
    bool is_plain = type_is_complete(object) && !type_is_array(object) &&
                    object->align <= 2 * im->options->target.pointer_size;
    return is_plain ? NULL : "the allocation of an over-aligned, incomplete or array type";
}

/* The tokens after the keyword; none if macros supply it. */
static TokenVec tokens_after(Importer *im, CXCursor cursor, const char *keyword) {
    TokenVec tokens = tokens_of(im->scratch, cursor);
    size_t skipped = token_is(&tokens, 0, "::");
    if (!token_is(&tokens, skipped++, keyword))
        return (TokenVec){0};
    return (TokenVec){.items = tokens.items + skipped, .count = tokens.count - skipped};
}

static bool has_bound(const TokenVec *tokens) {
    int depth = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        if (!depth && token_is(tokens, i, "["))
            return true;
        depth += token_nesting(tokens->items[i]);
    }
    return false;
}

static bool is_void_pointer(CXType type) {
    return clang_getPointeeType(type).kind == CXType_Void;
}

Expr *cxx_import_new(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_after(im, cursor, "new");
    const char *unsupported = tokens.count ? odd_allocation(im, cursor_canonical_type(cursor))
                                           : "a `new` that macros piece together";
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    Expr *expr = node_new(im, EXPR_NEW, cursor);
    const Type *type = expr->type->pointee;
    CursorVec operands = cursor_operands(im->scratch, cursor);
    size_t next = 0;
    if (token_is(&tokens, 0, "(")) {
        if (!operands.count || !is_void_pointer(cursor_canonical_type(operands.items[0])) ||
            has_bound(&tokens))
            return node_unsupported(im, cursor, "this placement `new`");
        expr->allocation.address = import_expr(im, operands.items[next++], USE_OPERAND);
    } else if (has_bound(&tokens)) {
        if (!operands.count ||
            !cursor_integer_value(operands.items[next++], &expr->allocation.count))
            return node_unsupported(im, cursor, "a `new` of an array whose length varies");
        expr->allocation.is_array = true;
        type = type_array_of(im->types, type, expr->allocation.count);
    }
    if (next < operands.count)
        expr->allocation.init = import_expr(im, operands.items[next++], USE_OPERAND);
    const Expr *init = expr->allocation.init;
    bool fits = !init || init->kind == EXPR_UNSUPPORTED || type_same(init->type, type) ||
                (type_is_pointer(type) && type_is_pointer(init->type));
    return next == operands.count && fits ? expr
                                          : node_unsupported(im, cursor, "this form of `new`");
}

Expr *cxx_import_delete(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_after(im, cursor, "delete");
    CXCursor operand = cursor_operands(im->scratch, cursor).items[0];
    const char *unsupported = tokens.count ? odd_allocation(im, cursor_canonical_type(operand))
                                           : "a `delete` that macros piece together";
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    Expr *expr = node_new(im, EXPR_DELETE, cursor);
    expr->allocation.address = import_expr(im, operand, USE_OPERAND);
    expr->allocation.is_array = token_is(&tokens, 0, "[");
    return expr;
}
