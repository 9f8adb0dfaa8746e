/* The __sync builtins, which are sequentially consistent and work on integers, and fences. */
#include "lower/access.h"
#include "lower/builtin/atomic.h"
#include "lower/expr.h"

static AtomicAccess lower_target(const BuiltinCall *call) {
    uint64_t size = call->args[0]->type->pointee->size;
    Address address = lower_pointer(call->lw, call->args[0]);
    if (address.alignment < size)
        address.alignment = (unsigned)size;
    address = ir_address_as(call->lw->b, address, ir_integer(call->lw->ir, (unsigned)size * 8));
    return (AtomicAccess){address, SEQUENTIAL, false};
}

static IrValue lower_operand(const BuiltinCall *call, size_t index) {
    IrValue value = builtin_argument(call, index);
    return bits_of(call->lw, scalar_to_memory(call->lw, value, call->args[index]->type));
}

static RValue result_from_bits(const BuiltinCall *call, IrValue bits) {
    bits = scalar_from_memory(call->lw, bits, call->expr->type);
    return rvalue_scalar(value_from_bits(call->lw, bits, builtin_result_type(call)));
}

static RValue lower_fetch_first(const BuiltinCall *call) {
    AtomicAccess target = lower_target(call);
    IrValue operand = lower_operand(call, 1);
    return result_from_bits(call, atomic_modify(call->lw, target, call->builtin->variant, operand));
}

static RValue lower_fetch_after(const BuiltinCall *call) {
    LLVMAtomicRMWBinOp op = call->builtin->variant;
    AtomicAccess target = lower_target(call);
    IrValue operand = lower_operand(call, 1);
    IrValue old = atomic_modify(call->lw, target, op, operand);
    return result_from_bits(call, atomic_recompute(call->lw, op, old, operand));
}

/* The members of an exchange's result. */
enum { OLD_VALUE, SUCCESS };

static RValue lower_compare_and_swap(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    AtomicAccess target = lower_target(call);
    IrValue expected = lower_operand(call, 1);
    IrValue desired = lower_operand(call, 2);
    IrValue pair =
        atomic_exchange_if_equal(lw, target, (Exchange){expected, desired, SEQUENTIAL, false});
    IrValue member = ir_extract_value(lw->b, pair, call->builtin->variant, "");
    if (call->builtin->variant == OLD_VALUE)
        return result_from_bits(call, member);
    return rvalue_scalar(ir_int_cast(lw->b, member, builtin_result_type(call), false, ""));
}

static RValue lower_lock_release(const BuiltinCall *call) {
    AtomicAccess target = lower_target(call);
    target.ordering = LLVMAtomicOrderingRelease;
    unsigned width = (unsigned)call->args[0]->type->pointee->size * 8;
    atomic_write(call->lw, target, ir_const_null(ir_integer(call->lw->ir, width)));
    return NO_RESULT;
}

enum { BETWEEN_THREADS, WITHIN_THREAD };

static void emit_fence(Lowering *lw, LLVMAtomicOrdering ordering, const void *subject) {
    const Builtin *builtin = subject;
    ir_adopt(lw->b, LLVMBuildFence(lw->b->llvm, ordering, builtin->variant == WITHIN_THREAD, ""),
             lw->ir->void_type, NULL, 0);
}

static RValue lower_fence(const BuiltinCall *call) {
    IrValue order =
        call->count ? builtin_argument(call, 0) : ir_const_int(call->lw->ir->i32, ORDER_SEQUENTIAL);
    atomic_for_order(call->lw, order,
                     &(OrderedOperation){CAN_ACQUIRE | CAN_RELEASE, "", emit_fence, call->builtin});
    return NO_RESULT;
}

#define SIZES "_1 _2 _4 _8 _16 "

const Builtin sync_builtins[] = {
    {"__sync_fetch_and_add", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpAdd},
    {"__sync_fetch_and_sub", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpSub},
    {"__sync_fetch_and_or", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpOr},
    {"__sync_fetch_and_and", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpAnd},
    {"__sync_fetch_and_xor", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpXor},
    {"__sync_fetch_and_nand", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpNand},
    {"__sync_fetch_and_min", "", lower_fetch_first, NULL, LLVMAtomicRMWBinOpMin},
    {"__sync_fetch_and_max", "", lower_fetch_first, NULL, LLVMAtomicRMWBinOpMax},
    {"__sync_fetch_and_umin", "", lower_fetch_first, NULL, LLVMAtomicRMWBinOpUMin},
    {"__sync_fetch_and_umax", "", lower_fetch_first, NULL, LLVMAtomicRMWBinOpUMax},
    {"__sync_lock_test_and_set", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpXchg},
    {"__sync_swap", SIZES, lower_fetch_first, NULL, LLVMAtomicRMWBinOpXchg},
    {"__sync_add_and_fetch", SIZES, lower_fetch_after, NULL, LLVMAtomicRMWBinOpAdd},
    {"__sync_sub_and_fetch", SIZES, lower_fetch_after, NULL, LLVMAtomicRMWBinOpSub},
    {"__sync_or_and_fetch", SIZES, lower_fetch_after, NULL, LLVMAtomicRMWBinOpOr},
    {"__sync_and_and_fetch", SIZES, lower_fetch_after, NULL, LLVMAtomicRMWBinOpAnd},
    {"__sync_xor_and_fetch", SIZES, lower_fetch_after, NULL, LLVMAtomicRMWBinOpXor},
    {"__sync_nand_and_fetch", SIZES, lower_fetch_after, NULL, LLVMAtomicRMWBinOpNand},
    {"__sync_val_compare_and_swap", SIZES, lower_compare_and_swap, NULL, OLD_VALUE},
    {"__sync_bool_compare_and_swap", SIZES, lower_compare_and_swap, NULL, SUCCESS},
    {"__sync_lock_release", SIZES, lower_lock_release, NULL, 0},
    {"__sync_synchronize", "", lower_fence, NULL, BETWEEN_THREADS},
    {"__atomic_thread_fence", "", lower_fence, NULL, BETWEEN_THREADS},
    {"__c11_atomic_thread_fence", "", lower_fence, NULL, BETWEEN_THREADS},
    {"__atomic_signal_fence", "", lower_fence, NULL, WITHIN_THREAD},
    {"__c11_atomic_signal_fence", "", lower_fence, NULL, WITHIN_THREAD},
    {0},
};
