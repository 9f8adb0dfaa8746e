/* References, temporaries, bases and casts. libclang drops `&` and `&&` from the type of every
 * expression, so value categories are recovered from declarations, and from whether an operand is
 * loaded. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/types.h"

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
    Expr *temporary = expr_new(im->arena, EXPR_TEMPORARY, value->type, value->loc);
    temporary->is_lvalue = temporary->is_xvalue = true;
    temporary->operand = value;
    im->body->needs_cleanups = true;
    return temporary;
}

Expr *cxx_bind(Importer *im, Expr *object, const Type *reference) {
    return unary(im, UNARY_ADDRESS, reference->unqualified, cxx_materialize(im, object));
}

Expr *cxx_import_for(Importer *im, CXCursor cursor, const Type *type, unsigned use) {
    if (!type->reference)
        return import_expr(im, cursor, use);
    if (cursor.kind == CXCursor_InitListExpr)
        return cxx_unsupported(im, type, import_loc(im, cursor), "a C++ reference bound to a list");
    Expr *value = import_expr(im, cursor, (use & USE_FULL) | USE_BOUND);
    bool has_cleanups = value->kind == EXPR_CLEANUPS;
    Expr **object = has_cleanups ? &value->cleanups.operand : &value;
    *object = cxx_bind(im, *object, type);
    value->type = type->unqualified;
    value->is_lvalue = false;
    return value;
}

void cxx_extend_temporary(VarDecl *reference) {
    Expr *expr = reference->init;
    if (!reference->type->reference)
        return;
    if (expr->kind == EXPR_CLEANUPS)
        expr = expr->cleanups.operand;
    if (expr->kind != EXPR_UNARY)
        return;
    for (expr = expr->unary.operand; expr->kind != EXPR_TEMPORARY;) {
        if (expr->kind == EXPR_MEMBER && !expr->member.is_arrow)
            expr = expr->member.base;
        else if (expr_is_cast(expr, CAST_NO_OP))
            expr = expr->cast.operand;
        else if (expr->kind == EXPR_BINARY)
            expr = expr->binary.right;
        else if (expr->kind == EXPR_SUBSCRIPT &&
                 expr_is_cast(expr->subscript.base, CAST_ARRAY_DECAY))
            expr = expr->subscript.base->cast.operand;
        else
            return;
    }
    expr->extended_by = reference;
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
    Expr *part = member_of(im, object, field, object->loc);
    part->is_xvalue = object->is_xvalue;
    return part;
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
    may_be_null &= expr_skip_casts(pointer)->kind != EXPR_THIS;
    if (!base || (base->offset && (may_be_null || !is_upwards)))
        return cxx_unsupported(im, type, pointer->loc,
                               "a conversion between pointers to C++ classes that moves them");
    if (is_upwards)
        return unary(im, UNARY_ADDRESS, type, cxx_base_object(im, pointer, to));
    return cxx_unsupported(im, type, pointer->loc, "a cast to a pointer to a derived C++ class");
}

/* The `&` or `&&` that ends the type's name; REFERENCE_NONE if it is not written there. */
static Reference written_reference(Importer *im, CXCursor cast) {
    TokenVec tokens = tokens_of(im->scratch, cast);
    for (size_t i = 0; i + 2 < tokens.count; i++) {
        bool ends_type = cast.kind == CXCursor_CStyleCastExpr
                             ? token_is(&tokens, i + 1, ")")
                             : token_is(&tokens, i + 1, ">") && token_is(&tokens, i + 2, "(");
        if (ends_type)
            return token_is(&tokens, i, "&&")  ? REFERENCE_RVALUE
                   : token_is(&tokens, i, "&") ? REFERENCE_LVALUE
                                               : REFERENCE_NONE;
    }
    return REFERENCE_NONE;
}

/* The kind of reference matters only to a __strong or __weak object, which ARC moves out of. In an
 * instantiation `T &&` may have collapsed. */
static Expr *cast_to_reference(Importer *im, CXCursor cursor, Expr *operand, const Type *type) {
    const FunctionDecl *function = code_owner_outside_blocks(im->body->owner).function;
    bool is_implicit = function && function->is_defaulted;
    Reference kind = is_implicit ? REFERENCE_RVALUE : written_reference(im, cursor);
    if (type->kind != TYPE_RECORD && type_is_nontrivial(type) && !is_implicit &&
        (!kind || (kind == REFERENCE_RVALUE && function && function->is_instance)))
        return node_unsupported(im, cursor, "a cast to a C++ reference whose kind does not show");
    if (!type_same(operand->type, type) ||
        operand->type->qualifiers.ownership != type->qualifiers.ownership)
        return node_unsupported(im, cursor, "a cast to a C++ reference of another type");
    Expr *cast = expr_cast(im->arena, CAST_NO_OP, type, operand);
    cast->is_lvalue = cast->cast.is_explicit = true;
    cast->is_xvalue = kind == REFERENCE_RVALUE;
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
    if (operand->is_lvalue && cursor.kind != CXCursor_CXXReinterpretCastExpr &&
        derives_from(im, operand->type, type))
        operand = cxx_base_object(im, operand, type);
    if (operand->is_lvalue)
        return cast_to_reference(im, cursor, operand, type);
    operand->is_written_cast = true;
    if (type->kind == TYPE_RECORD || operand->type->kind == TYPE_RECORD)
        return type_same(operand->type, type) && !written_reference(im, cursor)
                   ? operand
                   : node_unsupported(im, cursor, "this cast of a C++ object");
    return cxx_convert_pointer(im, operand, type, true);
}
