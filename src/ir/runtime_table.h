/* What the functions of the Objective-C and Blocks runtimes, LLVM's intrinsics and the hooks of
 * instrumentation do. Every judge asks here, and none reads a meaning into a name. */
#ifndef IR_RUNTIME_TABLE_H
#define IR_RUNTIME_TABLE_H

#include <stdbool.h>

typedef enum {
    OP_NONE,    /* not a call */
    OP_CALL,    /* of a function or a block that is none of the following */
    OP_MESSAGE, /* also objc_alloc and its kin, which stand for one */
    OP_LOOKUP,  /* the GNU runtimes' search for a method, which an OP_MESSAGE then calls */

    OP_RETAIN,
    OP_RETAIN_BLOCK,
    OP_RETAIN_RESULT,       /* retainAutoreleasedReturnValue, claimAutoreleasedReturnValue */
    OP_UNSAFE_CLAIM_RESULT, /* unsafeClaimAutoreleasedReturnValue */
    OP_RELEASE,
    OP_AUTORELEASE,
    OP_AUTORELEASE_RESULT, /* autoreleaseReturnValue */
    OP_RETAIN_AUTORELEASE,
    OP_RETAIN_AUTORELEASE_RESULT,
    OP_STORE_STRONG,
    OP_INIT_WEAK,
    OP_STORE_WEAK,
    OP_LOAD_WEAK,
    OP_LOAD_WEAK_RETAINED,
    OP_COPY_WEAK,
    OP_MOVE_WEAK,
    OP_DESTROY_WEAK,
    OP_POOL_PUSH,
    OP_POOL_POP,
    OP_BLOCK_ASSIGN,  /* _Block_object_assign */
    OP_BLOCK_DISPOSE, /* _Block_object_dispose */

    OP_KEEP_ALIVE, /* clang.arc.use: its arguments must live this long */
    OP_MARKER,     /* clang.arc.noop.use, or the assembly that precedes an OP_RETAIN_RESULT */
    OP_COUNT,
} OperationKind;

typedef enum {
    CALL_IS_RUNTIME = 1 << 0,   /* any objc_ function. It takes and returns objects at +0 */
    CALL_IS_INTRINSIC = 1 << 1, /* any llvm. function */
    CALL_MAY_THROW = 1 << 2,    /* other runtime functions do not, unless they send a message */
    CALL_SENDS = 1 << 3,        /* a messenger, which takes a receiver and a selector */
    CALL_IS_SUPER = 1 << 4,
    CALL_COPIES_BYTES = 1 << 5, /* to its first argument, from its second, as many as its third */
    CALL_FILLS_BYTES = 1 << 6,
    CALL_APPLIES_HELPER = 1 << 7, /* its third argument, to the first two */
    CALL_RETURNS_CLASS = 1 << 8,
    CALL_RETURNS_ARGUMENT = 1 << 9, /* its first, which a signature does not change */
    CALL_MARKS_LIFETIME = 1 << 10,
    CALL_USES_OBJECTS = 1 << 11,  /* an intrinsic whose arguments must be alive */
    CALL_WRITES_MEMORY = 1 << 12, /* an intrinsic that does so as any function may */
    CALL_ASSUMES = 1 << 13,
    CALL_MAY_FREE = 1 << 14,       /* it may release an object, or run the program's own code */
    CALL_ONLY_OBSERVES = 1 << 15,  /* a hook of a sanitizer or a profiler, which changes nothing */
    CALL_IS_CXX_RUNTIME = 1 << 16, /* it neither takes nor gives a retain */
    CALL_ENDS_CATCH = 1 << 17,     /* it throws only if the destructor of an exception does */
} CallTrait;

typedef struct {
    const char *name;
    OperationKind kind;
    unsigned argument_count; /* at least */
    unsigned traits;         /* each CallTrait */
    const char *selector;    /* that it stands for a send of */
} RuntimeCall;

/* For a symbol that is no runtime's and no intrinsic, an OP_CALL without traits. */
RuntimeCall runtime_call_find(const char *symbol);

/* OP_RETAIN to OP_BLOCK_DISPOSE. */
bool operation_is_arc(OperationKind kind);
/* Whether it does nothing but retain or release its argument, or both; and by how much. */
bool operation_counts(OperationKind kind);
int operation_count_change(OperationKind kind);
/* Whether the result is the very pointer that was passed first. */
bool operation_returns_argument(OperationKind kind);
/* For OP_RETAIN to OP_MARKER, the runtime's name without `objc_`: "retain", "storeStrong". */
const char *operation_name(OperationKind kind);

#endif
