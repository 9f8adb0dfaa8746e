/* The one stack of things to do on the way out. It serves the end of a scope, break,
 * continue, goto, return, the arms of conditional expressions, and unwinding (unwind.h). */
#ifndef LOWER_CLEANUP_H
#define LOWER_CLEANUP_H

#include "lower/lowering.h"

typedef enum {
    ON_EXIT = 1,   /* when control leaves normally */
    ON_UNWIND = 2, /* when an exception passes */
    ON_EXIT_OR_UNWIND = ON_EXIT | ON_UNWIND,
} CleanupPaths;

/* Ends the life of the object of this type at this address. */
typedef void Destroyer(Lowering *lw, Address object, const Type *type, Reason reason);

typedef struct Cleanup Cleanup;
struct Cleanup {
    /* Called once for each copy of the cleanup's code: at most once for each kind of path. */
    void (*emit)(Lowering *lw, const Cleanup *cleanup);
    CleanupPaths paths;
    bool is_lifetime_marker; /* needs no landing pad by itself */

    /* For `emit` to use. The address and values are spilled if pushed under a condition. */
    Address address;
    IrValue values[2];
    const Type *type;
    Destroyer *destroyer;
    const void *data;
    Reason reason;

    /* Set by the stack. */
    SourceLoc loc; /* of a temporary; any other cleanup belongs to the end of its scope */
    bool is_unwinding;
    bool has_several_exits; /* a switch on the destination follows it */
};

void cleanups_begin_function(Lowering *lw);
/* Pops all but the cleanups of the parameters. */
void cleanups_leave_body(Lowering *lw);
/* Places the blocks that exits and exceptions share, after the function's own. */
void cleanups_finish_function(Lowering *lw);

ScopeDepth cleanup_depth(const Lowering *lw);
bool cleanups_do_more_than_end_lifetimes(const Lowering *lw);

/* Each returns the depth that names the new cleanup. */
ScopeDepth cleanup_push(Lowering *lw, Cleanup cleanup);
/* For something made inside an expression: in one arm of a conditional, it is guarded. */
ScopeDepth cleanup_push_temporary(Lowering *lw, Cleanup cleanup);
/* For a part that is already built while the whole is not. It runs on exits from the middle
 * of the expression, and is deactivated by the enclosing partial_end. */
ScopeDepth cleanup_push_partial(Lowering *lw, Cleanup cleanup);
/* The same, but in force from an earlier cleanup_placeholder, which it takes over. */
ScopeDepth cleanup_push_partial_from(Lowering *lw, Cleanup cleanup, LLVMValueRef dominator);
/* For a temporary that lasts to the end of the enclosing scope, such as a block literal's
 * captures: partial for now, and pushed again when the full expression ends. */
void cleanup_push_extended(Lowering *lw, Cleanup cleanup);
/* The same, but with no effect until the full expression ends. */
void cleanup_push_deferred(Lowering *lw, Cleanup cleanup);

/* The alloca serves only this cleanup, and goes, with its stores, if that is never emitted. */
void cleanup_own_scratch(Lowering *lw, ScopeDepth cleanup, Address scratch);
/* So do the flag and the spills that guard it under a condition. */
void cleanup_own_guard(Lowering *lw, ScopeDepth cleanup);

typedef size_t PartialMark;
PartialMark partial_begin(const Lowering *lw);
void partial_end(Lowering *lw, PartialMark mark);

/* A partial cleanup that is ended by itself, and leaves no trace if no path needs it. Guards end
 * in the reverse of their order. A zeroed one guards nothing. */
typedef struct {
    PartialMark end;
} Guard;

Guard guard_begin(Lowering *lw, Cleanup cleanup);
void guard_end(Lowering *lw, Guard guard);

/* For a cleanup that must be on the stack before its object exists. */
ScopeDepth cleanup_push_inactive(Lowering *lw, Cleanup cleanup);
void cleanup_activate(Lowering *lw, ScopeDepth cleanup, LLVMValueRef dominator);

/* The cleanup no longer applies from here on. `dominator` is an instruction that comes
 * before every path through it; cleanup_placeholder makes one, to be erased afterwards. */
void cleanup_deactivate(Lowering *lw, ScopeDepth cleanup, LLVMValueRef dominator);
LLVMValueRef cleanup_placeholder(Lowering *lw);

/* Emits and pops the innermost cleanup. */
void cleanup_pop(Lowering *lw);

/* A region whose cleanups run at its end: a C scope or a full expression. */
typedef struct {
    ScopeDepth depth, enclosing_depth;
    size_t extended_count;
    PartialMark partial;
    bool had_saved_stack;
} CleanupScope;

CleanupScope scope_enter(Lowering *lw);
bool scope_has_cleanups(const Lowering *lw, const CleanupScope *scope);
void scope_exit(Lowering *lw, const CleanupScope *scope);
/* Also keeps values that were computed in the scope usable after it. */
void scope_exit_keeping(Lowering *lw, const CleanupScope *scope, IrValue *values, size_t count);
/* True the first time that it is called in a scope: a VLA saves the stack once in each. */
bool scope_claim_stack_save(Lowering *lw);

/* --- Branches (jump.c) --- */

/* A target at the current depth. */
JumpTarget jump_target(Lowering *lw, const char *name);
JumpTarget jump_target_at(Lowering *lw, IrBlock block);
/* A target whose depth is not known yet; jump_target_arrive settles it at the current one. */
JumpTarget jump_target_ahead(Lowering *lw, const char *name);
void jump_target_arrive(Lowering *lw, JumpTarget *target);
/* For a label whose scope has ended: later jumps to it leave only what is still open. */
void jump_target_rescope(Lowering *lw, JumpTarget *target);
/* Branches to the target through the cleanups between. The position is then nowhere.
 * Returns the first branch, or NULL if the jump cannot be reached. */
LLVMValueRef jump_through_cleanups(Lowering *lw, JumpTarget target);
bool jump_could_need_cleanups(const Lowering *lw);
bool jump_needs_no_cleanups(const Lowering *lw, JumpTarget target);
/* The variable that tells a shared cleanup where to go next. */
Address cleanup_destination_slot(Lowering *lw);
IrBlock unreachable_block(Lowering *lw);

/* --- Code that runs only under a condition, within one full expression --- */

typedef struct {
    IrBlock start;
} Conditional;

/* Call it before the branch, then bracket each arm with begin and end. */
Conditional conditional_new(const Lowering *lw);
void conditional_begin(Lowering *lw, const Conditional *conditional);
void conditional_end(Lowering *lw, const Conditional *conditional);
bool is_in_conditional(const Lowering *lw);
/* Replaces the outermost conditional, as a statement expression must; returns the old one. */
const Conditional *conditional_exchange(Lowering *lw, const Conditional *conditional);
/* The branch that begins the outermost conditional. */
LLVMValueRef conditional_branch(const Lowering *lw);

#endif
