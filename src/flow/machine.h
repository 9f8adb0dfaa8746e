/* The explorer's private parts: a state, and the rules that take it past one step. Values that are
 * passed in are resolved. A rule that finds a fault reports it and lets the path go on. */
#ifndef FLOW_MACHINE_H
#define FLOW_MACHINE_H

#include "flow/explore.h"
#include "flow/state.h"

typedef struct {
    Arena *arena;
    Program *program;
    const Exploration *exploration;
    const Licence *licence;
    State state;
    Step *step;
    LLVMValueRef where;   /* the step's instruction, or an argument on entry */
    bool touched_locals;  /* a pointer in a local was used, or two into one compared */
    bool is_pool_message; /* the current step is, and has been performed */
    Map reported;
    Explored result;
} Machine;

/* machine.c */

void machine_report(Machine *m, FaultKind kind, const Node *subject, int surplus,
                    const char *message);
void machine_doubt(Machine *m, const char *reason);
/* Where the list is cut short, the function is undecided and no fault on the path is certain. */
void machine_check_complete(Machine *m, const Slots *slots);
Value machine_read(const Machine *m, Operand operand);
Value machine_operand(const Machine *m, unsigned index);
LLVMTypeRef machine_operand_type(const Machine *m, unsigned index);
/* A pointer, or an integer that a calling convention may carry one in. */
bool machine_is_word(const Machine *m, LLVMTypeRef type);
Node *machine_node(const Machine *m, Value value);
/* NULL unless the value points into a local, or is an aggregate. */
Node *machine_local(const Machine *m, Value value);
/* The global or constant aggregate that a value points into, or NULL. */
LLVMValueRef machine_constant(const Machine *m, Value value);

/* ledger.c: objects and their counts. */

Value node_create(Machine *m, NodeKind kind, EventKind origin);
/* An object that is not ours; `type` is the pointer's, or NULL. */
Value object_borrowed(Machine *m, EventKind origin, const Type *type);
Value object_owned(Machine *m, EventKind origin, const Type *type);
/* A truth value that nothing is known of. */
Value truth_unknown(Machine *m);
Event *ledger_record(Machine *m, Node *node, EventKind kind);

void ledger_use(Machine *m, Value value);
/* A use of what may be an __unsafe_unretained capture or element. */
void ledger_use_unowned(Machine *m, Value value);
void ledger_retain(Machine *m, Value value);
/* Gives up one retain: by EVENT_RELEASE, EVENT_CONSUME and so on. */
void ledger_give(Machine *m, Value value, EventKind how);
/* Changes the count unchecked. With a guess, the change is made only if that says __strong. */
void ledger_transfer(Machine *m, Value value, int change, EventKind how, Guess *guess);
void ledger_autorelease(Machine *m, Value value);
/* Sets flags on an object, or on those that an aggregate or a local holds. */
void ledger_mark(Machine *m, Value value, NodeFlag flags);
void ledger_maybe_give(Machine *m, Value value);
Value ledger_push_pool(Machine *m);
void ledger_pop_pool(Machine *m, Value token);

/* An exception has been thrown: excuses what ARC lets it leak. */
void ledger_unwind(Machine *m);
/* The node is out of reach: reports a deficit, and returns whether retains are left over. */
bool ledger_settle(Machine *m, NodeId id);
void ledger_report_leak(Machine *m, NodeId id);
/* The current call may throw straight to the caller. */
void ledger_audit_unwinding(Machine *m);

/* unmanaged.c: bridged casts and __unsafe_unretained. An excuse that is used is spent. */

Excuses unmanaged_excuses(const Machine *m, Origin origin);
bool unmanaged_excuses_surplus(Machine *m, Node *node, int amount);
bool unmanaged_excuses_deficit(Machine *m, Node *node, int amount);
bool unmanaged_excuses_death(Machine *m, Certainty certainty);
/* Whether it is the programmer who uses a block literal after its scope. */
bool unmanaged_excuses_literal(Machine *m);
/* The node is settled on a path that returns: reports a cast that has left no trace. */
void unmanaged_check_required(Machine *m, NodeId id);
/* Whoever kept the object alive need no longer do so, unless the programmer relies on that. */
void unmanaged_disown(Machine *m, Value value);
/* The value is put where it holds no retain. */
void unmanaged_note_unowned_copy(Machine *m, Value value);
/* The value is passed, returned or stored as that type, which may be NULL. */
void unmanaged_note_use_as(Machine *m, Value value, const Type *type);

/* memory.c */

typedef enum {
    STORE_AS_DECLARED, /* strong if the memory is declared or guessed to be */
    STORE_STRONG,
} StoreKind;

/* A local's word as it was last seen, whoever may have changed it since. */
Value memory_peek(const Machine *m, Value address);
/* Whether two elements of a local hold the same, or objects that have come about alike. */
bool memory_is_alike(const Machine *m, Value first, Value second, int64_t size);
/* Whether a local's contents change anywhere past that address. */
bool memory_changes_after(const Machine *m, Value address);
/* Writes to a local, without regard to what was there. */
void memory_poke(Machine *m, Value address, int64_t size, Value value);
Value memory_load(Machine *m, Value address);
void memory_store(Machine *m, Value address, Value value, StoreKind kind);
/* The path has learnt what is there. */
void memory_assume_holds(Machine *m, Value address, Value value);
/* With zeros, unknown bytes or garbage. */
void memory_fill(Machine *m, Value address, int64_t size, Value value);
void memory_copy(Machine *m, Value to, Value from, int64_t size);
/* Makes it safe to access `size` bytes, and checks that their object is alive. */
Value memory_locate(Machine *m, Value address, int64_t size);
/* The declared type of the scalar there, or NULL. */
const Type *memory_type_at(const Machine *m, Value address);
/* Code that we cannot see gets this pointer, whose declared type may be NULL. */
void memory_expose(Machine *m, Value pointer, const Type *type);
/* Such code has run. */
void memory_invalidate(Machine *m);
/* Checks that no weak slot is still registered in a range of a local. */
void memory_check_unregistered(Machine *m, Value address, int64_t size, const char *message);

/* runtime.c: the ARC runtime, and the struct helpers that are built from it. */

Value runtime_perform(Machine *m, OperationKind kind);
void runtime_claim(Machine *m, OperationKind kind, Value result);
void runtime_apply_helper(Machine *m, const StructHelper *helper, Value to, Value from);
/* Older runtimes make a pool by messages. Returns whether the current send is one of those. */
bool runtime_perform_pool_message(Machine *m);
/* Whether the slot is fit for use as a weak one; reports it if not. */
bool weak_check(Machine *m, Value slot);

/* blocks.c: the Blocks runtime. */

bool block_is_literal(const Machine *m, Value pointer);
/* If the pointer is to a block literal, someone may copy it; returns whether it is. */
bool block_expose(Machine *m, Value pointer);
Value block_retain(Machine *m, Value block);
void block_field_assign(Machine *m, Value slot, Value object, int64_t flags);
void block_field_dispose(Machine *m, Value object, int64_t flags);
/* What the helpers of a __block variable on the stack manage; NULL if it is none. */
const Slots *byref_slots(Machine *m, Value pointer);
/* A number is stored that is narrower than a word, as the flags in either header are. */
void block_note_flags(Machine *m, Value address, Value flags);
/* Takes every __block variable to have been captured already, so that states differ less. */
void byrefs_assume_moved(Machine *m);
/* The function destroys that slot of a local, which may be a block or a __block variable. */
void block_note_destruction(Machine *m, Value slot, SlotKind kind);
/* The pointer is about to outlive the function. */
void block_check_escape(Machine *m, Value pointer);

/* passing.c: what changes hands at a call, on either side of it. */

const Passing *passing_at(const Convention *convention, unsigned index);
/* An argument on entry, or a call's result. */
Value passing_receive(Machine *m, const Passing *passing, LLVMValueRef value, EventKind origin);
/* Fills memory with what it owns when it comes from the other side. */
void passing_receive_slots(Machine *m, Value address, const Slots *slots, EventKind origin);
void passing_hand_over(Machine *m, const Passing *passing, LLVMValueRef operand, Value value,
                       EventKind how);
void passing_hand_over_slots(Machine *m, Value address, const Slots *slots, EventKind how);

/* call.c */

/* What happens whether the call returns or throws, and then what happens if it returns. */
void call_begin(Machine *m);
void call_finish(Machine *m);
bool call_may_throw(const Step *step);

/* entry.c: the function's own side of its convention. */

void function_enter(Machine *m);
void function_return(Machine *m);
/* Notes that the value, or the slot, came from the first argument and is being destroyed. */
void discover_object(Machine *m, Value object, SlotKind kind);
void discover_slot(Machine *m, Value slot, SlotKind kind);

/* step.c: everything else that does not split a path. */

void step_perform(Machine *m);
/* Evaluates the current GEP, taking `choice` for an index that is unknown. `choices` gets how many
 * there are, which is 1 unless the GEP picks from a local array. */
Value step_address(Machine *m, int64_t choice, int64_t *choices);
Value step_load(Machine *m, Value address, LLVMTypeRef type);
/* For what we do not follow: the objects in an aggregate are lost, and may come out again. */
Value step_give_up(Machine *m);
/* A new value of that type, of which nothing is known. */
Value value_unknown(Machine *m, LLVMTypeRef type, EventKind origin);

/* atomic.c: the current step exchanges a word. Each returns the instruction's result. */

Value atomic_exchange(Machine *m);
Value atomic_compare_exchange(Machine *m, bool succeeds);

/* arithmetic.c */

Value step_arithmetic(Machine *m);
Value step_convert(Machine *m);
Value step_compare(Machine *m);

/* audit.c: what is left over where a path leaves things behind. */

/* Of the nodes that `renumbered` drops on the way into a segment. Returns one that the path is to
 * carry along as the program's `lost`, or 0. */
NodeId audit_unreached(Machine *m, const Segment *segment, const NodeId *renumbered);
/* The path goes round a loop again, or is about to be given up in one. */
void audit_pass(Machine *m, const Segment *header);
void audit_unfinished_loop(Machine *m);
void audit_return(Machine *m);
void audit_resume(Machine *m);

#endif
