/* Atomic instructions, for the three ways in which C asks for them. */
#ifndef LOWER_BUILTIN_ATOMIC_H
#define LOWER_BUILTIN_ATOMIC_H

#include "lower/builtin/internal.h"

#define SEQUENTIAL LLVMAtomicOrderingSequentiallyConsistent

/* C's memory_order. */
typedef enum {
    ORDER_RELAXED,
    ORDER_CONSUME,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQUIRE_RELEASE,
    ORDER_SEQUENTIAL,
} MemoryOrder;

typedef struct {
    Address address;
    LLVMAtomicOrdering ordering;
    bool is_volatile;
} AtomicAccess;

typedef struct {
    IrValue expected, desired;
    LLVMAtomicOrdering failure_ordering;
    bool is_weak;
} Exchange;

/* Which orderings an operation can have. Every one can be sequentially consistent. */
typedef enum {
    CAN_RELAX = 1,
    CAN_ACQUIRE = 2,
    CAN_RELEASE = 4,
    CAN_READ = CAN_RELAX | CAN_ACQUIRE,
    CAN_WRITE = CAN_RELAX | CAN_RELEASE,
    CAN_READ_AND_WRITE = CAN_READ | CAN_WRITE,
} OrderingSet;

IrValue atomic_read(Lowering *lw, AtomicAccess access, const char *name);
LLVMValueRef atomic_write(Lowering *lw, AtomicAccess access, IrValue value);
/* Returns the old value; atomic_recompute gives the new one from it. */
IrValue atomic_modify(Lowering *lw, AtomicAccess access, LLVMAtomicRMWBinOp op, IrValue operand);
IrValue atomic_recompute(Lowering *lw, LLVMAtomicRMWBinOp op, IrValue old, IrValue operand);
/* Returns the pair of the old value and whether it was replaced. */
IrValue atomic_exchange_if_equal(Lowering *lw, AtomicAccess access, Exchange exchange);

/* For an object that no instruction can move: calls __atomic_NAME with its size and these pointers
 * and orders. Only `compare_exchange` has a result. */
IrValue atomic_call_library(Lowering *lw, const char *name, uint64_t size, const IrValue *arguments,
                            size_t count);

typedef struct {
    OrderingSet allowed;
    const char *block_suffix;
    void (*emit)(Lowering *lw, LLVMAtomicOrdering ordering, const void *subject);
    const void *subject;
} OrderedOperation;

/* Emits the operation for a constant memory_order, or for each ordering under a switch. An order
 * that is not allowed emits nothing. */
void atomic_for_order(Lowering *lw, IrValue order, const OrderedOperation *operation);

#endif
