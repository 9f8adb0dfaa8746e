/* The __atomic and __c11_atomic operations. Operands and results all pass through memory. */
#include "lower/access.h"
#include "lower/builtin/atomic.h"
#include "lower/expr.h"
#include "lower/types.h"

#include <string.h>

typedef enum {
    INITIALIZE,
    LOAD,
    STORE,
    MODIFY,
    MODIFY_THEN_READ,
    COMPARE,
    TEST_AND_SET,
    CLEAR
} Action;

typedef struct {
    const char *name; /* after the family's prefix; a GNU one that ends in _n takes values */
    Action action;
    LLVMAtomicRMWBinOp op;
} OperationKind;

static const OperationKind kinds[] = {
    {"init", INITIALIZE, 0},
    {"load", LOAD, 0},
    {"store", STORE, 0},
    {"exchange", MODIFY, LLVMAtomicRMWBinOpXchg},
    {"compare_exchange", COMPARE, 0},
    {"test_and_set", TEST_AND_SET, 0},
    {"clear", CLEAR, 0},
    {"fetch_add", MODIFY, LLVMAtomicRMWBinOpAdd},
    {"fetch_sub", MODIFY, LLVMAtomicRMWBinOpSub},
    {"fetch_and", MODIFY, LLVMAtomicRMWBinOpAnd},
    {"fetch_or", MODIFY, LLVMAtomicRMWBinOpOr},
    {"fetch_xor", MODIFY, LLVMAtomicRMWBinOpXor},
    {"fetch_nand", MODIFY, LLVMAtomicRMWBinOpNand},
    {"fetch_min", MODIFY, LLVMAtomicRMWBinOpMin},
    {"fetch_max", MODIFY, LLVMAtomicRMWBinOpMax},
    {"add_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpAdd},
    {"sub_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpSub},
    {"and_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpAnd},
    {"or_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpOr},
    {"xor_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpXor},
    {"nand_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpNand},
    {"min_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpMin},
    {"max_fetch", MODIFY_THEN_READ, LLVMAtomicRMWBinOpMax},
};

typedef struct {
    const Expr *expr;
    Action action;
    LLVMAtomicRMWBinOp op;
    bool is_c11, takes_pointers;
    const Type *type; /* of the value, without _Atomic */
    AtomicAccess target;
    Address operand, expected, result;
    IrValue failure_order, is_weak;
} AtomicOperation;

/* The variant for unsigned or floating values. */
static LLVMAtomicRMWBinOp op_for_type(LLVMAtomicRMWBinOp op, const Type *type) {
    bool is_real = type_is_floating(type), is_signed = type_is_signed(type);
    switch (op) {
    case LLVMAtomicRMWBinOpAdd: return is_real ? LLVMAtomicRMWBinOpFAdd : op;
    case LLVMAtomicRMWBinOpSub: return is_real ? LLVMAtomicRMWBinOpFSub : op;
    case LLVMAtomicRMWBinOpMin:
        return is_real ? LLVMAtomicRMWBinOpFMin : is_signed ? op : LLVMAtomicRMWBinOpUMin;
    case LLVMAtomicRMWBinOpMax:
        return is_real ? LLVMAtomicRMWBinOpFMax : is_signed ? op : LLVMAtomicRMWBinOpUMax;
    default: return op;
    }
}

static AtomicOperation identify(Lowering *lw, const Expr *expr) {
    const char *name = expr->builtin.name;
    bool is_c11 = string_starts_with(name, "__c11_atomic_");
    if (is_c11 || string_starts_with(name, "__atomic_"))
        name = strstr(name, "atomic_") + strlen("atomic_");
    const Type *object = expr->builtin.args.items[0]->type->pointee;
    const Type *type = object->kind == TYPE_ATOMIC ? object->element : object;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const OperationKind *kind = &kinds[i];
        if (!builtin_is_named(name, kind->name, "_n _weak _strong "))
            continue;
        bool is_arithmetic = kind->op != LLVMAtomicRMWBinOpXchg;
        if (kind->action == TEST_AND_SET || kind->action == CLEAR)
            type = type_builtin(lw->module->unit->types, TYPE_CHAR);
        else if (type->size != object->size)
            refuse(lw->module, expr->loc, "an operation on an _Atomic object that has padding");
        return (AtomicOperation){expr,
                                 kind->action,
                                 op_for_type(kind->op, type),
                                 is_c11,
                                 !is_c11 && !is_arithmetic && !string_ends_with(name, "_n"),
                                 type,
                                 .target.is_volatile = object->qualifiers.is_volatile};
    }
    refuse(lw->module, expr->loc, "a call to '%s'", expr->builtin.name);
}

/* A GNU compare-and-exchange ends with two orders, as does C's; the others with one. */
static const Expr *order_argument(const AtomicOperation *operation) {
    ExprVec args = operation->expr->builtin.args;
    return args.items[args.count - (operation->action == COMPARE ? 2 : 1)];
}

/* C counts a pointer's addend in elements, and GNU in bytes. */
static Address lower_operand(Lowering *lw, const AtomicOperation *operation, const Expr *operand) {
    if (operation->takes_pointers)
        return lower_pointer(lw, operand);
    bool is_scaled = operation->is_c11 && operation->type->kind == TYPE_POINTER &&
                     operation->op != LLVMAtomicRMWBinOpXchg;
    IrValue bytes = NO_VALUE;
    if (is_scaled) {
        IrValue count = lower_scalar(lw, operand);
        IrValue step = ir_const_int(count.type, (int64_t)operation->type->pointee->size);
        bytes = ir_binary(lw->b, LLVMMul, IR_NO_FLAGS, count, step, "");
    }
    Address address = temporary(lw, operand->type, ".atomictmp");
    if (is_scaled)
        store_scalar(lw, bytes, lvalue_at(lw, address, operand->type));
    else
        lower_into(lw, operand, address);
    return address;
}

static void lower_operands(Lowering *lw, AtomicOperation *operation) {
    Expr *const *args = operation->expr->builtin.args.items;
    size_t count = operation->expr->builtin.args.count;
    switch (operation->action) {
    case LOAD:
        if (operation->takes_pointers)
            operation->result = lower_pointer(lw, args[1]);
        break;
    case COMPARE:
        operation->expected = lower_pointer(lw, args[1]);
        operation->operand = lower_operand(lw, operation, args[2]);
        operation->failure_order = lower_scalar(lw, args[count - 1]);
        operation->is_weak =
            operation->is_c11
                ? ir_const_int(lw->ir->i1, string_ends_with(operation->expr->builtin.name, "_weak"))
                : lower_scalar(lw, args[3]);
        break;
    case TEST_AND_SET:
    case CLEAR: break;
    default:
        operation->operand = lower_operand(lw, operation, args[1]);
        if (operation->takes_pointers && operation->action == MODIFY)
            operation->result = lower_pointer(lw, args[2]);
        break;
    }
}

/* Only arithmetic sees floating values as such. */
static Address as_operand_type(Lowering *lw, const AtomicOperation *operation, Address address) {
    if (type_is_floating(operation->type) && operation->op != LLVMAtomicRMWBinOpXchg)
        return address;
    bool is_plain = operation->type->kind == TYPE_POINTER ||
                    (type_is_floating(operation->type) && operation->action != COMPARE);
    if (is_plain && lw->edition->atomic_builtins_keep_types)
        return address;
    return ir_address_as(lw->b, address, ir_integer(lw->ir, (unsigned)operation->type->size * 8));
}

static void emit_exchange(Lowering *lw, LLVMAtomicOrdering failure_ordering, const void *subject) {
    const AtomicOperation *operation = subject;
    IrBuilder *b = lw->b;
    IrValue expected = ir_load(lw->b, operation->expected, "");
    IrValue desired = ir_load(lw->b, operation->operand, "");
    IrValue pair = atomic_exchange_if_equal(
        lw, operation->target,
        (Exchange){expected, desired, failure_ordering, !ir_is_null(operation->is_weak)});
    IrValue old = ir_extract_value(b, pair, 0, "");
    IrValue succeeded = ir_extract_value(b, pair, 1, "");
    IrBlock failed = append_block(lw, "cmpxchg.store_expected");
    IrBlock end = append_block(lw, "cmpxchg.continue");
    ir_cond_br(b, succeeded, end, failed);
    ir_position_at_end(b, failed);
    ir_store(b, old, operation->expected);
    ir_br(b, end);
    ir_position_at_end(b, end);
    store_scalar(lw, succeeded, lvalue_at(lw, operation->result, operation->expr->type));
}

/* A failure writes nothing, so an order that only a write can have counts as relaxed. */
static void emit_for_failure_order(Lowering *lw, const AtomicOperation *operation) {
    IrValue order = operation->failure_order;
    if (ir_is_const_int(order)) {
        uint64_t value = LLVMConstIntGetZExtValue(order.ref);
        if (value > ORDER_ACQUIRE && value != ORDER_SEQUENTIAL)
            order = ir_const_int(order.type, ORDER_RELAXED);
    }
    atomic_for_order(lw, order, &(OrderedOperation){CAN_READ, "_fail", emit_exchange, operation});
}

static void emit_comparison(Lowering *lw, AtomicOperation operation) {
    IrValue is_weak = operation.is_weak;
    if (ir_is_const_int(is_weak)) {
        emit_for_failure_order(lw, &operation);
        return;
    }
    IrBlock arms[2];
    arms[false] = append_block(lw, "cmpxchg.strong");
    arms[true] = append_block(lw, "cmxchg.weak"); /* clang's spelling */
    IrBlock end = append_block(lw, "cmpxchg.continue");
    LLVMAddCase(ir_switch(lw->b, is_weak, arms[true]), ir_const_null(is_weak.type).ref,
                arms[false]);
    for (size_t weak = 0; weak < COUNT(arms); weak++) {
        ir_position_at_end(lw->b, arms[weak]);
        operation.is_weak = ir_const_int(is_weak.type, (int64_t)weak);
        emit_for_failure_order(lw, &operation);
        ir_br(lw->b, end);
    }
    ir_position_at_end(lw->b, end);
}

static void emit_operation(Lowering *lw, LLVMAtomicOrdering ordering, const void *subject) {
    AtomicOperation operation = *(const AtomicOperation *)subject;
    operation.target.ordering = ordering;
    AtomicAccess target = operation.target;
    const IrType *i8 = lw->ir->i8;
    switch (operation.action) {
    case LOAD: ir_store(lw->b, atomic_read(lw, target, ""), operation.result); break;
    case STORE: atomic_write(lw, target, ir_load(lw->b, operation.operand, "")); break;
    case CLEAR: atomic_write(lw, target, ir_const_null(i8)); break;
    case COMPARE: emit_comparison(lw, operation); break;
    case TEST_AND_SET: {
        IrValue old = atomic_modify(lw, target, LLVMAtomicRMWBinOpXchg, ir_const_int(i8, 1));
        IrValue was_set = ir_test_not_null(lw->b, old, "tobool");
        ir_store(lw->b, scalar_to_memory(lw, was_set, operation.expr->type), operation.result);
        break;
    }
    default: {
        IrValue operand = ir_load(lw->b, operation.operand, "");
        IrValue value = atomic_modify(lw, target, operation.op, operand);
        if (operation.action == MODIFY_THEN_READ)
            value = atomic_recompute(lw, operation.op, value, operand);
        ir_store(lw->b, value, operation.result);
        break;
    }
    }
}

static bool needs_library(const AtomicOperation *operation) {
    uint64_t size = operation->type->size;
    return size & (size - 1) || size > 16;
}

static IrValue call_library(Lowering *lw, const AtomicOperation *operation, IrValue order) {
    uint64_t size = operation->type->size;
    IrValue object = operation->target.address.pointer, operand = operation->operand.pointer,
            result = operation->result.pointer;
    switch (operation->action) {
    case LOAD: return atomic_call_library(lw, "load", size, IR_VALUES(object, result, order));
    case STORE: return atomic_call_library(lw, "store", size, IR_VALUES(object, operand, order));
    case MODIFY:
        return atomic_call_library(lw, "exchange", size, IR_VALUES(object, operand, result, order));
    default:
        return atomic_call_library(lw, "compare_exchange", size,
                                   IR_VALUES(object, operation->expected.pointer, operand, order,
                                             operation->failure_order));
    }
}

static OrderingSet orderings_of(Action action) {
    return action == LOAD                       ? CAN_READ
           : action == STORE || action == CLEAR ? CAN_WRITE
                                                : CAN_READ_AND_WRITE;
}

static void initialize(Lowering *lw, const Expr *expr, Address address) {
    const Expr *value = expr->builtin.args.items[1];
    LValue target = lvalue_at(lw, address, expr->builtin.args.items[0]->type->pointee);
    if (type_is_aggregate(value->type))
        lower_aggregate(lw, value, slot_for(target));
    else
        atomic_store(lw, lower_any(lw, value, NO_SLOT, false), target, true);
}

RValue lower_atomic_operation(Lowering *lw, const Expr *expr) {
    AtomicOperation operation = identify(lw, expr);
    const Expr *pointer = expr->builtin.args.items[0];
    Address address = lower_pointer(lw, pointer);
    if (operation.action == INITIALIZE) {
        initialize(lw, expr, address);
        return NO_RESULT;
    }
    IrValue order = lower_scalar(lw, order_argument(&operation));
    lower_operands(lw, &operation);
    operation.target.address = as_operand_type(lw, &operation, address);

    bool has_result = !type_is_void(expr->type);
    if (operation.action == COMPARE)
        operation.result = temporary(lw, expr->type, "cmpxchg.bool");
    else if (has_result)
        operation.result = temporary(
            lw, operation.action == TEST_AND_SET ? operation.type : pointer->type->pointee,
            "atomic-temp");
    Address *places[] = {&operation.expected, &operation.operand, &operation.result};
    for (size_t i = 0; i < COUNT(places) - (operation.action == COMPARE); i++)
        if (places[i]->pointer.ref)
            *places[i] = as_operand_type(lw, &operation, *places[i]);
    if (!needs_library(&operation))
        atomic_for_order(
            lw, order,
            &(OrderedOperation){orderings_of(operation.action), "", emit_operation, &operation});
    else if (operation.action == COMPARE)
        return rvalue_scalar(call_library(lw, &operation, order));
    else
        call_library(lw, &operation, order);
    if (!has_result)
        return NO_RESULT;
    const IrType *stored = lower_memory_type(lw->module, expr->type);
    return load_temporary(lw, ir_address_as(lw->b, operation.result, stored), expr->type);
}
