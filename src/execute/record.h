/* What a run can show, as plain data: the kinds of fault, and the moves of the adversary. */
#ifndef EXECUTE_RECORD_H
#define EXECUTE_RECORD_H

#include "support/diag.h"

#include <stdint.h>

typedef enum {
    RUN_LEAK,
    RUN_OVER_RELEASE,
    RUN_USE_AFTER_RELEASE,
    RUN_EARLY_RELEASE, /* an object dies while a variable with a precise lifetime holds it */
    RUN_UNINITIALIZED,
    RUN_WEAK_UNREGISTERED,
    RUN_WEAK_REGISTERED_TWICE,
    RUN_WEAK_NOT_DESTROYED,
    RUN_USE_AFTER_DISPOSE, /* of a local, a block or a __block variable */
    RUN_STALE_BYREF,
    RUN_UNBALANCED_POOL,
    RUN_FUNCLET_MISSING,
    RUN_FUNCLET_STALE,
    RUN_BAD_ACCESS, /* through a wild pointer, or any other undefined operation */
    RUN_ENDLESS,    /* the source ends, and the IR does not */
    RUN_FAULT_KIND_COUNT,
} RunFaultKind;

typedef enum {
    RUN_VALUE_NONE,
    RUN_VALUE_NUMBER, /* a float is a whole number too */
    RUN_VALUE_NIL,
    RUN_VALUE_OBJECT,
    RUN_VALUE_BLOCK,
    RUN_VALUE_POINTER,
} RunValueKind;

/* Who keeps alive an object that the adversary gives. */
typedef enum {
    RUN_OWNER_NONE,
    RUN_OWNER_RECEIVER, /* whoever gets it: the program at +1, or the __strong memory */
    RUN_OWNER_POOL,
    RUN_OWNER_UNTIL_SWEEP, /* the adversary, until its next RUN_MOVE_SWEEP */
    RUN_OWNER_UNTIL_END,
} RunOwner;

typedef struct {
    RunValueKind kind;
    int64_t number; /* for all but a number, the same wherever the run means the same thing */
    const char *class_name; /* of an object, or NULL */
    RunOwner owner;
} RunValue;

typedef enum {
    RUN_MOVE_ARGUMENT,   /* `value` goes to the function or block that it is about to call */
    RUN_MOVE_ENTER,      /* it calls the function under test, `name` */
    RUN_MOVE_CALLED,     /* the program calls `name`; its moves follow, one `depth` further in */
    RUN_MOVE_RETURN,     /* that call returns `value`; a struct takes a move for each field */
    RUN_MOVE_THROW,      /* that call throws `value` */
    RUN_MOVE_ASSIGN,     /* it stores `value` through the pointer argument at `position` */
    RUN_MOVE_SUPPLY,     /* the global `name`, or memory of `holder`, turns out to hold `value` */
    RUN_MOVE_SWEEP,      /* it empties all outside memory, and drops what it held until now */
    RUN_MOVE_COPY_BLOCK, /* the argument at `position`. A copy without an owner lasts for the call
                          */
    RUN_MOVE_CALL_BLOCK, /* `value` */
    RUN_MOVE_ELEMENT,    /* `value` is the next in the batch of a fast enumeration */
    RUN_MOVE_MUTATE,     /* the collection `value` changes */
    RUN_MOVE_FINISH,     /* the function has ended, and everything is given up */
} RunMoveKind;

typedef struct {
    RunMoveKind kind;
    unsigned depth;    /* how many calls of the adversary's functions are under way */
    const char *name;  /* a symbol or a selector, or NULL */
    bool is_message;   /* RUN_MOVE_CALLED: `name` is a selector, and `value` the receiver */
    unsigned ordinal;  /* RUN_MOVE_CALLED: it is the nth call of that name, from 1 */
    unsigned position; /* among the declared parameters, with a receiver or a block first */
    uint64_t offset;   /* of `value` in its struct, object or array */
    int64_t holder;    /* RUN_MOVE_SUPPLY: the `number` of an object or a pointer, or 0 */
    RunValue value;
} RunMove;

typedef VEC(RunMove) RunMoveVec;

#endif
