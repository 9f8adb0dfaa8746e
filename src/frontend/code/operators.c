/* Unary, binary and conditional operators, with the value categories and the types of computation
 * that libclang does not show. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/types.h"

static const UnaryOp unary_ops[] = {
    [CXUnaryOperator_PostInc] = UNARY_POST_INCREMENT,
    [CXUnaryOperator_PostDec] = UNARY_POST_DECREMENT,
    [CXUnaryOperator_PreInc] = UNARY_PRE_INCREMENT,
    [CXUnaryOperator_PreDec] = UNARY_PRE_DECREMENT,
    [CXUnaryOperator_AddrOf] = UNARY_ADDRESS,
    [CXUnaryOperator_Deref] = UNARY_DEREF,
    [CXUnaryOperator_Plus] = UNARY_PLUS,
    [CXUnaryOperator_Minus] = UNARY_MINUS,
    [CXUnaryOperator_Not] = UNARY_COMPLEMENT,
    [CXUnaryOperator_LNot] = UNARY_NOT,
    [CXUnaryOperator_Real] = UNARY_REAL,
    [CXUnaryOperator_Imag] = UNARY_IMAG,
};

static const BinaryOp binary_ops[] = {
    [CXBinaryOperator_Mul] = BINARY_MUL,
    [CXBinaryOperator_Div] = BINARY_DIV,
    [CXBinaryOperator_Rem] = BINARY_REM,
    [CXBinaryOperator_Add] = BINARY_ADD,
    [CXBinaryOperator_Sub] = BINARY_SUB,
    [CXBinaryOperator_Shl] = BINARY_SHL,
    [CXBinaryOperator_Shr] = BINARY_SHR,
    [CXBinaryOperator_LT] = BINARY_LT,
    [CXBinaryOperator_GT] = BINARY_GT,
    [CXBinaryOperator_LE] = BINARY_LE,
    [CXBinaryOperator_GE] = BINARY_GE,
    [CXBinaryOperator_EQ] = BINARY_EQ,
    [CXBinaryOperator_NE] = BINARY_NE,
    [CXBinaryOperator_And] = BINARY_AND,
    [CXBinaryOperator_Xor] = BINARY_XOR,
    [CXBinaryOperator_Or] = BINARY_OR,
    [CXBinaryOperator_LAnd] = BINARY_LOGICAL_AND,
    [CXBinaryOperator_LOr] = BINARY_LOGICAL_OR,
    [CXBinaryOperator_Assign] = BINARY_ASSIGN,
    [CXBinaryOperator_MulAssign] = BINARY_MUL,
    [CXBinaryOperator_DivAssign] = BINARY_DIV,
    [CXBinaryOperator_RemAssign] = BINARY_REM,
    [CXBinaryOperator_AddAssign] = BINARY_ADD,
    [CXBinaryOperator_SubAssign] = BINARY_SUB,
    [CXBinaryOperator_ShlAssign] = BINARY_SHL,
    [CXBinaryOperator_ShrAssign] = BINARY_SHR,
    [CXBinaryOperator_AndAssign] = BINARY_AND,
    [CXBinaryOperator_XorAssign] = BINARY_XOR,
    [CXBinaryOperator_OrAssign] = BINARY_OR,
    [CXBinaryOperator_Comma] = BINARY_COMMA,
};

/* In C neither a function nor plain void is an lvalue. */
static bool can_be_lvalue(const Type *type) {
    if (type_is_void(type))
        return type->qualifiers.is_const || type->qualifiers.is_volatile;
    return type->kind != TYPE_FUNCTION;
}

/* In C++ an assignment names the object that it changes. Where that is complex or atomic, the value
 * serves as well. */
static void designate_target(const Importer *im, Expr *change, const Expr *target) {
    if (!is_cxx(im) || !target->is_lvalue || target->type->kind == TYPE_COMPLEX ||
        target->type->kind == TYPE_ATOMIC)
        return;
    change->is_lvalue = true;
    change->type = target->type;
}

Expr *import_unary(Importer *im, CXCursor cursor) {
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    CXCursor operand_cursor = cursor_operands(im->scratch, cursor).items[0];
    if (kind <= CXUnaryOperator_PreDec && is_set_by_message(im, operand_cursor))
        return import_pseudo_step(im, operand_cursor, kind <= CXUnaryOperator_PostDec);
    if (kind == CXUnaryOperator_AddrOf &&
        cursor_canonical_type(cursor).kind == CXType_MemberPointer)
        return cxx_import_member_pointer(im, cursor, clang_getCursorReferenced(operand_cursor));
    Expr *operand = import_expr(im, operand_cursor, USE_OPERAND);
    if (kind == CXUnaryOperator_Extension) {
        operand->is_parenthesized = true;
        return operand;
    }

    Expr *expr = node_new(im, EXPR_UNARY, cursor);
    UnaryOp op = expr->unary.op = unary_ops[kind];
    expr->unary.operand = operand;
    if (op == UNARY_DEREF && type_is_pointer(operand->type)) {
        expr->type = operand->type->pointee;
        expr->is_lvalue = can_be_lvalue(expr->type);
    } else if (op == UNARY_ADDRESS) {
        capture_if_constant(im, operand);
    } else if (op == UNARY_REAL || op == UNARY_IMAG) {
        expr->is_lvalue = operand->is_lvalue;
    } else if (op == UNARY_PRE_INCREMENT || op == UNARY_PRE_DECREMENT) {
        designate_target(im, expr, operand);
    }
    return expr;
}

/* In C++ an assignment, a prefix step or a comma can stand for a bit-field. */
static const Expr *designated_object(const Expr *place) {
    if (place->kind == EXPR_ASSIGN || place->kind == EXPR_COMPOUND_ASSIGN)
        return designated_object(place->binary.left);
    if (place->kind == EXPR_BINARY)
        return designated_object(place->binary.right);
    bool is_step = place->kind == EXPR_UNARY && (place->unary.op == UNARY_PRE_INCREMENT ||
                                                 place->unary.op == UNARY_PRE_DECREMENT);
    return is_step ? designated_object(place->unary.operand) : place;
}

static const Type *promoted(Importer *im, const Expr *place, const Type *type) {
    const Type *int_type = type_builtin(im->types, TYPE_INT);
    bool is_field = place->kind == EXPR_MEMBER && place->member.field->is_bit_field;
    bool is_ivar = place->kind == EXPR_IVAR && place->ivar.decl->is_bit_field;
    if (is_field || is_ivar) {
        unsigned width = is_field ? place->member.field->bit_width : place->ivar.decl->bit_width;
        if (width < 8 * int_type->size)
            return int_type;
        if (width == 8 * int_type->size)
            return type_builtin(im->types, type->is_signed ? TYPE_INT : TYPE_UINT);
    }
    if (type->kind == TYPE_ENUM)
        return type->enumeration->promoted_type;
    return type_is_promotable(type) ? int_type : type;
}

/* The usual conversions have brought the right operand to the common type, but for its being real
 * beside a complex one. Shifts and pointer arithmetic have no common type. */
static const Type *computation_type(Importer *im, const Expr *expr) {
    const Type *left = expr->binary.left->type, *right = expr->binary.right->type;
    left = (left->kind == TYPE_ATOMIC ? left->element : left)->unqualified;
    BinaryOp op = expr->binary.op;
    if (type_is_pointer(left) || left->kind == TYPE_VECTOR)
        return left;
    if (op == BINARY_SHL || op == BINARY_SHR)
        return promoted(im, designated_object(expr->binary.left), left);
    if (left->kind == TYPE_COMPLEX && right->kind != TYPE_COMPLEX)
        return type_complex_of(im->types, right->unqualified);
    return right->unqualified;
}

static void note_block_assignment(Importer *im, const Expr *left, const Expr *right) {
    if (right->kind == EXPR_BLOCK && left->kind == EXPR_VARIABLE &&
        var_has_local_storage(left->variable.decl) && body_scope_declares(im, left->variable.decl))
        right->block->can_avoid_heap_copy = true;
}

static bool is_designator(const Expr *expr) {
    return expr->is_lvalue || expr->type->kind == TYPE_FUNCTION;
}

static Expr *import_ordering(Importer *im, CXCursor cursor) {
    CursorVec operands = cursor_operands(im->scratch, cursor);
    Expr *expr = node_new(im, EXPR_ORDERING, cursor);
    complete_type(im, expr->type);
    expr->binary.left = import_expr(im, operands.items[0], USE_COMPARED);
    expr->binary.right = import_expr(im, operands.items[1], USE_COMPARED);
    return type_is_integer(expr->binary.left->type) || type_is_pointer(expr->binary.left->type)
               ? expr
               : node_unsupported(im, cursor, "a three-way comparison of this type");
}

Expr *import_binary(Importer *im, CXCursor cursor) {
    enum CXBinaryOperatorKind written = clang_getCursorBinaryOperatorKind(cursor);
    if (written == CXBinaryOperator_PtrMemD || written == CXBinaryOperator_PtrMemI)
        return cxx_import_member_at(im, cursor);
    if (written == CXBinaryOperator_Cmp)
        return import_ordering(im, cursor);
    BinaryOp op = binary_ops[written];
    bool is_compound = cursor.kind == CXCursor_CompoundAssignOperator;
    CursorVec operands = cursor_operands(im->scratch, cursor);
    if ((is_compound || op == BINARY_ASSIGN) && is_set_by_message(im, operands.items[0]))
        return import_pseudo_assignment(im, operands.items[0], operands.items[1], is_compound);

    Use use = op >= BINARY_LT && op <= BINARY_NE ? USE_COMPARED : USE_OPERAND;
    Expr *right =
        cxx_is_right_fold(im, operands.items[0]) ? import_expr(im, operands.items[1], use) : NULL;
    Expr *left = import_expr(im, operands.items[0], op == BINARY_COMMA ? USE_IGNORED : use);
    if (!right)
        right = import_expr(im, operands.items[1], use);
    if ((op == BINARY_ADD || op == BINARY_SUB) &&
        (has_unknown_stride(left->type) || has_unknown_stride(right->type)))
        return node_unsupported(im, cursor, "arithmetic on a pointer to this type");
    ExprKind kind = is_compound           ? EXPR_COMPOUND_ASSIGN
                    : op == BINARY_ASSIGN ? EXPR_ASSIGN
                                          : EXPR_BINARY;
    /* Asking libclang for the location would walk down the whole left side again. */
    Expr *expr =
        expr_new(im->arena, kind, type_without_qualifiers(im->types, import_value_type(im, cursor)),
                 left->loc);
    expr->binary.op = op;
    expr->binary.is_modular = op == BINARY_SHL && im->options->cxx_year >= 2020;
    expr->binary.left = left;
    expr->binary.right = right;
    if (is_compound)
        expr->binary.computation_left = expr->binary.computation_result =
            computation_type(im, expr);
    else if (op == BINARY_ASSIGN)
        note_block_assignment(im, left, right);
    if (kind != EXPR_BINARY) {
        designate_target(im, expr, left);
    } else if (op == BINARY_COMMA && is_cxx(im) && is_designator(right)) {
        expr->is_lvalue = right->is_lvalue;
        expr->is_xvalue = right->is_xvalue;
        expr->type = right->type;
    }
    return expr;
}

/* What looks like the load of one arm beside an lvalue only adds the other's qualifiers. */
static void choose_between_objects(Importer *im, Expr *expr, CXCursor cursor) {
    Expr **arms[] = {&expr->conditional.then, &expr->conditional.otherwise};
    if (!is_designator(*arms[0]) && !is_designator(*arms[1]))
        return;
    for (size_t i = 0; i < COUNT(arms); i++)
        if (expr_is_cast(*arms[i], CAST_LOAD) || expr_is_cast(*arms[i], CAST_ARRAY_DECAY))
            *arms[i] = (*arms[i])->cast.operand;
    expr->type = import_type(im, clang_getCursorType(cursor));
    expr->is_lvalue = expr->type->kind != TYPE_FUNCTION;
    expr->is_xvalue = (*arms[0])->is_xvalue || (*arms[1])->is_xvalue;
    if ((*arms[0])->type->qualifiers.is_volatile != (*arms[1])->type->qualifiers.is_volatile) {
        expr->kind = EXPR_UNSUPPORTED;
        expr->unsupported = "a choice between a volatile object and another, in C++";
    }
}

/* C brings the arms to one pointer type as if they were unrelated, so no read through them folds.
 */
static void reinterpret_qualified_arm(Expr *arm) {
    if (expr_is_cast(arm, CAST_NO_OP) && !arm->cast.is_explicit && arm->type->kind == TYPE_POINTER)
        arm->cast.kind = CAST_BITCAST;
}

/* For `a ?: b` the operands are a, the condition and the result that are made from it, and b. */
Expr *import_conditional(Importer *im, CXCursor cursor, const CursorVec *operands) {
    Expr *expr = node_new(im, EXPR_CONDITIONAL, cursor);
    const CXCursor *next = operands->items;
    size_t outer_bindings = im->body->bindings.count, unevaluated = im->unevaluated_count;
    if (operands->count == 4)
        expr->conditional.shared = bind_opaque(im, *next++);
    expr->conditional.condition = import_expr(im, *next, USE_OPERAND);
    if (expr->conditional.shared && im->unevaluated_count != unevaluated)
        cxx_evaluate(im, expr->conditional.condition, *next);
    next++;
    expr->conditional.then = import_expr(im, *next++, USE_OPERAND);
    im->body->bindings.count = outer_bindings;
    expr->conditional.otherwise = import_expr(im, *next, USE_OPERAND);
    if (is_cxx(im)) {
        choose_between_objects(im, expr, cursor);
    } else {
        reinterpret_qualified_arm(expr->conditional.then);
        reinterpret_qualified_arm(expr->conditional.otherwise);
    }
    return expr;
}
