/* What a call does for ownership, whatever its spelling: an intrinsic or a runtime function, a call
 * or an invoke, Apple's dispatch or GNUstep's. Strings point into the module. Nothing here fails.
 */
#ifndef FLOW_OPERATION_H
#define FLOW_OPERATION_H

#include "flow/instruction.h"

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

typedef struct {
    OperationKind kind;
    const char *callee; /* the symbol, or NULL if the call is indirect */
    /* What a clang.arc.attachedcall bundle does to the result: OP_RETAIN_RESULT,
     * OP_UNSAFE_CLAIM_RESULT or OP_NONE. */
    OperationKind attached;

    /* OP_MESSAGE. */
    const char *selector; /* NULL if it is not a constant; "alloc init" for objc_alloc_init */
    unsigned receiver;    /* its position among the arguments; the selector follows, if passed */
    bool is_super;
    bool has_super_record; /* the receiver is the first field of what that argument points to */
} Operation;

Operation operation_of(LLVMValueRef instruction);

/* OP_RETAIN to OP_BLOCK_DISPOSE. */
bool operation_is_arc(OperationKind kind);
/* Whether the result is the very pointer that was passed first. */
bool operation_returns_argument(OperationKind kind);
/* For OP_RETAIN to OP_MARKER, the runtime's name without `objc_`: "retain", "storeStrong". */
const char *operation_name(OperationKind kind);

/* The selector that a value stands for, if it is a constant or is loaded from one; or NULL. */
const char *selector_of(LLVMModuleRef module, LLVMValueRef value);

/* Whether the call has that operand bundle; `operand` gets its first operand, or NULL. */
bool call_find_bundle(LLVMValueRef call, const char *tag, LLVMValueRef *operand);

#endif
