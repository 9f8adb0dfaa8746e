/* What a call does for ownership, whatever its spelling: an intrinsic or a runtime function, a call
 * or an invoke, Apple's dispatch or GNUstep's. Strings point into the module. Nothing here fails.
 */
#ifndef IR_OPERATION_H
#define IR_OPERATION_H

#include "ir/instruction.h"
#include "ir/runtime_table.h"

typedef struct {
    OperationKind kind;
    const char *callee; /* the symbol, or NULL if the call is indirect */
    unsigned traits;    /* each CallTrait of the callee's */
    /* What a clang.arc.attachedcall bundle does to the result: OP_RETAIN_RESULT,
     * OP_UNSAFE_CLAIM_RESULT or OP_NONE. */
    OperationKind attached;
    bool is_precise; /* an OP_RELEASE or OP_STORE_STRONG that may not come earlier */

    /* OP_MESSAGE. */
    const char *selector;   /* NULL if it is not a constant; "alloc init" for objc_alloc_init */
    unsigned receiver;      /* its position among the arguments; the selector follows, if passed */
    const char *stub_class; /* the name of the receiver, if a stub supplies that; or NULL */
    bool is_super;
    bool has_super_record; /* the receiver is the first field of what that argument points to */
} Operation;

Operation operation_of(LLVMValueRef instruction);

/* The length of -[Class selector] in a symbol, or 0. Under -fobjc-direct-precondition-thunk a
 * direct method's symbol goes on with D, and that of its thunk with D_thunk. */
size_t method_name_length(const char *symbol, bool *is_thunk);

/* Whether it is a call of a function or a method that may release objects, or run code that does.
 */
bool call_may_free(LLVMValueRef call, const Operation *operation);

/* The selector that a value stands for, if it is a constant or is loaded from one; or NULL. */
const char *selector_of(LLVMModuleRef module, LLVMValueRef value);

/* Whether the call has that operand bundle; `operand` gets its first operand, or NULL. */
bool call_find_bundle(LLVMValueRef call, const char *tag, LLVMValueRef *operand);

/* Why no judge can follow the module's memory, as when a sanitizer has moved its locals; or NULL.
 */
const char *module_obstacle(LLVMModuleRef module);
/* The same for one function, and for the verifier, which has a few more limits than execution. */
const char *function_obstacle(LLVMValueRef function);

#endif
