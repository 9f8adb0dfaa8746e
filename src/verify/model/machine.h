/* The model of the runtimes: a state, and the rules that take it past one step. The other headers
 * of this folder hold those rules. Values that are passed in are resolved. A rule that finds a
 * fault reports it and lets the path go on. */
#ifndef VERIFY_MODEL_MACHINE_H
#define VERIFY_MODEL_MACHINE_H

#include "verify/model/state.h"

enum {
    MAX_PASSES = 8, /* through a loop whose states do not repeat */
};

/* One run over a function's paths, and what it assumes. */
typedef struct {
    Program *program;
    const Convention *convention;
    SourceFacts facts;
    Oracle oracle;
    Map *guesses;          /* in the explorations' arena; they carry over to the next exploration */
    unsigned exact_states; /* if not 0: follow that many where paths meet, and join none */
    int64_t length;        /* that each variable-length array of pointers is taken to have */
    Slots *discovered; /* if set, gets the slots of the first argument that the function destroys */
    /* Counts may go below zero or be left over. They are compared with a reference's afterwards, so
     * no convention needs to be known. */
    bool counts_freely;
    bool ignores_stores; /* with free counts: only calls change them, whatever memory is __strong */
    bool is_reference;
    bool summarizes; /* where that pays (summary.h) */
} Exploration;

typedef struct {
    FindingVec findings;
    const char *doubt;          /* why the function is undecided even without a finding, or NULL */
    bool is_incomplete;         /* some paths were not followed */
    bool is_summarized;         /* so neither its findings nor its doubt can be trusted */
    bool has_unbound_call;      /* or the function is itself; so its counts may be off */
    bool trusts_storage;        /* a count is right only if storage is managed by hand */
    unsigned ends, normal_ends; /* the instructions that end such storage; without an exception */
    size_t work, budget;
    LifeGraph *lives;
} Explored;

typedef struct {
    Arena *arena;
    Program *program;
    const Exploration *exploration;
    const SourceFacts *facts;
    State state;
    Step *step;
    LLVMValueRef where;   /* the step's instruction, or an argument on entry */
    bool touched_locals;  /* a pointer in a local was used, or two into one compared */
    bool is_pool_message; /* the current step is, and has been performed */
    bool has_pushed_pool; /* on any path */
    bool is_at_dead_end;  /* no real run takes the current step */
    bool can_return;      /* from the current segment */
    Cell ended;           /* what the current call destroys in outside memory, if it has a size */
    Life *anonymous;      /* where the lives of all anonymous objects begin, or NULL */
    Map reported;
    Explored result;
} Machine;

void machine_report(Machine *m, FaultKind kind, const Node *subject, int surplus,
                    const char *message);
void machine_doubt(Machine *m, const char *reason);
/* Takes on its doubt. Free counts without a source need no convention to be right. */
void machine_check_convention(Machine *m, const Convention *convention);
/* A doubt that leaves paths unexplored. */
void machine_give_up(Machine *m, const char *reason);
/* The step needs what a join has lost. An approximate finding has the paths followed singly. */
void machine_need_single_paths(Machine *m);
/* Likewise, if the value points into a blurred node. */
void machine_check_unblurred(Machine *m, Value value);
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

#endif
