/* The lives of a function's objects, as a graph that the paths add to.
 *
 * A balanced count does not prove that an object is alive. One that the function does not hold may
 * die at any *kill point*: a call, a release or a pool's pop. Whether that is a fault depends on
 * whether the object is used again, and on whether the source protects that use, so nothing is
 * reported here. Each path only records what happens to each object, from its origin to its end.
 * Where states merge, so do the records, and no path's past is lost. reference/ draws the
 * conclusions. */
#ifndef VERIFY_MODEL_LIFE_H
#define VERIFY_MODEL_LIFE_H

#include "verify/model/finding.h"
#include "verify/program/excuses.h"

/* Those of a path are chained, the latest first, back to where its state was last stored. */
typedef struct KillPoint {
    const struct KillPoint *previous;
    EventKind kind; /* EVENT_CALL_MAY_FREE or one of those after it */
    LLVMValueRef where;
    const Decision *path;
    const struct KillPoint *latest_call; /* itself or an earlier one, or NULL */
} KillPoint;

typedef enum {
    LIFE_ORIGIN,
    LIFE_ALIAS, /* two objects are found to be one, so either origin may stand for it */
    LIFE_MERGE,
    LIFE_SPAN, /* kill points pass while its count stays the same */
    LIFE_USE,
    LIFE_PRECISE_RELEASE,
    LIFE_END, /* it goes out of reach */
} LifeKind;

typedef enum {
    USE_RETAIN,
    USE_SUMMARY, /* it becomes anonymous, and the rest of its life is not recorded as its own */
    USE_COUNT,   /* by another call of the runtime */
    USE_ACCESS,  /* of its memory */
    USE_PASS,    /* as an argument or the result */
    USE_STORE,   /* to __strong memory outside the function */
    /* The rest are not dependences in the specification's sense, so an optimiser may ignore them.
     */
    USE_INDIRECT,    /* by way of memory that does not own it, or of an inner pointer */
    USE_PLAIN_STORE, /* this and the next need no living object */
    USE_AS_DATA,     /* as no object could be used */
    USE_AS_NUMBER,   /* which is indirect if it was a pointer, and is otherwise not recorded */
} UseKind;

typedef struct Life {
    uint8_t kind, use;
    /* A long function has millions of records, so the flags are bits. */
    bool is_pooled : 1;      /* a pool holds it */
    bool is_unsure : 1;      /* a join may have mislaid what holds it */
    bool is_approximate : 1; /* there may be no such path */
    /* Of an end. */
    bool has_unwound : 1; /* an exception was allowed to leak its retains */
    bool was_shared : 1;  /* it has been in a local or a struct that no declaration describes */
    bool was_guessed : 1; /* a guess about memory that it has been in was reversed */
    /* Of an origin. */
    bool outlives_call : 1;  /* the caller vouches for it, as for self and a block's captures */
    bool is_unmanaged : 1;   /* it is no object, or the source takes it out of ARC's hands */
    bool is_transferred : 1; /* a __bridge_transfer may take over a retain that it came with */
    int32_t count;           /* the function's retains */
    unsigned index;
    struct Life *previous, *other; /* only a merge or an alias has another */
    LLVMValueRef where;
    const Event *history;
    union {
        struct {
            const KillPoint *last, *before_first;
        } span;
        struct {
            const Origin *from;
            const struct Life *base; /* that of the object which it is read from, or NULL */
        } origin;
        struct {
            const Decision *path;
            LLVMBasicBlockRef next; /* of an end: where the path goes on, or NULL */
        };
    };
} Life;

/* What a path does that is no part of one object's life. */
typedef enum {
    EFFECT_CALL,        /* inside the pool that `pool` pushed, or in none */
    EFFECT_AUTORELEASE, /* likewise */
    EFFECT_WEAK_STORE,  /* to a slot that others can read */
    /* Under free counts, what else is done to such a slot. */
    EFFECT_WEAK_INIT,
    EFFECT_WEAK_DESTROY,
    EFFECT_WEAK_MOVE,
    EFFECT_LOCAL_WEAK_STORE,
    EFFECT_STALE_STORE, /* to the stack's copy of a __block variable that may have moved */
    EFFECT_WILD_ACCESS, /* through an uninitialised pointer, or beyond the ends of a local */
    /* Stores to memory outside the function, by what becomes of the old value. */
    EFFECT_REPLACE,
    EFFECT_OVERWRITE,
    EFFECT_OVERWRITE_UNREAD,
} EffectKind;

typedef struct {
    EffectKind kind;
    bool is_approximate;
    LLVMValueRef where, pool;
    Origin place; /* of a store */
    const Decision *path;
    const Event *history;
} Effect;

typedef struct {
    Arena *arena;
    VEC(Life *) records; /* by index. Only a merge can come before what leads to it */
    VEC(Effect) effects;
    VEC(LLVMValueRef) calls_over_runs; /* made while a folded array holds objects (summary.c) */
} LifeGraph;

Life *life_add(LifeGraph *graph, Life record);
/* Either may be NULL. */
Life *life_merge(LifeGraph *graph, Life *a, Life *b);
/* Adds to a merge that later records already follow, as a loop's next pass must. */
void life_merge_into(LifeGraph *graph, Life *merge, Life *other);

#endif
