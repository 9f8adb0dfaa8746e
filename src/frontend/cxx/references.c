/* References, temporaries, bases and casts. libclang drops `&` and `&&` from the type of every
 * expression, so value categories are recovered from declarations, and from whether an operand is
 * loaded. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/reparse.h"

#include <string.h>

Expr *cxx_unsupported(Importer *im, const Type *type, SourceLoc loc, const char *what) {
    Expr *expr = expr_new(im->arena, EXPR_UNSUPPORTED, type, loc);
    expr->unsupported = what;
    return expr;
}

static Expr *unary(Importer *im, UnaryOp op, const Type *type, Expr *operand) {
    Expr *expr = expr_new(im->arena, EXPR_UNARY, type, operand->loc);
    expr->unary.op = op;
    expr->unary.operand = operand;
    expr->is_lvalue = op == UNARY_DEREF && type->kind != TYPE_FUNCTION;
    return expr;
}

/* A reference with a name is an lvalue, whichever kind it is. */
Expr *cxx_referent(Importer *im, Expr *reference) {
    if (!reference->type->reference)
        return reference;
    Expr *object = unary(im, UNARY_DEREF, reference->type->pointee, load_if_lvalue(im, reference));
    object->is_xvalue = !reference->is_lvalue && reference->type->reference == REFERENCE_RVALUE;
    return object;
}

Expr *cxx_materialize(Importer *im, Expr *value) {
    if (value->is_lvalue || value->type->kind == TYPE_FUNCTION || value->kind == EXPR_UNSUPPORTED)
        return value;
    if (value->kind == EXPR_MEMBER && type_is_nontrivial(value->type))
        return cxx_unsupported(im, value->type, value->loc,
                               "a reference to an owning member of a value, in C++98");
    if (value->kind == EXPR_MEMBER) /* of a value, in C++98 */
        return member_of(im, cxx_materialize(im, value->member.base), value->member.field,
                         value->loc);
    Expr *temporary = expr_new(im->arena, EXPR_TEMPORARY, value->type, value->loc);
    temporary->is_lvalue = temporary->is_xvalue = true;
    temporary->operand = value;
    im->body->needs_cleanups = true;
    return temporary;
}

Expr *cxx_bind(Importer *im, Expr *object, const Type *reference) {
    capture_if_constant(im, object);
    return unary(im, UNARY_ADDRESS, reference->unqualified, cxx_materialize(im, object));
}

Expr *cxx_import_for(Importer *im, CXCursor cursor, const Type *type, unsigned use) {
    if (!type->reference)
        return import_expr(im, cursor, use);
    if (cursor.kind == CXCursor_InitListExpr) { /* a list that makes a temporary has a wrapper */
        CursorVec items = cursor_operands(im->scratch, cursor);
        Expr *object = items.count == 1 ? import_expr(im, items.items[0], USE_BOUND) : NULL;
        return object && object->is_lvalue && object->kind != EXPR_TEMPORARY
                   ? cxx_bind_item(im, object, items.items[0], type)
                   : cxx_unsupported(im, type, import_loc(im, cursor),
                                     "a C++ reference bound to a list");
    }
    Expr *value = import_expr(im, cursor, (use & USE_FULL) | USE_BOUND);
    bool has_cleanups = value->kind == EXPR_CLEANUPS;
    Expr **object = has_cleanups ? &value->cleanups.operand : &value;
    /* In `const id (&)[2]`, libclang drops the ownership with the parentheses. */
    if ((*object)->kind == EXPR_TEMPORARY && type->pointee->kind == TYPE_ARRAY &&
        type->pointee->qualifiers.ownership)
        (*object)->type = (*object)->operand->type = type->pointee;
    *object = cxx_bind(im, *object, type);
    value->type = type->unqualified;
    value->is_lvalue = false;
    return value;
}

Expr *cxx_join_full_expression(Importer *im, Expr *value) {
    if (value->kind != EXPR_CLEANUPS)
        return value;
    im->body->needs_cleanups = true;
    for (size_t i = 0; i < value->cleanups.objects.count; i++)
        vec_push(im->arena, &im->body->cleanup_objects, value->cleanups.objects.items[i]);
    return value->cleanups.operand;
}

static void extend_within(Expr *init, VarDecl *variable);

static void extend_object(Expr *object, VarDecl *variable) {
    while (object->kind != EXPR_TEMPORARY) {
        if (object->kind == EXPR_MEMBER && !object->member.is_arrow)
            object = object->member.base;
        else if (object->kind == EXPR_CONDITIONAL) {
            extend_object(object->conditional.then, variable);
            object = object->conditional.otherwise;
        } else if (expr_is_cast(object, CAST_NO_OP))
            object = object->cast.operand;
        else if (object->kind == EXPR_BINARY)
            object = object->binary.right;
        else if (object->kind == EXPR_MEMBER_AT)
            object = object->binary.left;
        else if (object->kind == EXPR_SUBSCRIPT &&
                 expr_is_cast(object->subscript.base, CAST_ARRAY_DECAY))
            object = object->subscript.base->cast.operand;
        else
            return;
    }
    object->extended_by = variable;
    object->extension_index = variable->extended_count++;
    extend_within(object->operand, variable);
}

static void extend_within(Expr *init, VarDecl *variable) {
    if (init->is_elided_copy)
        return;
    if (init->kind == EXPR_CLEANUPS)
        extend_within(init->cleanups.operand, variable);
    else if (init->kind == EXPR_UNARY && init->type->reference)
        extend_object(init->unary.operand, variable);
    else if (init->kind == EXPR_LIST_OF_ARRAY)
        extend_object(init->operand, variable);
    else if (expr_is_cast(init, CAST_NO_OP) && type_is_aggregate(init->type))
        extend_within(init->cast.operand, variable);
    for (size_t i = 0; init->kind == EXPR_INIT_LIST && i < init->init_list.items.count; i++)
        extend_within(init->init_list.items.items[i], variable);
}

void cxx_extend_temporary(VarDecl *variable) {
    extend_within(variable->init, variable);
}

Expr *cxx_base_object(Importer *im, Expr *object, const Type *base) {
    if (object->type->kind == TYPE_POINTER)
        object = unary(im, UNARY_DEREF, object->type->pointee, object);
    object = cxx_materialize(im, object);
    if (type_same(object->type, base) || object->kind == EXPR_UNSUPPORTED)
        return object;
    FieldDecl *field = cxx_find_base(im, object->type, base);
    if (!field)
        return cxx_unsupported(im, base, object->loc, "this conversion between C++ classes");
    return member_of(im, object, field, object->loc);
}

static bool derives_from(Importer *im, const Type *derived, const Type *base) {
    complete_type(im, derived);
    for (size_t i = 0; derived->kind == TYPE_RECORD && i < derived->record->fields.count; i++) {
        const FieldDecl *field = derived->record->fields.items[i];
        if (field->is_base && (type_same(field->type, base) || derives_from(im, field->type, base)))
            return true;
    }
    return false;
}

Expr *cxx_convert_pointer(Importer *im, Expr *pointer, const Type *type, bool may_be_null) {
    if (!is_cxx(im) || pointer->type->kind != TYPE_POINTER || type->kind != TYPE_POINTER)
        return NULL;
    const Type *from = pointer->type->pointee, *to = type->pointee;
    bool is_upwards = derives_from(im, from, to);
    if (!is_upwards && !derives_from(im, to, from))
        return NULL;
    const FieldDecl *base = is_upwards ? cxx_find_base(im, from, to) : cxx_find_base(im, to, from);
    may_be_null &= pointer->kind != EXPR_THIS;
    if (!base)
        return cxx_unsupported(im, type, pointer->loc,
                               "this conversion between pointers to C++ classes");
    if (is_upwards && !(may_be_null && base->offset))
        return unary(im, UNARY_ADDRESS, type, cxx_base_object(im, pointer, to));
    Expr *cast = expr_cast(im->arena, is_upwards ? CAST_TO_BASE : CAST_TO_DERIVED, type, pointer);
    cast->cast.offset = base->offset / 8;
    cast->cast.may_be_null = may_be_null;
    return cast;
}

/* The same memory as another class, or as any other type. */
static Expr *view_as(Importer *im, Expr *object, const Type *type, bool reinterprets) {
    Expr *address = unary(im, UNARY_ADDRESS, type_pointer_to(im->types, object->type), object);
    const Type *pointer = type_pointer_to(im->types, type);
    Expr *moved = reinterprets ? NULL : cxx_convert_pointer(im, address, pointer, false);
    if (!moved)
        moved = expr_cast(im->arena, CAST_LVALUE_BITCAST, pointer, address);
    return moved->kind == EXPR_UNSUPPORTED
               ? cxx_unsupported(im, type, object->loc, moved->unsupported)
               : unary(im, UNARY_DEREF, type, moved);
}

/* The index of the token that closes the type's name, or the number of tokens. */
static size_t end_of_type_name(const TokenVec *tokens, bool is_named_cast) {
    int depth = 0;
    size_t i = 0;
    for (; i < tokens->count; i++) {
        depth += token_nesting(tokens->items[i]);
        if (!depth &&
            (!is_named_cast || (token_is(tokens, i, ">") && token_is(tokens, i + 1, "("))))
            break;
    }
    return i;
}

/* That of the typedef, or of the variable in a decltype, whose name is that token. */
static Reference named_reference(Importer *im, CXCursor cast, SpelledToken name) {
    CursorVec children = cursor_children(im->scratch, cast);
    for (size_t i = 0; i + 1 < children.count; i++) {
        CXCursor child = children.items[i];
        if (cursor_offset(child) == name.offset &&
            (child.kind == CXCursor_TypeRef || child.kind == CXCursor_DeclRefExpr))
            return import_type(im, clang_getCursorType(clang_getCursorReferenced(child)))
                ->reference;
    }
    return REFERENCE_NONE;
}

/* The kind of reference that the type's name ends in; REFERENCE_NONE if none is written there. */
static Reference written_reference(Importer *im, CXCursor cast) {
    TokenVec tokens = tokens_of(im->scratch, cast);
    size_t end = end_of_type_name(&tokens, cast.kind != CXCursor_CStyleCastExpr);
    if (end < 2 || end + 1 >= tokens.count)
        return REFERENCE_NONE;
    if (token_is(&tokens, end - 1, "&"))
        return REFERENCE_LVALUE;
    bool is_rvalue = token_is(&tokens, end - 1, "&&");
    size_t last = end - 1 - is_rvalue;
    bool is_of_variable = token_is(&tokens, last, ")") && token_is(&tokens, last - 3, "decltype");
    if (token_is(&tokens, last, ")") && !is_of_variable)
        return REFERENCE_NONE;
    Reference named = named_reference(im, cast, tokens.items[last - is_of_variable]);
    return named ? named : is_rvalue ? REFERENCE_RVALUE : REFERENCE_NONE;
}

/* In an instance `T &&` may have collapsed. What clang prints of the
 * function tells, if all its casts to references are of one kind. */
static Reference printed_reference(Importer *im, CXCursor cast) {
    const Body *body = im->body;
    while (body->owner.block)
        body = body->outer;
    const char *text =
        string_take(im->scratch, clang_getCursorPrettyPrinted(body->definition, NULL));
    bool has_kind[2] = {0};
    bool is_named = cast.kind != CXCursor_CStyleCastExpr;
    for (const char *each = is_named ? text : strchr(text, '{');
         each && (each = strstr(each + 1, is_named ? "_cast<" : "&)"));) {
        const char *end = is_named ? strstr(each, ">(") : each + 1;
        if (end && end[-1] == '&')
            has_kind[end[-2] == '&'] = true;
    }
    return has_kind[0] == has_kind[1] ? REFERENCE_NONE
           : has_kind[1]              ? REFERENCE_RVALUE
                                      : REFERENCE_LVALUE;
}

/* The kind of reference matters only to a __strong or __weak object, which ARC moves out of. */
static Expr *cast_to_reference(Importer *im, CXCursor cursor, Expr *operand, const Type *type) {
    const FunctionDecl *function = code_owner_outside_blocks(im->body->owner).function;
    bool is_implicit = function && function->is_defaulted &&
                       cursor.kind == CXCursor_CXXStaticCastExpr &&
                       !string_equal(token_at(im->scratch, cursor), "static_cast");
    Reference kind = is_implicit ? REFERENCE_RVALUE : written_reference(im, cursor);
    complete_type(im, type);
    if (kind == REFERENCE_RVALUE && !is_implicit && function && function->is_instance &&
        type_is_nontrivial(type))
        kind = printed_reference(im, cursor);
    if (!type_same(operand->type, type) ||
        operand->type->qualifiers.ownership != type->qualifiers.ownership)
        operand = view_as(im, operand, type, cursor.kind == CXCursor_CXXReinterpretCastExpr);
    Expr *cast = expr_cast(im->arena, CAST_NO_OP, type, operand);
    cast->is_lvalue = cast->cast.is_explicit = true;
    cast->is_xvalue = kind == REFERENCE_RVALUE;
    cast->may_be_xvalue = !kind;
    return cast;
}

Expr *cxx_cast(Importer *im, CXCursor cursor, Expr *operand) {
    const Type *type = import_type(im, clang_getCursorType(cursor));
    if (!is_cxx(im) || type_is_void(type))
        return NULL;
    if (operand->kind == EXPR_UNSUPPORTED)
        return node_unsupported(im, cursor, operand->unsupported);
    if (cursor.kind == CXCursor_CXXReinterpretCastExpr && !operand->is_lvalue)
        return NULL;
    if (operand->type->kind == TYPE_RECORD && written_reference(im, cursor))
        operand = cxx_materialize(im, operand);
    if (operand->is_lvalue && cursor.kind != CXCursor_CXXReinterpretCastExpr &&
        derives_from(im, operand->type, type))
        operand = cxx_base_object(im, operand, type);
    if (operand->is_lvalue)
        return cast_to_reference(im, cursor, operand, type);
    operand->is_written_cast = true;
    if (operand->kind == EXPR_INIT_LIST && !operand->init_list.is_literal)
        operand->init_list.is_wrapped = type_is_cxx_class(type) && type_is_nontrivial(type);
    if (type->kind == TYPE_RECORD || operand->type->kind == TYPE_RECORD)
        return type_same(operand->type, type) && !written_reference(im, cursor)
                   ? operand
                   : node_unsupported(im, cursor, "this cast of a C++ object");
    return cxx_convert_pointer(im, operand, type, true);
}

/* --- Dynamic types --- */

Expr *cxx_import_dynamic_cast(Importer *im, CXCursor cursor) {
    const Type *type = import_type(im, clang_getCursorType(cursor));
    CursorVec operands = cursor_operands(im->scratch, cursor);
    bool is_pointer = type->kind == TYPE_POINTER;
    Expr *operand = import_expr(im, vec_last(&operands), is_pointer ? USE_OPERAND : USE_BOUND);
    if (!is_pointer) {
        operand =
            cxx_bind(im, operand, type_reference_to(im->types, operand->type, REFERENCE_LVALUE));
        type = type_reference_to(im->types, type, REFERENCE_LVALUE);
    }
    const Type *from = operand->type->pointee, *to = type->pointee;
    if (!from || from->kind != TYPE_RECORD || (to->kind != TYPE_RECORD && !type_is_void(to)))
        return node_unsupported(im, cursor, "this dynamic_cast");
    if (type_same(from, to))
        return cxx_referent(im, operand);
    if (derives_from(im, from, to))
        return is_pointer ? cxx_convert_pointer(im, operand, type, true)
                          : cxx_base_object(im, operand, to);
    complete_type(im, to);
    Expr *cast = expr_new(im->arena, EXPR_DYNAMIC_CAST, type, import_loc(im, cursor));
    cast->operand = operand;
    return cxx_referent(im, cast);
}

/* Of an operand that is a type only a name shows, so that must be all of it. */
static CXType named_type(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_of(im->scratch, cursor);
    CursorVec children = cursor_children(im->scratch, cursor);
    CXCursor name = children.count ? vec_last(&children) : clang_getNullCursor();
    if (name.kind != CXCursor_TypeRef || tokens.count < 4 ||
        tokens.items[tokens.count - 2].offset != cursor_offset(name) ||
        children.items[0].kind == CXCursor_TemplateRef)
        return (CXType){.kind = CXType_Invalid};
    return clang_getNonReferenceType(clang_getCursorType(name));
}

/* A closure of another parse is a class of its own to us. Only a template's argument names one. */
static CXType own_closure(Importer *im, CXType foreign) {
    const char *spelling = string_take(im->scratch, clang_getTypeSpelling(foreign));
    CXType found = foreign;
    size_t count = 0;
    for (CXCursor scope = im->body->definition; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope)) {
        bool is_class = cursor_is_record(scope);
        CXType type = cursor_canonical_type(scope);
        int arguments = is_class ? clang_Type_getNumTemplateArguments(type)
                                 : clang_Cursor_getNumTemplateArguments(scope);
        for (int i = 0; i < arguments; i++) {
            CXType each =
                clang_getCanonicalType(is_class ? clang_Type_getTemplateArgumentAsType(type, i)
                                                : clang_Cursor_getTemplateArgumentType(scope, i));
            if (!clang_equalTypes(each, found) &&
                string_equal(spelling, string_take(im->scratch, clang_getTypeSpelling(each)))) {
                found = each;
                count++;
            }
        }
    }
    return count == 1 ? found : foreign;
}

static CXType reparsed_pointee(Importer *im, CXCursor pointer) {
    CXType type = clang_getPointeeType(cursor_canonical_type(pointer));
    bool is_closure = cxx_is_closure(clang_getTypeDeclaration(type));
    return is_closure ? own_closure(im, clang_getUnqualifiedType(type)) : type;
}

Expr *cxx_import_typeid(Importer *im, CXCursor cursor) {
    const Type *result = import_type(im, clang_getCursorType(cursor));
    Expr *address = expr_new(im->arena, EXPR_TYPE_INFO, type_pointer_to(im->types, result),
                             import_loc(im, cursor));
    CursorVec children = cursor_children(im->scratch, cursor);
    bool has_operand = children.count == 1 && clang_isExpression(children.items[0].kind);
    CXType written = has_operand ? clang_getCursorType(children.items[0]) : named_type(im, cursor);
    CXCursor pointer =
        written.kind == CXType_Invalid ? reparse_operand(im, cursor) : clang_getNullCursor();
    if (!clang_Cursor_isNull(pointer))
        written = reparsed_pointee(im, pointer);
    if (written.kind == CXType_Invalid)
        return node_unsupported(im, cursor, "a typeid of this type");
    const Type *type = address->type_info.type = import_type(im, written);
    complete_type(im, type);
    Expr *object = has_operand && type->kind == TYPE_RECORD && type->record->cxx->is_dynamic
                       ? import_expr(im, children.items[0], USE_OPERAND)
                       : NULL;
    if (object && object->is_lvalue && object->kind != EXPR_VARIABLE)
        address->type_info.object = object;
    if (type_is_pointer(type) && type->pointee->kind == TYPE_FUNCTION)
        address->type_info.code_name =
            cxx_mangle_type(im, clang_getUnqualifiedType(clang_getCanonicalType(written)));
    return unary(im, UNARY_DEREF, result, address);
}

/* --- Pointers to members --- */

Expr *cxx_import_member_pointer(Importer *im, CXCursor cursor, CXCursor member) {
    Expr *expr = node_new(im, EXPR_MEMBER_POINTER, cursor);
    const char *unsupported = cxx_declaration_name(im, member);
    if (member.kind == CXCursor_FieldDecl)
        expr->member_pointer.field = import_field(im, member);
    else if (cursor_is_function(member) && !unsupported)
        expr->member_pointer.function = import_function(im, member);
    else
        return node_unsupported(im, cursor, "this pointer to a member");
    im->unevaluated_count++;
    return expr;
}

Expr *cxx_import_member_at(Importer *im, CXCursor cursor) {
    CursorVec operands = cursor_operands(im->scratch, cursor);
    bool is_arrow = clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_PtrMemI;
    Expr *object = import_expr(im, operands.items[0], is_arrow ? USE_OPERAND : USE_OBJECT);
    Expr *pointer = import_expr(im, operands.items[1], USE_OPERAND);
    if (pointer->type->kind != TYPE_MEMBER_POINTER)
        return node_unsupported(im, cursor, "this pointer to a member");
    object = cxx_base_object(im, object, pointer->type->record->type);
    bool is_field = !type_is_method_pointer(pointer->type);
    Expr *expr =
        expr_new(im->arena, EXPR_MEMBER_AT,
                 is_field ? import_type(im, clang_getCursorType(cursor)) : pointer->type->pointee,
                 import_loc(im, cursor));
    expr->is_lvalue = is_field;
    expr->is_xvalue = object->is_xvalue;
    expr->binary.left = object;
    expr->binary.right = pointer;
    return expr;
}
