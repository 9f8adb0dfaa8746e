/* ARC's operations. All go through arc_call, which records the reason and the location.
 * Operations on a constant nil emit nothing. Results keep the operand's IR type. */
#ifndef LOWER_ARC_H
#define LOWER_ARC_H

#include "lower/cleanup.h"

typedef enum {
    ARC_RETAIN,
    ARC_RETAIN_BLOCK,
    ARC_RELEASE,
    ARC_AUTORELEASE,
    ARC_RETAIN_AUTORELEASE,
    ARC_AUTORELEASE_RETURN,
    ARC_RETAIN_AUTORELEASE_RETURN,
    ARC_RETAIN_RETURNED,
    ARC_CLAIM_RETURNED,
    ARC_STORE_STRONG,
    ARC_INIT_WEAK,
    ARC_STORE_WEAK,
    ARC_LOAD_WEAK,
    ARC_LOAD_WEAK_RETAINED,
    ARC_COPY_WEAK,
    ARC_MOVE_WEAK,
    ARC_DESTROY_WEAK,
    ARC_POOL_PUSH,
    ARC_POOL_POP,
    ARC_USE,
    ARC_NOOP_USE,
    ARC_OPERATION_COUNT,
} ArcOperation;

/* Whether the optimiser may release an object before the place where its release stands. */
typedef enum { LIFETIME_IMPRECISE, LIFETIME_PRECISE } Precision;

IrCallee arc_function(ModuleLowering *ml, ArcOperation operation);
IrValue arc_call(Lowering *lw, ArcOperation operation, const IrValue *arguments, size_t count,
                 Reason reason);
/* An operation that takes an object and gives it back. */
IrValue arc_apply(Lowering *lw, ArcOperation operation, IrValue object, Reason reason);
/* Records the reason for a call that is made another way, such as _Block_object_assign. */
void arc_record(Lowering *lw, LLVMValueRef call, Reason reason);
bool arc_is_call_to(const Lowering *lw, LLVMValueRef instruction, ArcOperation operation);

/* Copies a block, in a way that the optimiser may undo, and retains anything else. */
Owned arc_retain(Lowering *lw, const Type *type, IrValue object, Reason reason);
Owned arc_retain_object(Lowering *lw, IrValue object, Reason reason);
Owned arc_copy_block(Lowering *lw, IrValue block, Reason reason);
void arc_release(Lowering *lw, Owned object, Precision precision, Reason reason);
/* Releases at the end of the full expression. */
IrValue arc_release_later(Lowering *lw, Owned object, Reason reason);
/* Leaving the expression early releases an object that is waiting to be consumed. Clang has no
 * such guard, so it is there only in editions that correct this. */
Guard arc_guard_pending(Lowering *lw, Owned object);
IrValue arc_autorelease(Lowering *lw, Owned object, Reason reason);
IrValue arc_retain_autorelease(Lowering *lw, const Type *type, IrValue object, Reason reason);
/* Keeps the objects alive up to here, for the optimiser. */
void arc_use(Lowering *lw, const IrValue *objects, size_t count, Reason reason);

/* Assignment to a __strong lvalue. Returns the value as stored. */
IrValue arc_store_strong(Lowering *lw, LValue target, IrValue object, Reason reason);
/* The same for an object that is already retained. */
void arc_replace_strong(Lowering *lw, LValue target, Owned object, Reason reason);
void arc_call_store_strong(Lowering *lw, Address slot, IrValue object, Reason reason);
void arc_destroy_strong(Lowering *lw, Address slot, Precision precision, Reason reason);

void arc_init_weak(Lowering *lw, Address slot, IrValue object, Reason reason);
/* Returns what the slot then holds, as an id. */
IrValue arc_store_weak(Lowering *lw, Address slot, IrValue object, Reason reason);
IrValue arc_load_weak(Lowering *lw, Address slot, Reason reason);
Owned arc_load_weak_retained(Lowering *lw, Address slot, Reason reason);
void arc_copy_weak(Lowering *lw, Address to, Address from, Reason reason);
void arc_move_weak(Lowering *lw, Address to, Address from, Reason reason);
void arc_destroy_weak(Lowering *lw, Address slot, Reason reason);

/* --- Results of calls and of this function (arc/result.c) --- */

/* Takes the result of a call that was just emitted at +1, or at +0 without the pool. */
Owned arc_reclaim_result(Lowering *lw, IrValue result);
IrValue arc_claim_result_unsafely(Lowering *lw, IrValue result);
/* Hands the +1 value about to be returned to the caller at +0. */
IrValue arc_return_autoreleased(Lowering *lw, Owned result);

/* --- Expressions, evaluated for a given ownership (arc/expr.c) --- */

Owned arc_lower_retained(Lowering *lw, const Expr *expr, Reason reason);
/* Kept alive by the autorelease pool. */
IrValue arc_lower_autoreleased(Lowering *lw, const Expr *expr, Reason reason);
/* Not kept alive at all: for an __unsafe_unretained destination. */
IrValue arc_lower_unretained(Lowering *lw, const Expr *expr);
/* One of the four ARC casts. */
IrValue arc_lower_cast(Lowering *lw, const Expr *cast, bool is_ignored);
/* `=` on an lvalue that has ownership, which is left in `target`. */
IrValue arc_lower_assignment(Lowering *lw, const Expr *assignment, bool is_ignored, LValue *target);

#endif
