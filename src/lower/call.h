/* Calls that follow the target's calling convention. */
#ifndef LOWER_CALL_H
#define LOWER_CALL_H

#include "lower/signature.h"

typedef struct {
    const Type *type;
    RValue value;
    bool is_uncopied; /* an aggregate still in `source`, copied only if the convention needs it */
    LValue source;
} CallArg;

typedef struct CallArgs {
    VEC(CallArg) list;
    VEC(struct Writeback *) writebacks;
    VEC(struct Handover *) handovers; /* of the structs that the callee will destroy */
} CallArgs;

void call_add_argument(Lowering *lw, CallArgs *args, RValue value, const Type *type);
/* Evaluates arguments, which the tree has already converted, and appends them. */
void call_lower_arguments(Lowering *lw, CallArgs *args, const Expr *const *arguments, size_t count);

/* The callee will do the work of that cleanup, once the call begins. */
void call_take_over(Lowering *lw, CallArgs *args, ScopeDepth cleanup);
/* The structs that the callee destroys are no longer the caller's. call_emit does this itself. */
void call_hand_over_arguments(Lowering *lw, const CallArgs *args);

/* The signature of a call with these arguments. `request` lacks only the parameter types. */
const Signature *signature_of_call(ModuleLowering *ml, SignatureRequest request,
                                   const CallArgs *args);

typedef struct {
    const Signature *signature;
    IrValue callee;
    IrValue discriminator;        /* of a callee that is signed, or NO_VALUE */
    const FunctionDecl *function; /* whose attributes apply, or NULL */
    uint64_t late_attributes;     /* those of them that are declared only after the call */
    const VarDecl *pointer;       /* or those of the variable that it is called through */
    const CallArgs *args;
    Slot result; /* where an aggregate goes; none for a temporary */
    bool is_result_unused;
    bool must_tail;
    bool is_noexcept; /* by the type of the pointer that it is called through */
    bool is_virtual;  /* `callee` is none, as `function` is found in the first argument's vtable */
    bool is_builtin;  /* an operator new or delete that the optimiser may elide */
} Call;

/* Emits the call or invoke, its write-backs, and the cleanup of a result that needs one.
 * `instruction` may be NULL. */
RValue call_emit(Lowering *lw, const Call *call, LLVMValueRef *instruction);

/* A call expression: of a function, a block or a builtin. */
RValue lower_call(Lowering *lw, const Expr *expr, Slot result, bool is_result_unused);
/* The same with the callee given, for a builtin that is a library function. */
RValue lower_call_to(Lowering *lw, const Expr *expr, IrValue callee, Slot result);
RValue lower_va_arg(Lowering *lw, const Expr *expr, Slot result);

#endif
