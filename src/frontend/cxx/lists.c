/* What C++ adds to lists in braces. The written form shows no constructor, no default member
 * initialiser and no binding of a reference. The indexer does reach the constructions, and each is
 * known by its type and by the written item that its first argument begins with. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/indexer.h"
#include "tree/walk.h"

static const char unknown_constructor[] = "a C++ list whose constructor is not plain to see";

bool cxx_is_constructed(const Type *type) {
    return type_is_cxx_class(type) && !type->record->cxx->is_aggregate;
}

Expr *cxx_value_initialization(Importer *im, const Type *type, SourceLoc loc) {
    CXCursor constructor = cxx_find_special(im, type->record, SPECIAL_DEFAULT);
    if (clang_Cursor_isNull(constructor))
        return cxx_unsupported(im, type, loc, unknown_constructor);
    Expr *value = cxx_construct(im, type, constructor, NULL, loc);
    if (value->kind != EXPR_CONSTRUCT)
        return value;
    value->construct.zeroes = !cxx_is_user_provided(constructor);
    return value->construct.constructor ? value : expr_new(im->arena, EXPR_ZERO, value->type, loc);
}

Expr *cxx_construct_item(Importer *im, Expr *value, CXCursor cursor, const Type *type) {
    if (value && type_same(value->type, type)) {
        if (!value->is_lvalue)
            return value;
        if (cxx_is_trivially_copyable(im, type))
            return load_if_lvalue(im, value);
    }
    CursorVec found = indexer_constructions(im, cursor);
    for (size_t i = 0; i < found.count; i++)
        if (type_same(import_value_type(im, found.items[i]), type))
            return import_expr(im, found.items[i], USE_OPERAND);
    return value && type_same(value->type, type) &&
                   (value->is_xvalue || value->type->qualifiers.is_const)
               ? cxx_copy(im, value, type)
               : cxx_unsupported(im, type, import_loc(im, cursor), unknown_constructor);
}

Expr *cxx_bind_item(Importer *im, Expr *value, CXCursor cursor, const Type *reference) {
    const Type *type = reference->pointee;
    if (type->kind == TYPE_RECORD && value->type->kind == TYPE_RECORD)
        return cxx_bind(im, cxx_base_object(im, value, type), reference);
    if (value->is_lvalue && type_same(value->type, type) &&
        value->type->qualifiers.ownership == type->qualifiers.ownership)
        return cxx_bind(im, value, reference);
    if (!type_is_integer(type) && !type_is_floating(type))
        return cxx_unsupported(im, reference, value->loc,
                               "a temporary for a reference in a C++ list");
    Expr *temporary = cxx_materialize(im, convert_implicitly(im, value, cursor, type));
    temporary->type = type;
    return cxx_bind(im, temporary, reference);
}

static bool names_object(const Expr *expr, void *unused) {
    return expr->kind == EXPR_THIS || expr->kind == EXPR_BLOCK ||
           walk_expr_children(expr, &(Walker){names_object, NULL, unused});
}

Expr *cxx_default_member(Importer *im, const FieldDecl *field) {
    CXCursor written = cxx_default_initializer(im, field);
    if (clang_Cursor_isNull(written))
        return NULL;
    Expr *value = cxx_import_for(im, written, field->type, USE_FULL);
    if (names_object(value, NULL))
        return cxx_unsupported(im, field->type, value->loc,
                               "a C++ list that leaves out a member whose default needs `this`");
    im->body->needs_cleanups |= value->kind == EXPR_CLEANUPS;
    return value->kind == EXPR_CLEANUPS ? value->cleanups.operand : value;
}

Expr *cxx_list_of_array(Importer *im, Expr *array, const Type *type) {
    if (type->kind != TYPE_RECORD || !type->record->name ||
        !string_equal(type->record->name, "initializer_list"))
        return NULL;
    complete_type(im, type);
    Expr *list = expr_new(im->arena, EXPR_LIST_OF_ARRAY, type, array->loc);
    list->operand = cxx_materialize(im, array);
    return list;
}
