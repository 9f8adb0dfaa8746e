/* What C++ adds to lists in braces. The written form shows no constructor, no default member
 * initialiser and no binding of a reference. The indexer does reach the constructions, and each is
 * known by its type and by the written item that its first argument begins with. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/indexer.h"

static const char unknown_constructor[] = "a C++ list whose constructor is not plain to see";

bool cxx_is_constructed(const Type *type) {
    return type_is_cxx_class(type) && !type->record->cxx->is_aggregate;
}

Expr *cxx_constructed_zero(Importer *im, const Type *type, SourceLoc loc) {
    Expr *zero = expr_new(im->arena, EXPR_ZERO, type, loc);
    zero->is_folded = true;
    return zero;
}

Expr *cxx_value_initialization(Importer *im, const Type *type, SourceLoc loc) {
    if (cxx_is_trivial(im, type, SPECIAL_DEFAULT))
        return expr_new(im->arena, EXPR_ZERO, type, loc);
    CXCursor constructor = cxx_find_special(im, type->record, SPECIAL_DEFAULT);
    if (clang_Cursor_isNull(constructor))
        return cxx_unsupported(im, type, loc, unknown_constructor);
    Expr *value = cxx_construct(im, type, constructor, NULL, loc);
    if (value->kind != EXPR_CONSTRUCT)
        return value;
    value->construct.zeroes = !cxx_is_user_provided(constructor);
    return value->construct.constructor ? value : expr_new(im->arena, EXPR_ZERO, value->type, loc);
}

/* The argument of a construction around the list may begin with the same item. */
static bool encloses_list(const Importer *im, CXCursor construction) {
    for (size_t i = 0; i < im->body->constructions.count; i++)
        if (cursor_same_node(im->body->constructions.items[i], construction))
            return true;
    return false;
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
        if (type_same(import_value_type(im, found.items[i]), type) &&
            !encloses_list(im, found.items[i]))
            return import_expr(im, found.items[i], USE_OPERAND);
    return value && type_same(value->type, type) &&
                   (value->is_xvalue || value->type->qualifiers.is_const ||
                    !cxx_has_hidden_constructor(im, type->record))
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

/* Unlike a list in braces, it shows each member's value with its conversions. */
Expr *cxx_import_parenthesized_list(Importer *im, CXCursor cursor) {
    Expr *list = node_new(im, EXPR_INIT_LIST, cursor);
    list->type = import_type(im, clang_getCursorType(cursor));
    complete_type(im, list->type);
    CursorVec items = cursor_operands(im->scratch, cursor);
    const FieldVec *fields = list->type->kind == TYPE_RECORD ? &list->type->record->fields : NULL;
    if (type_is_union(list->type) || items.count != (fields ? fields->count : list->type->count))
        return node_unsupported(im, cursor, "a C++ list in parentheses that leaves members out");
    list->init_list.is_literal = list->is_written_cast = true;
    for (size_t i = 0; i < items.count; i++) {
        Expr *item = cxx_import_for(
            im, items.items[i], fields ? fields->items[i]->type : list->type->element, USE_OPERAND);
        if (item->kind == EXPR_CONSTRUCT && !item->construct.args.count)
            item = cxx_value_initialization(im, item->type, item->loc);
        vec_push(im->arena, &list->init_list.items, item);
    }
    return list;
}

/* Its temporaries end with it. Clang looks for no zeros in it, as in any full expression. */
Expr *cxx_import_default(Importer *im, CXCursor written, const FieldDecl *field) {
    Expr *value = cxx_import_for(im, written, field->type, USE_FULL);
    if (value->kind == EXPR_CLEANUPS || value->kind == EXPR_UNSUPPORTED)
        return value;
    Expr *whole = expr_new(im->arena, EXPR_CLEANUPS, value->type, value->loc);
    whole->cleanups.operand = value;
    return whole;
}

/* There `this` is the object that the list fills. */
Expr *cxx_default_member(Importer *im, Expr *list, const FieldDecl *field) {
    CXCursor written = cxx_default_initializer(im, field);
    if (clang_Cursor_isNull(written))
        return NULL;
    Expr *outer = im->body->filled_list;
    size_t block_count = im->blocks.count;
    im->body->filled_list = list;
    Expr *value = cxx_import_default(im, written, field);
    im->body->filled_list = outer;
    if (im->blocks.count != block_count)
        return cxx_unsupported(im, field->type, value->loc,
                               "a C++ list that leaves out a member whose default has a block");
    return field->type->reference ? cxx_join_full_expression(im, value) : value;
}

Expr *cxx_filled_object(Importer *im, Expr *list) {
    if (!list->init_list.object) {
        list->init_list.object =
            expr_new(im->arena, EXPR_OPAQUE, list->type->unqualified, list->loc);
        list->init_list.object->is_lvalue = true;
    }
    Expr *address = expr_new(im->arena, EXPR_UNARY,
                             type_pointer_to(im->types, list->type->unqualified), list->loc);
    address->unary.op = UNARY_ADDRESS;
    address->unary.operand = list->init_list.object;
    return address;
}

const Type *cxx_listed_type(Importer *im, const Type *type) {
    if (!is_cxx(im) || type->kind != TYPE_RECORD ||
        !string_ends_with(type->record->cxx->qualified_name, "::initializer_list"))
        return NULL;
    complete_type(im, type);
    return type->record->fields.count ? type->record->fields.items[0]->type->pointee : NULL;
}

Expr *cxx_list_of_array(Importer *im, Expr *array, const Type *type) {
    if (!cxx_listed_type(im, type))
        return NULL;
    Expr *list = expr_new(im->arena, EXPR_LIST_OF_ARRAY, type, array->loc);
    list->operand = cxx_materialize(im, array);
    return list;
}
