/* Expressions whose value fits in a register. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/expr/parts.h"
#include "lower/objc.h"
#include "lower/ptrauth.h"
#include "lower/stmt.h"
#include "lower/types.h"

static IrValue scalar(Lowering *lw, const Expr *expr, bool is_ignored);

IrValue lower_scalar(Lowering *lw, const Expr *expr) {
    return scalar(lw, expr, false);
}

IrValue lower_scalar_ignored(Lowering *lw, const Expr *expr) {
    return scalar(lw, expr, true);
}

static IrValue load(Lowering *lw, const Expr *lvalue) {
    if (type_is_void(lvalue->type)) {
        lower_scalar(lw, lvalue->unary.operand); /* *(void *)p */
        return NO_VALUE;
    }
    return load_lvalue(lw, lower_lvalue(lw, lvalue));
}

static IrValue lower_member(Lowering *lw, const Expr *expr) {
    if (expr->value && expr->member.field->parent->cxx->is_closure &&
        constant_scalar(lw, expr->value).ref)
        return constant_scalar(lw, expr->value);
    IrValue constant = type_is_integer(expr->type) ? constant_despite_effects(lw, expr) : NO_VALUE;
    if (!constant.ref)
        return load(lw, expr);
    lower_ignored(lw, expr->member.base);
    return constant;
}

static IrValue lower_increment(Lowering *lw, const Expr *expr, LValue *target) {
    const Expr *operand = expr->unary.operand;
    if (operand->type->kind == TYPE_ATOMIC)
        return lower_atomic_update(lw, expr);
    UnaryOp op = expr->unary.op;
    *target = lower_lvalue(lw, operand);
    IrValue before = load_lvalue(lw, *target);
    IrValue after = lower_step(lw, before, operand->type,
                               op == UNARY_PRE_INCREMENT || op == UNARY_POST_INCREMENT);
    after = assign_lvalue(lw, after, *target, true);
    return op == UNARY_PRE_INCREMENT || op == UNARY_PRE_DECREMENT ? after : before;
}

static IrValue lower_negation(Lowering *lw, const Expr *expr) {
    const Type *type = expr->type;
    IrValue value = lower_scalar(lw, expr->unary.operand);
    if (!type_is_floating(type->kind == TYPE_VECTOR ? type->element : type))
        return lower_operation(
            lw, (Operation){BINARY_SUB, ir_const_null(value.type), value, type, type, type});
    require_plain_floating_point(lw, type);
    return negate_real(lw, value, "fneg");
}

static IrValue invert(Lowering *lw, IrValue value, const char *name) {
    return ir_binary(lw->b, LLVMXor, IR_NO_FLAGS, value, ir_const_ones(value.type), name);
}

static IrValue lower_unary(Lowering *lw, const Expr *expr) {
    const Expr *operand = expr->unary.operand;
    switch (expr->unary.op) {
    case UNARY_PLUS: return lower_scalar(lw, operand);
    case UNARY_MINUS: return lower_negation(lw, expr);
    case UNARY_COMPLEMENT: return invert(lw, lower_scalar(lw, operand), "not");
    case UNARY_NOT:
        if (expr->type->kind == TYPE_VECTOR)
            return lower_vector_operation(lw, expr);
        return ir_int_cast(lw->b, invert(lw, lower_condition(lw, operand), "lnot"),
                           lower_type(lw->module, expr->type), false, "lnot.ext");
    case UNARY_ADDRESS: return lower_lvalue(lw, operand).address.pointer;
    case UNARY_DEREF: {
        IrValue constant = constant_through_reference(lw, expr);
        return constant.ref ? constant : load(lw, expr);
    }
    case UNARY_REAL:
    case UNARY_IMAG: return lower_scalar_of_complex(lw, expr);
    default: return lower_increment(lw, expr, &(LValue){0});
    }
}

static IrValue lower_binary(Lowering *lw, const Expr *expr, bool is_ignored) {
    const Expr *left = expr->binary.left, *right = expr->binary.right;
    BinaryOp op = expr->binary.op;
    if (op == BINARY_COMMA) {
        lower_ignored(lw, left);
        ir_ensure_block(lw->b);
        return scalar(lw, right, is_ignored);
    }
    if (op == BINARY_LOGICAL_AND || op == BINARY_LOGICAL_OR)
        return expr->type->kind == TYPE_VECTOR ? lower_vector_operation(lw, expr)
                                               : lower_logical(lw, expr);
    if (left->type->kind == TYPE_COMPLEX || right->type->kind == TYPE_COMPLEX)
        return lower_scalar_of_complex(lw, expr);
    Operation operation = {op, .left_type = left->type, .right_type = right->type,
                           .type = expr->type};
    operation.left = lower_scalar(lw, left);
    operation.right = lower_scalar(lw, right);
    if (left->type->kind == TYPE_MEMBER_POINTER)
        return cxx_compare_member_pointers(lw, operation.left, operation.right, op == BINARY_EQ);
    return lower_operation(lw, operation);
}

static bool names_signed_selector(const Expr *expr) {
    return expr->kind == EXPR_IVAR && expr->ivar.decl->is_signed_selector;
}

static IrValue assign_signed_selector(Lowering *lw, const Expr *expr, bool is_ignored,
                                      LValue *target) {
    const Expr *right = expr->binary.right;
    *target = lower_lvalue(lw, expr->binary.left);
    IrValue value;
    if (expr_is_cast(right, CAST_LOAD) && names_signed_selector(right->cast.operand)) {
        LValue source = lower_lvalue(lw, right->cast.operand);
        value = ptrauth_move(lw, POINTER_TO_SELECTOR, load_scalar(lw, source), source.address,
                             target->address);
    } else {
        value = ptrauth_sign(lw, POINTER_TO_SELECTOR, lower_scalar(lw, right), target->address);
    }
    store_scalar(lw, value, *target);
    return is_ignored ? NO_VALUE
                      : ptrauth_authenticate(lw, POINTER_TO_SELECTOR, value, target->address);
}

/* In both kinds of assignment the right side comes first: it may move a __block variable. */
static IrValue lower_assignment(Lowering *lw, const Expr *expr, bool is_ignored, bool wants_value,
                                LValue *target) {
    if (expr->binary.left->type->qualifiers.ownership != OWNERSHIP_NONE)
        return arc_lower_assignment(lw, expr, is_ignored, target);
    if (names_signed_selector(expr->binary.left))
        return assign_signed_selector(lw, expr, is_ignored || !wants_value, target);
    IrValue value = lower_scalar(lw, expr->binary.right);
    *target = lower_lvalue(lw, expr->binary.left);
    return assign_lvalue(lw, value, *target, wants_value);
}

static IrValue lower_compound_assignment(Lowering *lw, const Expr *expr, LValue *target) {
    const Expr *left = expr->binary.left;
    if (left->type->kind == TYPE_ATOMIC)
        return lower_atomic_update(lw, expr);
    if (expr->binary.computation_result->kind == TYPE_COMPLEX)
        return lower_scalar_of_complex(lw, expr);
    Operation operation = {expr->binary.op, .left_type = expr->binary.computation_left,
                           .right_type = expr->binary.right->type,
                           .type = expr->binary.computation_result};
    operation.right = lower_scalar(lw, expr->binary.right);
    *target = lower_lvalue(lw, left);
    operation.left = convert_scalar(lw, load_lvalue(lw, *target), left->type, operation.left_type);
    IrValue result = convert_scalar(lw, lower_operation(lw, operation), operation.type, left->type);
    return assign_lvalue(lw, result, *target, true);
}

static LValue assign_struct(Lowering *lw, const Expr *expr) {
    LValue target = expr->binary.is_left_first ? lower_lvalue(lw, expr->binary.left) : (LValue){0};
    LValue source = lower_lvalue(lw, expr->binary.right);
    if (!expr->binary.is_left_first)
        target = lower_lvalue(lw, expr->binary.left);
    assign_aggregate(lw, target, source, expr->type);
    return target;
}

LValue lower_changed_object(Lowering *lw, const Expr *expr) {
    LValue target = {0};
    if (expr->type->kind == TYPE_RECORD)
        target = assign_struct(lw, expr);
    else if (expr->kind == EXPR_ASSIGN)
        lower_assignment(lw, expr, false, false, &target);
    else if (expr->kind == EXPR_COMPOUND_ASSIGN)
        lower_compound_assignment(lw, expr, &target);
    else
        lower_increment(lw, expr, &target);
    if (!target.type)
        refuse_expr(lw, expr, "an lvalue");
    return target;
}

static IrValue lower_vla_size(Lowering *lw, const Expr *expr) {
    if (expr->size_of.operand)
        lower_ignored(lw, expr->size_of.operand);
    else
        lower_vla_bounds(lw, expr->size_of.type);
    return (expr->size_of.is_count ? vla_length : lower_size_of)(lw, expr->size_of.type);
}

static IrValue zero_of(Lowering *lw, const Type *type) {
    if (type->kind == TYPE_MEMBER_POINTER)
        return cxx_null_member_pointer(lw->module, type);
    return type_is_void(type) ? NO_VALUE : ir_const_null(lower_type(lw->module, type));
}

static IrValue lower_with_cleanups(Lowering *lw, const Expr *expr, bool is_ignored) {
    CleanupScope scope = full_expression_enter(lw, expr);
    IrValue value = scalar(lw, expr->cleanups.operand, is_ignored);
    scope_exit_keeping(lw, &scope, &value, 1);
    return value;
}

static IrValue scalar_by_kind(Lowering *lw, const Expr *expr, bool is_ignored) {
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT: return constant_of_literal(lw->module, expr);
    case EXPR_ZERO: return zero_of(lw, expr->type);
    case EXPR_VARIABLE: {
        IrValue constant = constant_of_variable(lw, expr->variable.decl);
        return constant.ref ? constant : load(lw, expr);
    }
    case EXPR_MEMBER: return lower_member(lw, expr);
    case EXPR_SUBSCRIPT:
        return expr->subscript.base->type->kind == TYPE_VECTOR ? lower_vector_operation(lw, expr)
                                                               : load(lw, expr);
    case EXPR_SWIZZLE:
    case EXPR_IVAR:
    case EXPR_MEMBER_AT:
    case EXPR_ISA:
    case EXPR_TEMPORARY:
    case EXPR_COMPOUND_LITERAL: return load(lw, expr);
    case EXPR_FUNCTION: return lower_lvalue(lw, expr).address.pointer;
    case EXPR_UNARY: return lower_unary(lw, expr);
    case EXPR_BINARY: return lower_binary(lw, expr, is_ignored);
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: {
        if (expr->is_lvalue && expr->type->qualifiers.is_volatile)
            return load(lw, expr);
        LValue target;
        IrValue value = expr->kind == EXPR_ASSIGN
                            ? lower_assignment(lw, expr, is_ignored, true, &target)
                            : lower_compound_assignment(lw, expr, &target);
        return is_ignored ? NO_VALUE : value; /* so that it is not carried past cleanups */
    }
    case EXPR_CONDITIONAL: return lower_scalar_conditional(lw, expr);
    case EXPR_CAST: return lower_scalar_cast(lw, expr, is_ignored);
    case EXPR_CALL: return lower_call(lw, expr, NO_SLOT, false).scalar;
    case EXPR_MESSAGE: return lower_message(lw, expr, NO_SLOT, false).scalar;
    case EXPR_VA_ARG: return lower_va_arg(lw, expr, NO_SLOT).scalar;
    case EXPR_ATOMIC: return lower_atomic_operation(lw, expr).scalar;
    case EXPR_VECTOR_BUILTIN: return lower_vector_operation(lw, expr);
    case EXPR_INIT_LIST:
        if (expr->type->kind == TYPE_VECTOR)
            return lower_vector_operation(lw, expr);
        return expr->init_list.items.count ? lower_scalar(lw, expr->init_list.items.items[0])
                                           : zero_of(lw, expr->type);
    case EXPR_STATEMENT: {
        Address result = lower_stmt_expr(lw, expr, NO_SLOT);
        return result.pointer.ref ? load_temporary(lw, result, expr->type).scalar : NO_VALUE;
    }
    case EXPR_SIZEOF_VLA: return lower_vla_size(lw, expr);
    case EXPR_LABEL_ADDRESS: return lower_label_address(lw, expr->label);
    case EXPR_BLOCK: return lower_block_literal(lw, expr);
    case EXPR_CLEANUPS: return lower_with_cleanups(lw, expr, is_ignored);
    case EXPR_OPAQUE: return expr->is_lvalue ? load(lw, expr) : opaque_rvalue(lw, expr).scalar;
    case EXPR_PSEUDO_OBJECT: return lower_pseudo_object(lw, expr, NO_SLOT).scalar;
    case EXPR_OBJC_STRING:
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
    case EXPR_SELECTOR:
    case EXPR_PROTOCOL:
    case EXPR_AVAILABLE: return lower_objc_scalar(lw, expr);
    case EXPR_THIS:
    case EXPR_MEMBER_POINTER:
    case EXPR_DYNAMIC_CAST:
    case EXPR_TYPE_INFO:
    case EXPR_NEW:
    case EXPR_DELETE:
    case EXPR_DESTROY:
    case EXPR_THROW:
    case EXPR_COPY_FIELDS: return cxx_lower_scalar(lw, expr);
    default: refuse_expr(lw, expr, "a scalar");
    }
}

static IrValue scalar(Lowering *lw, const Expr *expr, bool is_ignored) {
    SourceLoc outer = enter_location(lw, expr->loc);
    IrValue value = scalar_by_kind(lw, expr, is_ignored);
    lw->module->loc = outer;
    return value;
}
