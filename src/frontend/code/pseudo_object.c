/* Dot syntax and object subscripts. The cursors show only what was written. The operands come from
 * there and become opaque values; the sends come from the indexer, and name those operands. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"
#include "frontend/libclang/indexer.h"

/* Parentheses, and what acts like them, have the type of what they enclose. */
bool is_pseudo_object(Importer *im, CXCursor cursor) {
    CXType type = clang_getCursorType(cursor);
    return type.kind == CXType_Unexposed &&
           string_equal(string_take(im->scratch, clang_getTypeSpelling(type)),
                        "<pseudo-object type>");
}

CXType node_clang_type(const Importer *im, const Expr *node, CXCursor cursor) {
    if (node->kind == EXPR_OPAQUE)
        node = node->opaque.source;
    const CXType *hidden = map_get_pointer(&im->pseudo_object_types, node);
    return hidden ? *hidden : cursor_canonical_type(cursor);
}

static Expr *opaque_new(Importer *im, Expr *source) {
    Expr *opaque = expr_new(im->arena, EXPR_OPAQUE, source->type, source->loc);
    opaque->is_lvalue = source->is_lvalue;
    opaque->is_xvalue = source->is_xvalue;
    opaque->opaque.source = source;
    return opaque;
}

Expr *bind_opaque(Importer *im, CXCursor operand) {
    Expr *opaque = opaque_new(im, import_expr(im, operand, USE_OPERAND));
    vec_push(im->scratch, &im->body->bindings, (Binding){operand, opaque});
    return opaque;
}

typedef struct {
    Importer *im;
    CXCursor reference, receiver;
    size_t key_count; /* 1 for a subscript */
    Expr *expr;
    size_t outer_bindings;
    bool is_unique; /* only one send uses the operands */
} Access;

static void add_semantic(Access *access, Expr *item) {
    vec_push(access->im->arena, &access->expr->pseudo.semantics, item);
}

static Expr *add_operand(Access *access, CXCursor operand) {
    Expr *opaque = bind_opaque(access->im, operand);
    opaque->opaque.is_unique = access->is_unique;
    if (is_cxx(access->im) && opaque->opaque.source->kind == EXPR_TEMPORARY) { /* as yet a value */
        opaque->opaque.source = opaque->opaque.source->operand;
        opaque->is_lvalue = opaque->is_xvalue = false;
    }
    add_semantic(access, opaque);
    return opaque;
}

/* Looks through parentheses, __extension__ and __builtin_choose_expr. */
static CXCursor innermost_reference(Importer *im, CXCursor reference) {
    CursorVec operands = cursor_operands(im->scratch, reference);
    uint64_t condition;
    if (reference.kind == CXCursor_ParenExpr || reference.kind == CXCursor_UnaryOperator)
        return innermost_reference(im, operands.items[0]);
    if (operands.count == 3 && cursor_integer_value(operands.items[0], &condition))
        return innermost_reference(im, operands.items[condition ? 1 : 2]);
    return reference;
}

/* C++ changes a property that has no setter through the reference that its getter returns. */
bool is_set_by_message(Importer *im, CXCursor cursor) {
    if (!is_pseudo_object(im, cursor) || !is_cxx(im))
        return is_pseudo_object(im, cursor);
    CXCursor reference = innermost_reference(im, cursor);
    CursorVec operands = cursor_operands(im->scratch, reference);
    CXCursor receiver = operands.count ? operands.items[0] : clang_getNullCursor();
    size_t keys = operands.count ? operands.count - 1 : 0;
    CXCursor getter = indexer_send(im, reference, receiver, keys);
    if (clang_Cursor_isNull(getter) ||
        !clang_Cursor_isNull(indexer_send(im, reference, receiver, keys + 1)))
        return true;
    CXType result = clang_getCursorResultType(clang_getCursorReferenced(getter));
    return clang_getCanonicalType(result).kind != CXType_LValueReference;
}

static Access access_begin(Importer *im, CXCursor reference, bool is_unique) {
    reference = innermost_reference(im, reference);
    Access access = {.im = im,
                     .reference = reference,
                     .receiver = clang_getNullCursor(),
                     .outer_bindings = im->body->bindings.count,
                     .is_unique = is_unique};
    access.expr = expr_new(im->arena, EXPR_PSEUDO_OBJECT, NULL, import_loc(im, reference));
    CursorVec operands = cursor_operands(im->scratch, reference);
    for (size_t i = 0; i < operands.count; i++)
        add_operand(&access, operands.items[i]);
    if (operands.count) {
        access.receiver = operands.items[0];
        access.key_count = operands.count - 1;
    } else if (!clang_Cursor_isDynamicCall(reference) && enclosing_method(im)) {
        reference_variable(im, enclosing_method(im)->self, access.expr->loc); /* super */
    }
    return access;
}

static CXCursor find_send(const Access *access, bool is_setter) {
    return indexer_send(access->im, access->reference, access->receiver,
                        access->key_count + is_setter);
}

static Expr *access_fail(Access *access) {
    access->im->body->bindings.count = access->outer_bindings;
    return node_unsupported(access->im, access->reference, "a property or subscript in this place");
}

/* `type` is the result's, as clang has it. */
static Expr *access_end(Access *access, Expr *result, CXType type) {
    Importer *im = access->im;
    Expr *expr = access->expr;
    im->body->bindings.count = access->outer_bindings;
    for (size_t i = 0; i < expr->pseudo.semantics.count; i++)
        if (expr->pseudo.semantics.items[i] == result)
            expr->pseudo.result_index = (int)i;
    if (result->kind == EXPR_OPAQUE)
        result->opaque.is_unique = false;
    expr->type = result->type;
    expr->is_lvalue = result->is_lvalue;
    expr->is_xvalue = result->is_xvalue;
    map_put_pointer(im->scratch, &im->pseudo_object_types, expr,
                    arena_copy(im->scratch, &type, sizeof type));
    return expr;
}

static bool mark_implicit(const Expr *expr, void *context) {
    if (expr->kind == EXPR_MESSAGE)
        ((Expr *)expr)->message.is_implicit = true;
    return walk_expr_children(expr, &(Walker){.expr = mark_implicit, .context = context});
}

/* The indexer gives the send alone, without what ARC does with its result. */
static Expr *take_result(Importer *im, Expr *send) {
    const Message *message = &send->message;
    if (send->kind != EXPR_MESSAGE || !im->options->arc || !type_is_retainable(send->type) ||
        message->is_delegate_init)
        return send;
    if (attribute_has(&message->method->attributes, ATTR_NS_RETURNS_RETAINED))
        return expr_cast(im->arena, CAST_ARC_CONSUME, send->type, send);
    return type_is_class(send->type) ? send
                                     : expr_cast(im->arena, CAST_ARC_RECLAIM, send->type, send);
}

static Expr *import_send(Importer *im, CXCursor send) {
    Expr *message = import_node(im, send);
    mark_implicit(message, NULL);
    return take_result(im, message);
}

static MethodDecl *find_getter(Importer *im, CXCursor named, const Type *receiver) {
    if (cursor_is_method(named))
        return import_method(im, named);
    const char *selector = import_property(im, named)->getter_name;
    ObjectType object = receiver->object;
    MethodDecl *getter = find_declared_method(im, object.interface, selector, true);
    for (size_t i = 0; !getter && i < object.protocol_count; i++)
        getter = find_protocol_method(im, object.protocols[i], selector);
    return getter;
}

/* The indexer does not reach a property that is the whole bound of an array. */
static Expr *read_array_bound(Access *access) {
    Importer *im = access->im;
    const ExprVec *operands = &access->expr->pseudo.semantics;
    if (operands->count != 1 || operands->items[0]->type->kind != TYPE_OBJECT_POINTER)
        return access_fail(access);
    Expr *receiver = operands->items[0];
    MethodDecl *getter =
        find_getter(im, clang_getCursorReferenced(access->reference), receiver->type);
    if (!getter || !getter->is_instance || !type_is_integer(getter->result))
        return access_fail(access);
    Expr *send = expr_new(im->arena, EXPR_MESSAGE, getter->result, access->expr->loc);
    send->message = (Message){.receiver = receiver,
                              .selector = getter->selector,
                              .method = getter,
                              .family = getter->family,
                              .is_implicit = true};
    add_semantic(access, send);
    return access_end(access, send, cursor_canonical_type(access->reference));
}

Expr *import_pseudo_read(Importer *im, CXCursor reference) {
    Access access = access_begin(im, reference, true);
    CXCursor getter = find_send(&access, false);
    if (clang_Cursor_isNull(getter))
        return read_array_bound(&access);
    Expr *result = import_send(im, getter);
    add_semantic(&access, result);
    return access_end(&access, result, cursor_canonical_type(getter));
}

/* The value of an assignment is the setter's argument, after its conversion. */
static Expr *finish_with_setter(Access *access, CXCursor setter) {
    Importer *im = access->im;
    Expr *send = import_send(im, setter);
    if (expr_skip_casts(send)->kind != EXPR_MESSAGE)
        return access_fail(access);
    Expr **value = &expr_skip_casts(send)->message.args.items[0];
    if ((*value)->type->reference && (*value)->kind == EXPR_UNARY) {
        value = &(*value)->unary.operand;
    } else if (!cxx_is_trivially_copyable(im, (*value)->type)) {
        add_semantic(access, send); /* such an assignment has no value */
        return access_end(access, send, cursor_canonical_type(setter));
    }
    if ((*value)->kind != EXPR_OPAQUE) {
        *value = opaque_new(im, *value);
        add_semantic(access, *value);
    }
    add_semantic(access, send);
    CursorVec operands = cursor_operands(im->scratch, setter);
    CXCursor argument = operands.items[operands.count - 1 - access->key_count];
    return access_end(access, *value, node_clang_type(im, *value, argument));
}

Expr *import_pseudo_assignment(Importer *im, CXCursor reference, CXCursor value, bool is_compound) {
    Access access = access_begin(im, reference, !is_compound);
    if (value.kind != CXCursor_InitListExpr)
        add_operand(&access, value);
    CXCursor setter = find_send(&access, true);
    return clang_Cursor_isNull(setter) ? access_fail(&access) : finish_with_setter(&access, setter);
}

Expr *import_pseudo_step(Importer *im, CXCursor reference, bool is_postfix) {
    Access access = access_begin(im, reference, false);
    CXCursor getter = find_send(&access, false), setter = find_send(&access, true);
    if (clang_Cursor_isNull(getter) || clang_Cursor_isNull(setter))
        return access_fail(&access);
    if (!is_postfix)
        return finish_with_setter(&access, setter);
    Expr *old_value = add_operand(&access, getter);
    mark_implicit(old_value->opaque.source, NULL);
    add_semantic(&access, import_send(im, setter));
    return access_end(&access, old_value, cursor_canonical_type(getter));
}
