/* Expressions of complex type, held as a pair of scalars. */
#include "lower/builtin/complex.h"
#include "lower/access.h"
#include "lower/call.h"
#include "lower/cleanup.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/objc.h"
#include "lower/stmt.h"
#include "lower/tbaa.h"
#include "lower/types.h"

/* A part that nobody needs is not loaded. */
typedef enum { NO_PARTS, REAL_PART, IMAGINARY_PART, BOTH_PARTS } Parts;

static RValue lower_parts(Lowering *lw, const Expr *expr, Parts needed);

static const char *name_after(Lowering *lw, Address whole, const char *suffix) {
    return arena_printf(lw->arena, "%s%s", value_name(whole.pointer.ref), suffix);
}

static Address part_address(Lowering *lw, Address whole, Parts part) {
    return ir_field(lw->b, whole, part == IMAGINARY_PART,
                    name_after(lw, whole, part == REAL_PART ? ".realp" : ".imagp"));
}

static IrValue load_part(Lowering *lw, LValue source, Parts part, Parts needed) {
    bool is_volatile = source.type->qualifiers.is_volatile;
    if (!(needed & part) && !is_volatile)
        return NO_VALUE;
    IrValue value = ir_load(lw->b, part_address(lw, source.address, part),
                            name_after(lw, source.address, part == REAL_PART ? ".real" : ".imag"));
    LLVMSetVolatile(value.ref, is_volatile);
    return value;
}

static RValue load_parts(Lowering *lw, LValue source, Parts needed) {
    if (source.type->kind == TYPE_ATOMIC)
        return atomic_load(lw, source, NO_SLOT);
    IrValue real = load_part(lw, source, REAL_PART, needed);
    return rvalue_complex(real, load_part(lw, source, IMAGINARY_PART, needed));
}

RValue complex_load(Lowering *lw, LValue source) {
    return load_parts(lw, source, BOTH_PARTS);
}

void complex_store(Lowering *lw, RValue value, LValue target) {
    if (target.type->kind == TYPE_ATOMIC) {
        atomic_store(lw, value, target, false);
        return;
    }
    bool is_volatile = target.type->qualifiers.is_volatile;
    Address real = part_address(lw, target.address, REAL_PART);
    Address imaginary = part_address(lw, target.address, IMAGINARY_PART);
    LLVMSetVolatile(ir_store(lw->b, value.scalar, real), is_volatile);
    LLVMSetVolatile(ir_store(lw->b, value.imaginary, imaginary), is_volatile);
}

LValue lower_complex_part(Lowering *lw, const Expr *expr) {
    LValue whole = lower_lvalue(lw, expr->unary.operand);
    if (whole.type->kind != TYPE_COMPLEX)
        return whole;
    Parts part = expr->unary.op == UNARY_REAL ? REAL_PART : IMAGINARY_PART;
    const Type *type =
        type_qualified(lw->module->unit->types, whole.type->element, whole.type->qualifiers);
    LValue result = lvalue_at(lw, part_address(lw, whole.address, part), type);
    result.tbaa = tbaa_of_part(lw->module, whole.tbaa, type);
    return result;
}

static const Type *part_type(const Type *type) {
    return type->kind == TYPE_COMPLEX ? type->element : type;
}

static RValue convert_parts(Lowering *lw, RValue value, const Type *from, const Type *to) {
    if (value.scalar.ref)
        value.scalar = convert_scalar(lw, value.scalar, part_type(from), to->element);
    if (value.imaginary.ref)
        value.imaginary = convert_scalar(lw, value.imaginary, part_type(from), to->element);
    return rvalue_complex(value.scalar, value.imaginary);
}

static RValue with_zero_imaginary(RValue value) {
    return value.imaginary.ref ? value
                               : rvalue_complex(value.scalar, ir_const_null(value.scalar.type));
}

static RValue lower_operand(Lowering *lw, const Expr *operand) {
    if (operand->type->kind == TYPE_COMPLEX)
        return lower_complex(lw, operand);
    RValue value = rvalue_complex(lower_scalar(lw, operand), NO_VALUE);
    bool was_integer = expr_is_cast(operand, CAST_INTEGER_TO_FLOAT) && !operand->cast.is_explicit;
    return was_integer && lw->edition->makes_integers_complex ? with_zero_imaginary(value) : value;
}

static RValue lower_conversion(Lowering *lw, const Expr *cast, Parts needed) {
    const Expr *operand = cast->cast.operand;
    switch (cast->cast.kind) {
    case CAST_REAL_TO_COMPLEX:
        return with_zero_imaginary(
            convert_parts(lw, lower_operand(lw, operand), operand->type, cast->type));
    case CAST_COMPLEX:
        return convert_parts(lw, lower_parts(lw, operand, needed), operand->type, cast->type);
    default: return lower_parts(lw, operand, needed);
    }
}

static RValue lower_increment(Lowering *lw, const Expr *expr) {
    UnaryOp op = expr->unary.op;
    int step = op == UNARY_PRE_INCREMENT || op == UNARY_POST_INCREMENT ? 1 : -1;
    LValue object = lower_lvalue(lw, expr->unary.operand);
    RValue old = complex_load(lw, object), next = old;
    const IrType *type = old.scalar.type;
    bool is_real = type->kind == IR_FLOAT;
    next.scalar = ir_binary(lw->b, is_real ? LLVMFAdd : LLVMAdd, IR_NO_FLAGS, old.scalar,
                            is_real ? ir_const_real(type, step) : ir_const_int(type, step),
                            step > 0 ? "inc" : "dec");
    complex_store(lw, next, object);
    return op == UNARY_PRE_INCREMENT || op == UNARY_PRE_DECREMENT ? next : old;
}

static RValue lower_unary(Lowering *lw, const Expr *expr) {
    UnaryOp op = expr->unary.op;
    if (op != UNARY_PLUS && op != UNARY_MINUS && op != UNARY_COMPLEMENT)
        return lower_increment(lw, expr);
    RValue value = lower_complex(lw, expr->unary.operand);
    if (op == UNARY_MINUS)
        value.scalar = complex_negate_part(lw, value.scalar, "neg.r");
    if (op != UNARY_PLUS)
        value.imaginary =
            complex_negate_part(lw, value.imaginary, op == UNARY_MINUS ? "neg.i" : "conj.i");
    return value;
}

static RValue lower_binary(Lowering *lw, const Expr *expr, Parts needed) {
    if (expr->binary.op == BINARY_COMMA) {
        lower_ignored(lw, expr->binary.left);
        ir_ensure_block(lw->b);
        return lower_parts(lw, expr->binary.right, needed);
    }
    RValue left = lower_operand(lw, expr->binary.left);
    RValue right = lower_operand(lw, expr->binary.right);
    return complex_arithmetic(lw, expr->binary.op, expr->type, left, right);
}

static IrValue complex_to_bool(Lowering *lw, RValue value, const Type *type) {
    IrValue real = convert_to_bool(lw, value.scalar, type->element);
    IrValue imaginary = convert_to_bool(lw, value.imaginary, type->element);
    return ir_binary(lw->b, LLVMOr, IR_NO_FLAGS, real, imaginary, "tobool");
}

static IrValue complex_to_scalar(Lowering *lw, RValue value, const Type *from, const Type *to) {
    return type_is_bool(to) ? complex_to_bool(lw, value, from)
                            : convert_scalar(lw, value.scalar, from->element, to);
}

/* The left side may be real, and then so is the result. */
static RValue lower_compound_assignment(Lowering *lw, const Expr *expr) {
    const Type *type = expr->binary.left->type, *computed = expr->binary.computation_result;
    if (type->kind == TYPE_ATOMIC)
        refuse(lw->module, expr->loc, "a complex compound assignment to an _Atomic object");
    RValue right = lower_operand(lw, expr->binary.right);
    LValue target = lower_lvalue(lw, expr->binary.left);
    bool is_complex = type->kind == TYPE_COMPLEX;
    RValue left = is_complex ? complex_load(lw, target) : rvalue_scalar(load_lvalue(lw, target));
    left = convert_parts(lw, left, type, computed);
    if (!type_is_floating(type))
        left = with_zero_imaginary(left);
    RValue result = complex_arithmetic(lw, expr->binary.op, computed, left, right);
    if (!is_complex) {
        IrValue value = complex_to_scalar(lw, result, computed, type);
        assign_lvalue(lw, value, target, false);
        return rvalue_scalar(value);
    }
    result = convert_parts(lw, result, computed, type);
    complex_store(lw, result, target);
    return result;
}

static RValue lower_conditional(Lowering *lw, const Expr *expr) {
    IrBuilder *b = lw->b;
    const Expr *arms[] = {expr->conditional.then, expr->conditional.otherwise};
    IrBlock blocks[] = {ir_new_block(b, "cond.true"), ir_new_block(b, "cond.false")};
    IrBlock end = ir_new_block(b, "cond.end");
    if (expr->conditional.shared)
        bind_opaque_value(lw, expr->conditional.shared);
    Conditional conditional = conditional_new(lw);
    lower_branch(lw, expr->conditional.condition, blocks[0], blocks[1]);
    RValue values[COUNT(arms)];
    for (size_t i = 0; i < COUNT(arms); i++) {
        conditional_begin(lw, &conditional);
        ir_enter_block(b, blocks[i]);
        values[i] = lower_complex(lw, arms[i]);
        blocks[i] = b->block;
        conditional_end(lw, &conditional);
        if (!i)
            ir_jump(b, end);
    }
    ir_enter_block(b, end);
    IrValue real = ir_phi(b, values[0].scalar.type, "cond.r");
    IrValue imaginary = ir_phi(b, real.type, "cond.i");
    for (size_t i = 0; i < COUNT(arms); i++) {
        ir_add_incoming(real, values[i].scalar, blocks[i]);
        ir_add_incoming(imaginary, values[i].imaginary, blocks[i]);
    }
    return rvalue_complex(real, imaginary);
}

static RValue lower_pair(Lowering *lw, Expr *const *parts) {
    IrValue real = lower_scalar(lw, parts[0]);
    return rvalue_complex(real, lower_scalar(lw, parts[1]));
}

static RValue zero_of(Lowering *lw, const Type *type) {
    IrValue zero = ir_const_null(lower_type(lw->module, type)->members[0]);
    return rvalue_complex(zero, zero);
}

static RValue lower_list(Lowering *lw, const Expr *list) {
    ExprVec items = list->init_list.items;
    if (items.count == 2)
        return lower_pair(lw, items.items);
    return items.count ? lower_complex(lw, items.items[0]) : zero_of(lw, list->type);
}

static RValue lower_full_expression(Lowering *lw, const Expr *expr, Parts needed) {
    CleanupScope scope = full_expression_enter(lw, expr);
    RValue value = lower_parts(lw, expr->cleanups.operand, needed);
    IrValue parts[] = {value.scalar, value.imaginary};
    scope_exit_keeping(lw, &scope, parts, COUNT(parts));
    return rvalue_complex(parts[0], parts[1]);
}

static RValue lower_read(Lowering *lw, const Expr *lvalue, Parts needed) {
    const VarDecl *variable = lvalue->kind == EXPR_VARIABLE ? lvalue->variable.decl : NULL;
    IrValue constant = variable ? constant_of_variable(lw, variable) : NO_VALUE;
    if (!constant.ref)
        return load_parts(lw, lower_lvalue(lw, lvalue), needed);
    return rvalue_complex(ir_extract_value(lw->b, constant, 0, ""),
                          ir_extract_value(lw->b, constant, 1, ""));
}

static RValue lower_parts(Lowering *lw, const Expr *expr, Parts needed) {
    bool is_choice = expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_BINARY;
    if ((expr->is_lvalue && !is_choice) || expr->kind == EXPR_MEMBER)
        return lower_read(lw, expr, needed);
    switch (expr->kind) {
    case EXPR_IMAGINARY: {
        IrValue part = lower_scalar(lw, expr->operand);
        return rvalue_complex(ir_const_null(part.type), part);
    }
    case EXPR_ZERO: return zero_of(lw, expr->type);
    case EXPR_INIT_LIST: return lower_list(lw, expr);
    case EXPR_CAST: return lower_conversion(lw, expr, needed);
    case EXPR_UNARY: return lower_unary(lw, expr);
    case EXPR_BINARY: return lower_binary(lw, expr, needed);
    case EXPR_ASSIGN: {
        RValue value = lower_complex(lw, expr->binary.right);
        complex_store(lw, value, lower_lvalue(lw, expr->binary.left));
        return value;
    }
    case EXPR_COMPOUND_ASSIGN: return lower_compound_assignment(lw, expr);
    case EXPR_CONDITIONAL: return lower_conditional(lw, expr);
    case EXPR_CALL: return lower_call(lw, expr, NO_SLOT, false);
    case EXPR_MESSAGE: return lower_message(lw, expr, NO_SLOT, false);
    case EXPR_VA_ARG: return lower_va_arg(lw, expr, NO_SLOT);
    case EXPR_ATOMIC: return lower_atomic_operation(lw, expr);
    case EXPR_OPAQUE: return opaque_rvalue(lw, expr);
    case EXPR_PSEUDO_OBJECT: return lower_pseudo_object(lw, expr, NO_SLOT);
    case EXPR_CLEANUPS: return lower_full_expression(lw, expr, needed);
    case EXPR_STATEMENT:
        return load_parts(lw, lvalue_at(lw, lower_stmt_expr(lw, expr, NO_SLOT), expr->type),
                          needed);
    default: refuse(lw->module, expr->loc, "this expression of complex type");
    }
}

RValue lower_complex(Lowering *lw, const Expr *expr) {
    return lower_parts(lw, expr, BOTH_PARTS);
}

void lower_complex_ignored(Lowering *lw, const Expr *expr) {
    lower_parts(lw, expr, NO_PARTS);
}

static IrValue compare_parts(Lowering *lw, BinaryOp op, IrValue a, IrValue b, const char *name) {
    if (a.type->kind == IR_FLOAT)
        return ir_fcmp(lw->b, op == BINARY_EQ ? LLVMRealOEQ : LLVMRealUNE, a, b, name);
    return ir_icmp(lw->b, op == BINARY_EQ ? LLVMIntEQ : LLVMIntNE, a, b, name);
}

static IrValue lower_equality(Lowering *lw, const Expr *expr) {
    BinaryOp op = expr->binary.op;
    RValue left = with_zero_imaginary(lower_operand(lw, expr->binary.left));
    RValue right = with_zero_imaginary(lower_operand(lw, expr->binary.right));
    IrValue real = compare_parts(lw, op, left.scalar, right.scalar, "cmp.r");
    IrValue imaginary = compare_parts(lw, op, left.imaginary, right.imaginary, "cmp.i");
    IrValue truth = op == BINARY_EQ
                        ? ir_binary(lw->b, LLVMAnd, IR_NO_FLAGS, real, imaginary, "and.ri")
                        : ir_binary(lw->b, LLVMOr, IR_NO_FLAGS, real, imaginary, "or.ri");
    return ir_int_cast(lw->b, truth, lower_type(lw->module, expr->type), false, "conv");
}

/* The imaginary part of a real number is zero. */
static IrValue lower_part_value(Lowering *lw, const Expr *expr) {
    const Expr *operand = expr->unary.operand;
    bool wants_real = expr->unary.op == UNARY_REAL;
    if (operand->type->kind == TYPE_COMPLEX) {
        if (operand->is_lvalue)
            return load_lvalue(lw, lower_complex_part(lw, expr));
        RValue value = lower_parts(lw, operand, wants_real ? REAL_PART : IMAGINARY_PART);
        return wants_real ? value.scalar : value.imaginary;
    }
    if (wants_real)
        return lower_scalar(lw, operand);
    lower_ignored(lw, operand);
    return ir_const_null(lower_type(lw->module, expr->type));
}

IrValue lower_scalar_of_complex(Lowering *lw, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_UNARY: return lower_part_value(lw, expr);
    case EXPR_BINARY: return lower_equality(lw, expr);
    case EXPR_COMPOUND_ASSIGN: return lower_compound_assignment(lw, expr).scalar;
    default: {
        const Expr *operand = expr->cast.operand;
        RValue value = lower_parts(lw, operand, type_is_bool(expr->type) ? BOTH_PARTS : REAL_PART);
        return complex_to_scalar(lw, value, operand->type, expr->type);
    }
    }
}

static RValue lower_construction(const BuiltinCall *call) {
    return lower_pair(call->lw, call->args);
}

static RValue lower_projection(const BuiltinCall *call) {
    RValue value = lower_complex(call->lw, call->args[0]);
    return rvalue_scalar(call->builtin->variant == REAL_PART ? value.scalar : value.imaginary);
}

static RValue lower_conjugate(const BuiltinCall *call) {
    RValue value = lower_complex(call->lw, call->args[0]);
    return rvalue_complex(value.scalar, negate_real(call->lw, value.imaginary, "neg"));
}

const Builtin complex_builtins[] = {
    {"__builtin_complex", "", lower_construction, NULL, 0},
    {"creal", REAL_SUFFIXES, lower_projection, NULL, REAL_PART},
    {"cimag", REAL_SUFFIXES, lower_projection, NULL, IMAGINARY_PART},
    {"conj", REAL_SUFFIXES, lower_conjugate, NULL, 0},
    {"cacos", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"cacosh", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"casin", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"casinh", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"catan", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"catanh", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"ccos", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"ccosh", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"cexp", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"clog", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"cpow", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"cproj", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"csin", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"csinh", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"csqrt", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"ctan", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {"ctanh", REAL_SUFFIXES, builtin_call_library, NULL, 0},
    {0},
};
