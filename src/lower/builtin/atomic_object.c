/* Objects of _Atomic type, whose every access is sequentially consistent. */
#include "lower/access.h"
#include "lower/builtin/atomic.h"
#include "lower/expr.h"
#include "lower/tbaa.h"
#include "lower/types.h"

static const Type *held_type(Lowering *lw, LValue object) {
    const Type *type = object.type;
    if (type->size != type->element->size)
        refuse(lw->module, NO_LOC, "an _Atomic object that has padding");
    return type->element;
}

/* The object is taken to have its type's alignment, however it was declared. */
static LValue at_own_alignment(LValue object) {
    if (object.address.alignment > object.type->align)
        object.address.alignment = object.type->align;
    return object;
}

static bool needs_library(const Lowering *lw, LValue object) {
    uint64_t size = object.type->size;
    return size > lw->options->target.max_atomic_width || size & (size - 1) ||
           object.address.alignment < size;
}

static void move_by_library(Lowering *lw, const char *direction, LValue object, Address value) {
    IrValue order = ir_const_int(lw->ir->i32, ORDER_SEQUENTIAL);
    atomic_call_library(lw, direction, object.type->size,
                        IR_VALUES(object.address.pointer, value.pointer, order));
}

/* An instruction moves a plain number or pointer as it is, and anything else as an integer. */
static AtomicAccess access_to(Lowering *lw, LValue object) {
    object = at_own_alignment(object);
    const Type *type = held_type(lw, object);
    if (needs_library(lw, object))
        refuse(lw->module, NO_LOC, "an _Atomic number that needs a library call");
    const IrType *moved = lower_memory_type(lw->module, type);
    bool is_plain = moved->kind == IR_POINTER || (moved->kind == IR_FLOAT && moved->count != 80);
    if (is_plain && lw->edition->moves_atomics_as_integers)
        refuse(lw->module, NO_LOC, "an _Atomic float or pointer in edition %s", lw->edition->name);
    if (!is_plain)
        moved = ir_integer(lw->ir, (unsigned)type->size * 8);
    return (AtomicAccess){ir_address_as(lw->b, object.address, moved), SEQUENTIAL,
                          object.type->qualifiers.is_volatile};
}

static bool is_held_in_register(const Type *type) {
    return type_evaluation_kind(type) == EVALUATION_SCALAR &&
           (type->kind != TYPE_LONG_DOUBLE || type->size == sizeof(double));
}

RValue atomic_load(Lowering *lw, LValue source, Slot slot) {
    const Type *type = held_type(lw, source);
    if (needs_library(lw, source)) {
        Address copy =
            slot.address.pointer.ref ? slot.address : temporary(lw, source.type, "atomic-temp");
        move_by_library(lw, "load", source, copy);
        return load_temporary(lw, copy, type);
    }
    IrValue value = atomic_read(lw, access_to(lw, source), "atomic-load");
    tbaa_tag(lw->module, value.ref, source.tbaa);
    if (is_held_in_register(type)) {
        value = ir_bitcast(lw->b, value, lower_memory_type(lw->module, type), "");
        return rvalue_scalar(scalar_from_memory(lw, value, type));
    }
    if (!type_is_aggregate(type))
        slot = (Slot){.address = temporary(lw, source.type, "atomic-temp")};
    if (slot.address.pointer.ref)
        LLVMSetVolatile(ir_store(lw->b, value, slot.address), slot.is_volatile);
    return load_temporary(lw, slot.address, type);
}

static void store_plainly(Lowering *lw, RValue value, LValue target) {
    const Type *type = held_type(lw, target);
    target = at_own_alignment(target);
    Qualifiers qualifiers = target.type->qualifiers;
    target.type = type_qualified(lw->module->unit->types, type, qualifiers);
    if (value.kind == RVALUE_SCALAR)
        store_scalar(lw, value.scalar, target);
    else if (value.kind == RVALUE_COMPLEX)
        complex_store(lw, value, target);
    else
        copy_aggregate(lw, target, lvalue_at(lw, value.address, type), type,
                       qualifiers.is_volatile);
}

static Address spill(Lowering *lw, RValue value, const Type *atomic) {
    if (value.kind == RVALUE_AGGREGATE)
        return value.address;
    if (atomic->element->kind == TYPE_LONG_DOUBLE && atomic->size > sizeof(double))
        refuse(lw->module, NO_LOC, "a store to an _Atomic long double");
    Address address = temporary(lw, atomic, "atomic-temp");
    store_plainly(lw, value, lvalue_at(lw, address, atomic));
    return address;
}

void atomic_store(Lowering *lw, RValue value, LValue target, bool is_initialization) {
    const Type *type = held_type(lw, target);
    if (is_initialization) {
        store_plainly(lw, value, target);
        return;
    }
    if (needs_library(lw, target)) {
        move_by_library(lw, "store", target, spill(lw, value, target.type));
        return;
    }
    AtomicAccess access = access_to(lw, target);
    const IrType *moved = access.address.element;
    IrValue bits =
        is_held_in_register(type)
            ? ir_bitcast(lw->b, scalar_to_memory(lw, value.scalar, type), moved, "")
            : ir_load(lw->b, ir_address_as(lw->b, spill(lw, value, target.type), moved), "");
    tbaa_tag(lw->module, atomic_write(lw, access, bits), target.tbaa);
}

/* Starts a loop that tries to replace a value until no other thread has changed it meanwhile. */
static IrValue begin_retry(Lowering *lw, IrBlock loop, IrValue first, const Type *type) {
    first = scalar_to_memory(lw, first, type);
    IrBlock start = lw->b->block;
    ir_br(lw->b, loop);
    ir_position_at_end(lw->b, loop);
    IrValue seen = ir_phi(lw->b, first.type, "");
    ir_add_incoming(seen, first, start);
    return seen;
}

static IrValue comparable(Lowering *lw, IrValue value) {
    return value.type->kind == IR_POINTER ? value : bits_of(lw, value);
}

static void end_retry(Lowering *lw, LValue object, IrValue seen, IrValue desired) {
    IrBuilder *b = lw->b;
    IrBlock end = append_block(lw, "atomic_cont");
    Exchange exchange = {.expected = comparable(lw, seen), .failure_ordering = SEQUENTIAL};
    exchange.desired = comparable(lw, desired);
    IrValue pair = atomic_exchange_if_equal(lw, access_to(lw, object), exchange);
    IrValue old = ir_extract_value(b, pair, 0, "");
    IrValue succeeded = ir_extract_value(b, pair, 1, "");
    ir_add_incoming(seen, ir_bitcast(b, old, seen.type, ""), b->block);
    ir_cond_br(b, succeeded, end, LLVMGetInstructionParent(seen.ref));
    ir_position_at_end(b, end);
}

static IrValue step_pointer(Lowering *lw, LValue object, bool is_increment, bool yields_new) {
    const Type *type = held_type(lw, object);
    IrValue first = atomic_load(lw, object, NO_SLOT).scalar;
    IrValue seen = begin_retry(lw, append_block(lw, "atomic_op"), first, type);
    IrValue next = lower_step(lw, seen, type, is_increment);
    end_retry(lw, object, seen, next);
    return yields_new ? next : first;
}

static IrValue lower_increment(Lowering *lw, const Expr *expr) {
    UnaryOp op = expr->unary.op;
    bool is_increment = op == UNARY_PRE_INCREMENT || op == UNARY_POST_INCREMENT;
    bool yields_new = op == UNARY_PRE_INCREMENT || op == UNARY_PRE_DECREMENT;
    LValue object = lower_lvalue(lw, expr->unary.operand);
    const Type *type = held_type(lw, object);
    if (type->kind == TYPE_POINTER)
        return step_pointer(lw, object, is_increment, yields_new);
    bool is_real = type_is_floating(type) && is_held_in_register(type);
    if (type_is_bool(type) || (!type_is_integer(type) && !is_real))
        refuse(lw->module, expr->loc, "++ or -- on this _Atomic type");
    const IrType *number = lower_type(lw->module, type);
    IrValue one = is_real ? ir_const_real(number, 1) : ir_const_int(number, 1);
    LLVMAtomicRMWBinOp change = is_increment
                                    ? (is_real ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd)
                                    : (is_real ? LLVMAtomicRMWBinOpFSub : LLVMAtomicRMWBinOpSub);
    IrValue old = atomic_modify(lw, (AtomicAccess){object.address, SEQUENTIAL, false}, change, one);
    return yields_new ? atomic_recompute(lw, change, old, one) : old;
}

static IrValue assign_with_retry(Lowering *lw, const Expr *expr, LValue object, IrValue right) {
    const Type *type = held_type(lw, object), *computed = expr->binary.computation_left;
    if (type_is_bool(type) || !is_held_in_register(type))
        refuse(lw->module, expr->loc, "a compound assignment to this _Atomic type");
    IrBlock loop = append_block(lw, "atomic_op");
    IrValue seen = begin_retry(lw, loop, atomic_load(lw, object, NO_SLOT).scalar, type);
    Operation operation = {
        expr->binary.op,          convert_scalar(lw, seen, type, computed), right, computed,
        expr->binary.right->type, expr->binary.computation_result};
    IrValue result = convert_scalar(lw, lower_operation(lw, operation), operation.type, type);
    end_retry(lw, object, seen, result);
    return result;
}

static IrValue lower_compound_assignment(Lowering *lw, const Expr *expr) {
    static const LLVMAtomicRMWBinOp direct_ops[BINARY_ASSIGN] = {
        [BINARY_ADD] = LLVMAtomicRMWBinOpAdd, [BINARY_SUB] = LLVMAtomicRMWBinOpSub,
        [BINARY_AND] = LLVMAtomicRMWBinOpAnd, [BINARY_XOR] = LLVMAtomicRMWBinOpXor,
        [BINARY_OR] = LLVMAtomicRMWBinOpOr,
    };
    IrValue right = lower_scalar(lw, expr->binary.right);
    LValue object = lower_lvalue(lw, expr->binary.left);
    const Type *type = held_type(lw, object);
    LLVMAtomicRMWBinOp op = direct_ops[expr->binary.op];
    if (!op || !type_is_integer(type) || type_is_bool(type))
        return assign_with_retry(lw, expr, object, right);
    right = convert_scalar(lw, right, expr->binary.right->type, type);
    IrValue old = atomic_modify(lw, (AtomicAccess){object.address, SEQUENTIAL, false}, op, right);
    return lw->edition->atomic_assignment_yields_old_value ? old
                                                           : atomic_recompute(lw, op, old, right);
}

IrValue lower_atomic_update(Lowering *lw, const Expr *expr) {
    return expr->kind == EXPR_UNARY ? lower_increment(lw, expr)
                                    : lower_compound_assignment(lw, expr);
}
