#include "lower/builtin/atomic.h"
#include "lower/call.h"
#include "lower/runtime_call.h"

static const struct {
    const char *block;
    LLVMAtomicOrdering ordering;
    OrderingSet needs;
    MemoryOrder first, last;
} orderings[] = {
    {"monotonic", LLVMAtomicOrderingMonotonic, CAN_RELAX, ORDER_RELAXED, ORDER_RELAXED},
    {"acquire", LLVMAtomicOrderingAcquire, CAN_ACQUIRE, ORDER_CONSUME, ORDER_ACQUIRE},
    {"release", LLVMAtomicOrderingRelease, CAN_RELEASE, ORDER_RELEASE, ORDER_RELEASE},
    {"acqrel", LLVMAtomicOrderingAcquireRelease, CAN_ACQUIRE | CAN_RELEASE, ORDER_ACQUIRE_RELEASE,
     ORDER_ACQUIRE_RELEASE},
    {"seqcst", SEQUENTIAL, 0, ORDER_SEQUENTIAL, ORDER_SEQUENTIAL},
};

static LLVMValueRef finish_access(LLVMValueRef instruction, AtomicAccess access) {
    LLVMSetAlignment(instruction, access.address.alignment);
    LLVMSetVolatile(instruction, access.is_volatile);
    return instruction;
}

IrValue atomic_read(Lowering *lw, AtomicAccess access, const char *name) {
    IrValue value = ir_load(lw->b, access.address, name);
    LLVMSetOrdering(finish_access(value.ref, access), access.ordering);
    return value;
}

LLVMValueRef atomic_write(Lowering *lw, AtomicAccess access, IrValue value) {
    LLVMValueRef store = finish_access(ir_store(lw->b, value, access.address), access);
    LLVMSetOrdering(store, access.ordering);
    return store;
}

IrValue atomic_modify(Lowering *lw, AtomicAccess access, LLVMAtomicRMWBinOp op, IrValue operand) {
    IrValue pointer = ir_address_as(lw->b, access.address, operand.type).pointer;
    LLVMValueRef old =
        LLVMBuildAtomicRMW(lw->b->llvm, op, pointer.ref, operand.ref, access.ordering, false);
    return ir_adopt(lw->b, finish_access(old, access), operand.type, IR_VALUES(pointer, operand));
}

static IrValue keep_if(IrBuilder *b, LLVMIntPredicate test, IrValue old, IrValue operand) {
    return ir_select(b, ir_icmp(b, test, old, operand, "tst"), old, operand, "newval");
}

static IrValue apply(IrBuilder *b, LLVMOpcode opcode, IrValue old, IrValue operand) {
    return ir_binary(b, opcode, IR_NO_FLAGS, old, operand, "");
}

IrValue atomic_recompute(Lowering *lw, LLVMAtomicRMWBinOp op, IrValue old, IrValue operand) {
    IrBuilder *b = lw->b;
    switch (op) {
    case LLVMAtomicRMWBinOpAdd: return apply(b, LLVMAdd, old, operand);
    case LLVMAtomicRMWBinOpSub: return apply(b, LLVMSub, old, operand);
    case LLVMAtomicRMWBinOpAnd: return apply(b, LLVMAnd, old, operand);
    case LLVMAtomicRMWBinOpOr: return apply(b, LLVMOr, old, operand);
    case LLVMAtomicRMWBinOpXor: return apply(b, LLVMXor, old, operand);
    case LLVMAtomicRMWBinOpFAdd: return apply(b, LLVMFAdd, old, operand);
    case LLVMAtomicRMWBinOpFSub: return apply(b, LLVMFSub, old, operand);
    case LLVMAtomicRMWBinOpNand:
        return apply(b, LLVMXor, apply(b, LLVMAnd, old, operand), ir_const_ones(old.type));
    case LLVMAtomicRMWBinOpMax: return keep_if(b, LLVMIntSGT, old, operand);
    case LLVMAtomicRMWBinOpMin: return keep_if(b, LLVMIntSLT, old, operand);
    case LLVMAtomicRMWBinOpUMax: return keep_if(b, LLVMIntUGT, old, operand);
    case LLVMAtomicRMWBinOpUMin: return keep_if(b, LLVMIntULT, old, operand);
    default: refuse(lw->module, NO_LOC, "the new value of an atomic floating minimum or maximum");
    }
}

IrValue atomic_exchange_if_equal(Lowering *lw, AtomicAccess access, Exchange exchange) {
    const IrType *type = exchange.expected.type;
    IrValue pointer = ir_address_as(lw->b, access.address, type).pointer;
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(lw->b->llvm, pointer.ref, exchange.expected.ref,
                                               exchange.desired.ref, access.ordering,
                                               exchange.failure_ordering, false);
    LLVMSetWeak(pair, exchange.is_weak);
    return ir_adopt(lw->b, finish_access(pair, access),
                    ir_struct(lw->ir, IR_TYPES(type, lw->ir->i1), false),
                    IR_VALUES(pointer, exchange.expected, exchange.desired));
}

IrValue atomic_call_library(Lowering *lw, const char *name, uint64_t size, const IrValue *arguments,
                            size_t count) {
    ModuleLowering *ml = lw->module;
    TypeTable *types = ml->unit->types;
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(ir_const_int(lw->ir->intptr, (int64_t)size)),
                      type_size_t(types));
    for (size_t i = 0; i < count; i++)
        call_add_argument(lw, &args, rvalue_scalar(arguments[i]),
                          arguments[i].type->kind == IR_POINTER ? type_void_pointer(types)
                                                                : type_builtin(types, TYPE_INT));
    TypeKind result = string_equal(name, "compare_exchange") ? TYPE_BOOL : TYPE_VOID;
    const Signature *signature =
        signature_of_call(ml, (SignatureRequest){.result = type_builtin(types, result)}, &args);
    IrValue callee = runtime_function(ml, arena_printf(lw->arena, "__atomic_%s", name),
                                      signature_ir_type(signature))
                         .pointer;
    ir_add_function_attribute(lw->ir, callee.ref, "nounwind");
    ir_add_function_attribute(lw->ir, callee.ref, "willreturn");
    return call_emit(lw, &(Call){signature, callee, .args = &args}, NULL).scalar;
}

static bool allows(const OrderedOperation *operation, size_t row) {
    return (operation->allowed & orderings[row].needs) == orderings[row].needs;
}

/* An unknown order counts as relaxed. */
static void switch_on_order(Lowering *lw, IrValue order, const OrderedOperation *operation) {
    IrBuilder *b = lw->b;
    IrBlock blocks[COUNT(orderings)] = {0};
    for (size_t i = 0; i < COUNT(orderings); i++)
        if (allows(operation, i))
            blocks[i] = append_block(
                lw, arena_printf(lw->arena, "%s%s", orderings[i].block, operation->block_suffix));
    IrBlock end = append_block(lw, "atomic.continue");
    order = ir_int_cast(b, order, lw->ir->i32, false, "");
    LLVMValueRef choice = ir_switch(b, order, blocks[0] ? blocks[0] : end);
    for (size_t i = 0; i < COUNT(orderings); i++) {
        if (!blocks[i])
            continue;
        for (unsigned value = orderings[i].first; i && value <= orderings[i].last; value++)
            LLVMAddCase(choice, ir_const_int(order.type, value).ref, blocks[i]);
        ir_position_at_end(b, blocks[i]);
        operation->emit(lw, orderings[i].ordering, operation->subject);
        ir_br(b, end);
    }
    ir_position_at_end(b, end);
}

void atomic_for_order(Lowering *lw, IrValue order, const OrderedOperation *operation) {
    if (!ir_is_const_int(order)) {
        switch_on_order(lw, order, operation);
        return;
    }
    uint64_t value = LLVMConstIntGetZExtValue(order.ref);
    for (size_t i = 0; i < COUNT(orderings); i++)
        if (orderings[i].first <= value && value <= orderings[i].last && allows(operation, i))
            operation->emit(lw, orderings[i].ordering, operation->subject);
}
