/* The kind of a conversion, written or implicit, which libclang does not give. It follows from the
 * two types, and from whether the operand is a null pointer constant. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "tree/walk.h"

static bool is_void_pointer(const Type *type) {
    if (type->kind != TYPE_POINTER || !type_is_void(type->pointee))
        return false;
    Qualifiers qualifiers = type->pointee->qualifiers;
    return !qualifiers.is_const && !qualifiers.is_volatile;
}

static bool has_only_constants(const Expr *expr, void *context);

static bool is_not_constant(const Expr *expr, void *context) {
    return !has_only_constants(expr, context);
}

/* The form of an integer constant expression. */
static bool has_only_constants(const Expr *expr, void *context) {
    switch (expr->kind) {
    case EXPR_INTEGER: return true;
    case EXPR_OPAQUE: return has_only_constants(expr->opaque.source, context);
    case EXPR_CAST:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_CONDITIONAL:
        if (expr_is_cast(expr, CAST_FLOAT_TO_INTEGER))
            return expr->cast.operand->kind == EXPR_FLOAT;
        return type_is_integer(expr->type) &&
               !(expr->kind == EXPR_BINARY && expr->binary.op == BINARY_COMMA) &&
               !walk_expr_children(expr, &(Walker){.expr = is_not_constant});
    default: return false;
    }
}

static bool is_null_constant(const Expr *expr, CXCursor cursor) {
    if (expr->kind == EXPR_OPAQUE)
        expr = expr->opaque.source;
    if (expr->kind == EXPR_CAST && !expr->cast.is_explicit && type_is_pointer(expr->type))
        return expr->cast.kind == CAST_NULL_TO_POINTER;
    if (is_void_pointer(expr->type))
        return expr_is_cast(expr, CAST_NULL_TO_POINTER) &&
               type_is_integer(expr->cast.operand->type);
    if (expr->kind == EXPR_INTEGER)
        return expr->integer == 0;
    uint64_t value;
    return has_only_constants(expr, NULL) && cursor_integer_value(cursor, &value) && value == 0;
}

/* The same but for const, volatile and restrict at any level. */
static bool is_similar(const Type *a, const Type *b) {
    while (a->kind == b->kind && (a->kind == TYPE_POINTER || a->kind == TYPE_ARRAY) &&
           a->count == b->count) {
        a = a->element;
        b = b->element;
        if (a->qualifiers.ownership != b->qualifiers.ownership)
            return false;
    }
    return type_same(a, b);
}

CastKind pointer_cast_kind(const Type *from, const Type *to) {
    if (to->kind == TYPE_OBJECT_POINTER && from->kind != TYPE_OBJECT_POINTER)
        return from->kind == TYPE_BLOCK_POINTER ? CAST_BLOCK_TO_OBJECT : CAST_POINTER_TO_OBJECT;
    if (to->kind == TYPE_BLOCK_POINTER && from->kind != TYPE_BLOCK_POINTER)
        return CAST_POINTER_TO_BLOCK;
    return to->kind == TYPE_POINTER && is_similar(from, to) ? CAST_NO_OP : CAST_BITCAST;
}

static CastKind arithmetic_cast_kind(const Type *from, const Type *to) {
    if (to->kind == TYPE_COMPLEX)
        return from->kind == TYPE_COMPLEX ? CAST_COMPLEX : CAST_REAL_TO_COMPLEX;
    if (from->kind == TYPE_COMPLEX)
        return type_is_bool(to) ? CAST_COMPLEX_TO_BOOL : CAST_COMPLEX_TO_REAL;
    if (type_is_floating(from))
        return type_is_bool(to)       ? CAST_FLOAT_TO_BOOL
               : type_is_floating(to) ? CAST_FLOAT
                                      : CAST_FLOAT_TO_INTEGER;
    return to->kind == TYPE_BOOL  ? CAST_INTEGER_TO_BOOL
           : type_is_floating(to) ? CAST_INTEGER_TO_FLOAT
                                  : CAST_INTEGER;
}

static CastKind vector_cast_kind(const Type *from, const Type *to, bool is_explicit) {
    if (from->kind == TYPE_VECTOR || to->kind != TYPE_VECTOR)
        return CAST_BITCAST;
    bool is_splat = to->is_ext_vector || (!is_explicit && type_same(from, to->element));
    return is_splat ? CAST_VECTOR_SPLAT : CAST_BITCAST;
}

static CastKind cast_kind(const Expr *operand, CXCursor cursor, const Type *to, bool is_explicit) {
    const Type *from = operand->type;
    if (type_is_void(to))
        return CAST_TO_VOID;
    if (from->is_nullptr && !type_same(from, to) && !type_is_integer(to))
        return CAST_NULL_TO_POINTER;
    if (to->kind == TYPE_MEMBER_POINTER)
        return from->kind == TYPE_MEMBER_POINTER ? CAST_NO_OP : CAST_NULL_TO_POINTER;
    if (from->kind == TYPE_MEMBER_POINTER)
        return CAST_POINTER_TO_BOOL;
    if (type_is_pointer(to) && !(is_explicit && type_is_pointer(from)) &&
        is_null_constant(operand, cursor))
        return CAST_NULL_TO_POINTER;
    if (type_same(from, to) && (is_explicit || !type_is_retainable(to) || to->kind == TYPE_POINTER))
        return CAST_NO_OP;
    if (to->kind == TYPE_ATOMIC || from->kind == TYPE_ATOMIC)
        return to->kind == TYPE_ATOMIC ? CAST_TO_ATOMIC : CAST_FROM_ATOMIC;
    if (to->kind == TYPE_RECORD)
        return CAST_TO_UNION;
    if (to->kind == TYPE_VECTOR || from->kind == TYPE_VECTOR)
        return vector_cast_kind(from, to, is_explicit);
    if (type_is_pointer(to))
        return type_is_pointer(from) ? pointer_cast_kind(from, to) : CAST_INTEGER_TO_POINTER;
    if (type_is_pointer(from))
        return type_is_bool(to) ? CAST_POINTER_TO_BOOL : CAST_POINTER_TO_INTEGER;
    return arithmetic_cast_kind(from, to);
}

Expr *refuse_conversion(Importer *im, const Expr *operand, const Type *type, const char *what) {
    return cxx_unsupported(im, type, operand->loc, what);
}

/* A cast to a vector turns true into -1. So do some implicit conversions, which look like those
 * that give 1; for them this returns false. */
static bool splat_bool(Expr *element, bool is_explicit) {
    for (; element->kind == EXPR_CAST && !element->cast.is_explicit;
         element = element->cast.operand) {
        if (element->cast.kind == CAST_INTEGER && element->cast.operand->type->kind == TYPE_BOOL) {
            element->cast.kind = CAST_BOOL_TO_SIGNED;
            return is_explicit;
        }
    }
    return true;
}

static void make_list_strong(Importer *im, Expr *list) {
    if (!type_is_array(list->type))
        return;
    list->type = type_with_ownership(im->types, list->type, OWNERSHIP_STRONG);
    if (list->kind != EXPR_INIT_LIST)
        return;
    for (size_t i = 0; i < list->init_list.items.count; i++)
        make_list_strong(im, list->init_list.items.items[i]);
}

/* Clang infers no ownership for a compound literal, yet lets a __strong pointer point into it. */
static void infer_strong_literal(Importer *im, const Expr *pointer) {
    bool is_address = pointer->kind == EXPR_UNARY && pointer->unary.op == UNARY_ADDRESS;
    Expr *literal = is_address                                ? pointer->unary.operand
                    : expr_is_cast(pointer, CAST_ARRAY_DECAY) ? pointer->cast.operand
                                                              : NULL;
    if (!literal || literal->kind != EXPR_COMPOUND_LITERAL ||
        literal->compound_literal.is_file_scope || literal->type->qualifiers.ownership ||
        !type_is_retainable(type_base_element(literal->type)))
        return;
    literal->type = type_with_ownership(im->types, literal->type, OWNERSHIP_STRONG);
    literal->compound_literal.is_made_strong = true;
    make_list_strong(im, literal->compound_literal.init);
    im->body->needs_cleanups = true;
}

Expr *convert_value(Importer *im, Expr *operand, CXCursor operand_cursor, const Type *type,
                    bool is_explicit) {
    const Type *odd = type->kind == TYPE_UNSUPPORTED ? type : operand->type;
    if (odd->kind == TYPE_UNSUPPORTED && operand->kind != EXPR_UNSUPPORTED)
        return refuse_conversion(im, operand, type,
                                 arena_printf(im->arena, "the type '%s'", odd->unsupported));
    if (im->options->edition->fixes.infers_strong_literals && type->kind == TYPE_POINTER &&
        type->pointee->qualifiers.ownership == OWNERSHIP_STRONG)
        infer_strong_literal(im, operand);
    if (cxx_may_adjust_pointer(im, operand->type, type))
        return refuse_conversion(im, operand, type, "a conversion between pointers to C++ classes");
    if (is_cxx(im) && !type_is_void(type) && !type_same(operand->type, type) &&
        (type->kind == TYPE_RECORD || operand->type->kind == TYPE_RECORD || type->reference))
        return refuse_conversion(im, operand, type, "this conversion to or from a C++ object");
    if (type->kind == TYPE_MEMBER_POINTER && operand->type->kind == TYPE_MEMBER_POINTER &&
        type->record != operand->type->record)
        return refuse_conversion(im, operand, type, "a pointer to a member that changes its class");
    if (im->options->arc && type->kind == TYPE_OBJECT_POINTER &&
        expr_is_cast(operand, CAST_CONVERTED) &&
        operand->cast.operand->kind == EXPR_BLOCK) /* see apply_user_conversion */
        operand = expr_cast(im->arena, CAST_ARC_EXTEND_BLOCK, operand->type, operand);
    CastKind kind = cast_kind(operand, operand_cursor, type, is_explicit);
    if (kind == CAST_INTEGER && type_is_bool(type) && is_cxx(im)) /* C truncates to such an enum */
        kind = CAST_INTEGER_TO_BOOL;
    if (kind == CAST_VECTOR_SPLAT && type->is_ext_vector && !splat_bool(operand, is_explicit))
        return refuse_conversion(im, operand, type, "a _Bool spread over a vector");
    Expr *cast = expr_cast(im->arena, kind, type, operand);
    cast->cast.is_explicit = is_explicit;
    return cast;
}

Expr *load_if_lvalue(Importer *im, Expr *expr) {
    if (!expr->is_lvalue)
        return expr;
    if (type_is_array(expr->type))
        return expr_cast(im->arena, CAST_ARRAY_DECAY, type_decayed(im->types, expr->type), expr);
    return expr_cast(im->arena, CAST_LOAD, type_without_qualifiers(im->types, expr->type), expr);
}
