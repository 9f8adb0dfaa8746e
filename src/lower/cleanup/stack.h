/* The inside of the cleanup stack, shared by the files of this folder alone. */
#ifndef LOWER_CLEANUP_STACK_H
#define LOWER_CLEANUP_STACK_H

#include "lower/unwind.h"

typedef enum {
    SCOPE_CLEANUP,
    SCOPE_CATCH,
    SCOPE_TERMINATE, /* around a cleanup that runs while unwinding: nothing may escape it */
    SCOPE_FILTER,    /* around a function with `throw()`, before C++17 */
} ScopeKind;

/* A jump that ends after this cleanup, at `block`. */
typedef struct {
    unsigned index;
    IrBlock block;
} Exit;

typedef VEC(Exit) ExitVec;

/* A cleanup, and where its operands were spilled if it was pushed under a condition. */
typedef struct {
    Cleanup cleanup;
    Address spilled_address, spilled_values[2];
    Address flag; /* says whether it applies, if that is known only at run time */
} GuardedCleanup;

typedef struct {
    ScopeKind kind;
    ScopeDepth enclosing_exit, enclosing_unwind; /* the next scopes out on each kind of path */
    IrBlock landing_pad, dispatch;               /* made when first needed */

    GuardedCleanup action;
    bool is_active, tests_flag_on_exit, tests_flag_on_unwind;
    VEC(Address) scratch;
    IrBlock entry; /* shared by all the jumps through it */
    ExitVec exits;
    Map jumps; /* the blocks that they go to, whether they end here or pass on */
    size_t outer_forward_jumps;

    const CatchHandler *handlers;
    size_t handler_count;
} Scope;

/* A goto whose label has not been seen, so that the cleanups it leaves are not yet known. */
typedef struct {
    Exit target; /* no block once it has arrived */
    LLVMValueRef branch;
    IrBlock latest; /* the end of the last cleanup that it was threaded through, or NULL */
} ForwardJump;

typedef struct {
    ScopeDepth cleanup;
    LLVMValueRef dominator;
    bool lasts; /* until its region ends, whatever partial_end is called before that */
} Partial;

typedef struct CleanupStack {
    VEC(Scope *) scopes;
    ScopeDepth innermost_exit, innermost_unwind;
    ScopeDepth region; /* where the innermost CleanupScope begins */
    VEC(ForwardJump) forward_jumps;
    VEC(GuardedCleanup) extended;
    VEC(Partial) partials;
    const Conditional *outermost_conditional;
    bool has_saved_stack;
    unsigned last_target_index;
    Address destination_slot;
    IrBlock unreachable;
    LLVMValueRef funclet; /* the pad of the one being emitted, or NULL */
} CleanupStack;

static inline Scope *scope_at(const Lowering *lw, ScopeDepth depth) {
    return lw->cleanups->scopes.items[depth - 1];
}

static inline bool scope_is_unwound_to(const Scope *scope) {
    return scope->dispatch && ir_block_is_used(scope->dispatch);
}

Scope *stack_push(Lowering *lw, ScopeKind kind, CleanupPaths paths);
void stack_pop(Lowering *lw);

/* Emits and pops the innermost cleanup. If `continues`, the next one is popped straight after,
 * and control passes on to it. */
void pop_cleanup(Lowering *lw, bool continues);

/* conditional.c */
void store_before(Lowering *lw, LLVMValueRef instruction, IrValue value, Address address);
Address raise_flag(Lowering *lw);
void spill_operands(Lowering *lw, GuardedCleanup *action);
GuardedCleanup guard_if_conditional(Lowering *lw, Cleanup cleanup);
IrValue carry_past_cleanups(Lowering *lw, IrValue value);

/* Also those that last until their region ends. */
void end_all_partials(Lowering *lw, PartialMark mark);

/* One of the variables that steer exits and exceptions, made on first use. */
Address control_slot(Lowering *lw, Address *slot, const IrType *type, const char *name);
IrBlock cleanup_entry(Lowering *lw, Scope *scope);
/* Makes the jump enter the cleanup at `entry`, unless it already goes through one. */
void forward_jump_divert(Lowering *lw, const ForwardJump *jump, IrBlock entry);
void forward_jumps_trim(Lowering *lw);
void add_exit_case(Lowering *lw, LLVMValueRef exit_switch, Exit exit);

/* Where an exception goes when it reaches that depth. With funclets, NULL is the caller. */
IrBlock unwind_dispatch(Lowering *lw, ScopeDepth depth);
void unwind_finish_function(Lowering *lw);

/* Entering returns the enclosing funclet, for leaving to go back to. */
LLVMValueRef funclet_enter_cleanup(Lowering *lw);
void funclet_leave_cleanup(Lowering *lw, LLVMValueRef parent, IrBlock onward);
void funclet_emit_dispatch(Lowering *lw, const Scope *scope, Address exception_slot);

#endif
