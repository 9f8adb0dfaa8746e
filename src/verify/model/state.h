/* What is known at one point of one path: the values of registers, the things that they point to
 * (nodes), and the words of memory that matter (cells).
 *
 * A node's count is the number of retains that the function must still answer for. That includes
 * those in its own variables, which are plain memory here. Memory outside the function keeps its
 * own retains, so a strong store there gives one away and takes over the old value's. */
#ifndef VERIFY_MODEL_STATE_H
#define VERIFY_MODEL_STATE_H

#include "verify/model/life.h"
#include "verify/program/program.h"

typedef enum {
    NODE_OBJECT,    /* an object, or any memory outside the function */
    NODE_BYREF,     /* a __block variable on the heap */
    NODE_POOL,      /* an autorelease pool's token */
    NODE_LOCAL,     /* an alloca, or memory that the caller hands over */
    NODE_AGGREGATE, /* the contents of an aggregate value */
} NodeKind;

typedef enum { MAYBE_NIL, IS_NIL, NOT_NIL } Nullness;

typedef enum {
    NODE_KEPT = 1 << 0,        /* someone else keeps it alive */
    NODE_UNCLAIMED = 1 << 1,   /* a +0 result, which may be kept only until it is reclaimed */
    NODE_RECEIVER = 1 << 2,    /* compilers may assume that it is not nil, as of self */
    NODE_PROMISED = 1 << 3,    /* stored for the caller in an __autoreleasing variable */
    NODE_GARBAGE = 1 << 4,     /* uninitialised, unless its guard holds */
    NODE_OBSCURED = 1 << 5,    /* it went through something that we cannot follow */
    NODE_REPORTED = 1 << 6,    /* one fault is enough */
    NODE_MAYBE_OWNED = 1 << 7, /* it may have come with a retain, for all that we know */
    NODE_OPEN = 1 << 8,        /* and so may what is loaded from it */
    NODE_FILLED = 1 << 9,      /* a local whose missing cells are unknown, not uninitialised */
    NODE_ESCAPED = 1 << 10,    /* a local that any callee may change */
    NODE_DISPOSED = 1 << 11,   /* a block or __block variable whose scope has ended */
    NODE_COPIED = 1 << 12,     /* a block or __block variable that may have been copied */
    NODE_UNWOUND = 1 << 13,    /* an exception was allowed to leak it, or a local's objects */
    NODE_SELF = 1 << 14,       /* the receiver that a method was entered with */
    NODE_HELPERLESS = 1 << 15, /* a block or __block variable whose flags deny its helpers */
    NODE_BY_HAND = 1 << 16, /* the programmer's own calls retain it, or register its weak slots */
    NODE_SHARED = 1 << 17,  /* it came at +0, so the programmer may know of another owner */
    NODE_BRIDGED_OUT = 1 << 18, /* a retain is taken to have gone with a cast in a loop */
    NODE_MAYBE_CAST =
        1 << 19, /* it was passed as a C pointer, or an exception may have prevented that */
    NODE_POOLED = 1 << 20,     /* the function has put it in a pool that is still there */
    NODE_IN_ESCAPED = 1 << 21, /* one of its retains is a variable's that any callee may change */
    NODE_UNSURE = 1 << 22,     /* a join may have mislaid what holds it */
    NODE_OWN_BLOCK = 1 << 23,  /* the block whose function this is */
    NODE_RETURNED = 1 << 24,   /* it is pooled only as a result, which a claim takes back */
    NODE_HEAP_BLOCK = 1 << 25, /* a copy of a literal, whose dependences are its captures */
    NODE_SUBOBJECT = 1 << 26,  /* it stands for the life of a C++ object in a local */
    NODE_TYPED = 1 << 27,      /* it is declared as an object */
    NODE_ENDED = 1 << 28,      /* a retain has come out of storage that is managed by hand */
    NODE_SUMMARIZED = 1 << 29, /* an anonymous object, or an array that is folded (summary.c) */
    NODE_BLURRED = 1 << 30,    /* a join has lost which constant it is, or what it points to */
} NodeFlag;

/* Whether an inexact pointer into a local stands for elements that were not followed. */
typedef enum {
    STAND_IN_NONE,
    STAND_IN_ALIKE,
    STAND_IN_STALE, /* an element has been given an object since */
} StandIn;

enum { MAX_DEPENDENCES = 3 };

typedef struct {
    uint8_t kind, nullness;
    uint8_t pool;        /* the depth of the pool that keeps it alive, or that it is; or 0 */
    uint8_t maybe_given; /* how many of its retains may have gone, for all that we know */
    uint32_t flags;
    Excuses excuses;
    uint8_t stand_in; /* a StandIn */
    int32_t count;
    int32_t excused; /* how many of its retains unwinding was allowed to leak */
    NodeId same_as;  /* it was found equal to that node, which has taken its count */
    /* What a use of it uses too: an inner pointer's object, a heap block's unretained captures. */
    NodeId dependences[MAX_DEPENDENCES];
    unsigned due_at;   /* the segment that tests the proven cleanup which releases it, or 0 */
    int64_t size;      /* NODE_LOCAL; 0 if unknown */
    Value guard;       /* in a joined state: it exists only if this test holds. Otherwise unknown */
    LLVMValueRef site; /* NODE_LOCAL: its alloca or argument. NODE_POOL: its push */
    const Type *type;  /* what it is an array of, or NULL */
    const ClassDecl *interface;
    const Slots *slots; /* of a block or a __block variable, as its helpers see it */
    const Event *history;
    Life *life;              /* its latest record; NULL if it cannot die or has no known origin */
    const KillPoint *passed; /* the latest that its records cover */
} Node;

/* The retains that nothing could account for. */
static inline int node_surplus(const Node *node) {
    return node->count - node->excused - node->maybe_given;
}

/* The declared scalar at that offset into what the node stands for, or NULL. */
const Type *node_type_at(const Node *node, int64_t offset);

typedef struct {
    NodeId base;
    unsigned epoch;       /* the state's, when it was last seen */
    bool is_holding;      /* outside the function, and keeps its value alive */
    int64_t offset, size; /* only the values of value_may_be_run come in runs */
    Value value;
} Cell;

typedef VEC(Cell) CellVec;

enum { MAX_NODES = 1 << 16 };

typedef struct {
    Value *registers; /* all of them; in a snapshot, only its segment's live ones */
    Node *nodes;      /* the first is not used */
    NodeId node_count;
    NodeId pinned_count; /* the first few are the caller's memory, and last as long as the state */
    CellVec cells;       /* by base, then by offset */
    bool has_nil_self;   /* a test took self for nil, which later sends need not allow for */
    uint8_t bridged_retains, bridged_transfers; /* how much of the facts is used */

    /* These do not tell states apart. */
    unsigned epoch;      /* it advances when code may run that we cannot see, even a dealloc */
    unsigned call_epoch; /* what it became at the last call, which alone can reach a local */
    LifeGraph *lives;
    const KillPoint *kill_points;
    const Decision *path;
    uint8_t *passes; /* for each loop, since the path entered it */
    uint8_t loop;    /* whose header it has passed last, or 0 */
    bool is_approximate;
    bool has_unwound;
} State;

/* Applies what the path has learnt: nil, equality, the outcome of a test. */
Value state_resolve(const State *state, Value value);
/* The node that a resolved pointer points into, or NULL. */
Node *state_node(const State *state, Value value);
/* Whether the node is nil or merged into another. */
bool state_node_is_gone(const State *state, NodeId id);
/* Learns the outcome of an unresolved VALUE_TEST. */
void state_assume(State *state, Value test, bool holds);

/* One of a node's dependences, resolved; nil if it has none there. */
Value state_dependence(const State *state, const Node *node, int index);
/* Brings the node's life up to the latest kill point, as is due before its count changes. */
void state_update_life(const State *state, Node *node);

/* The first cell of that base which ends after the offset, or else where it would be. */
size_t state_find_cell(const State *state, NodeId base, int64_t offset);
bool state_is_outside(const State *state, NodeId base);

#endif
