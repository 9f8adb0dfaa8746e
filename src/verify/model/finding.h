/* What following the paths finds, with enough of the past to tell how it came about. */
#ifndef VERIFY_MODEL_FINDING_H
#define VERIFY_MODEL_FINDING_H

#include "support/vec.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FAULT_LEAK,
    FAULT_OVER_RELEASE,
    FAULT_USE_AFTER_RELEASE,
    FAULT_UNINITIALIZED,
    FAULT_WEAK_UNREGISTERED,
    FAULT_WEAK_REGISTERED_TWICE,
    FAULT_WEAK_NOT_DESTROYED,
    FAULT_HELPER_MISMATCH,
    FAULT_USE_AFTER_DISPOSE,
    FAULT_RESULT_COUNT,
    FAULT_ARGUMENT_COUNT,
    FAULT_UNBALANCED_POOL,
    FAULT_INVALID_IR,
    FAULT_FUNCLET_MISSING,
    FAULT_FUNCLET_STALE,
    FAULT_UNPROTECTED_USE,
    FAULT_EARLY_RELEASE,
    FAULT_STALE_BYREF,
    FAULT_WEAK_ACCESS,
    FAULT_WRONG_POOL,
    FAULT_TAIL_CALL,
    FAULT_ATTACHED_CALL,
    FAULT_KIND_COUNT,
} FaultKind;

/* A choice that a path made. */
typedef struct Decision {
    const struct Decision *previous;
    unsigned depth;
    LLVMValueRef instruction;
    LLVMBasicBlockRef target;
    bool is_unwind;
    bool is_loop_entry; /* no choice: it marks where a loop began */
} Decision;

/* Whether some memory that no declaration describes is __strong. A function is sound if it is sound
 * under one set of guesses, so a fault that a guess could explain has it reversed. */
typedef struct {
    bool is_strong;
    unsigned reversals;
    unsigned round; /* of the last */
} Guess;

typedef enum {
    EVENT_PARAMETER,
    EVENT_RESULT,
    EVENT_LOAD,
    EVENT_LOCAL,
    EVENT_REMNANT, /* it is read from a slot that was destroyed */
    EVENT_FILL,    /* a callee may have put it in a variable */
    EVENT_RETAIN,
    EVENT_RELEASE,
    EVENT_AUTORELEASE,
    EVENT_BRIDGE, /* its retain goes with it into a C pointer */
    EVENT_CONSUME,
    EVENT_RETURN,
    EVENT_STORE,
    EVENT_OVERWRITE,
    EVENT_SHARE, /* a callee may have taken it out of a variable */
    EVENT_MOVE,  /* to the heap, with its __block variable */
    EVENT_DRAIN,
    EVENT_KEEP, /* in storage that is managed by hand */
    EVENT_CONSTRUCT,
    EVENT_DESTROY,
    EVENT_REGISTER,
    EVENT_UNREGISTER,
    EVENT_CALL_MAY_FREE,
    EVENT_RELEASE_MAY_FREE,
    EVENT_POP_MAY_FREE,
    EVENT_OUTLIVED, /* by something that points to it, and leaves the function */
    EVENT_COUNT,
} EventKind;

/* Something that happened to an object or a variable. The first event is where it came from. */
typedef struct Event {
    const struct Event *previous;
    EventKind kind;
    LLVMValueRef where; /* an instruction or an argument */
    const Decision *path;
    int count;       /* the retains that the function held afterwards */
    int64_t offset;  /* EVENT_LOAD */
    Guess *guess;    /* that it rests on, or NULL */
    int if_reversed; /* how the count would differ */
} Event;

static inline const Event *event_origin(const Event *event) {
    while (event->previous)
        event = event->previous;
    return event;
}

typedef struct {
    FaultKind kind;
    const char *message;
    LLVMValueRef instruction; /* where it shows */
    const Event *history;     /* or NULL */
    const Decision *path;
    int surplus;         /* positive if there is a retain too many, negative if one too few */
    bool is_approximate; /* found after paths were joined, so there may be no such path */
    bool only_guides;    /* it may reverse a guess, but a reference says whether it is a fault */
} Finding;

typedef VEC(Finding) FindingVec;

#endif
