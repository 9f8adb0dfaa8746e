/* How a function of given C types is called on the target: its IR type and attributes. */
#ifndef LOWER_SIGNATURE_H
#define LOWER_SIGNATURE_H

#include "lower/lowering.h"

typedef struct {
    const Type *result;
    const Type *const *parameters; /* for a call, the types of all its arguments */
    size_t count;
    bool is_variadic;
    size_t fixed_count;      /* of a variadic function: those before the ellipsis */
    const bool *is_noescape; /* for each parameter, or NULL */
    bool is_noreturn, returns_retained;
} SignatureRequest;

const Signature *signature_get(ModuleLowering *ml, const SignatureRequest *request);
/* Of a function type as declared: one without a prototype is variadic from the start. */
const Signature *signature_of_type(ModuleLowering *ml, const FunctionType *function);
const Signature *signature_of_function(ModuleLowering *ml, const FunctionDecl *function);
/* With self, and _cmd unless the method is direct. */
const Signature *signature_of_method(ModuleLowering *ml, const MethodDecl *method);
/* Of a block's body: the descriptor, then the parameters of the function type. */
const Signature *signature_of_block(ModuleLowering *ml, const Type *function_type);

const IrType *signature_ir_type(const Signature *signature);
bool signature_returns_in_memory(const Signature *signature);
/* Whether the result's address takes the place of the first argument (objc_msgSend_stret). */
bool signature_result_displaces_arguments(ModuleLowering *ml, const Signature *signature);
bool signature_returns_retained(const Signature *signature);

/* Whether this is the function that a program starts in. */
bool function_is_main(const FunctionDecl *function);

/* With Microsoft's ABI, arguments are evaluated and parameters are bound from the right. */
static inline size_t signature_nth_in_order(const ModuleLowering *ml, size_t n, size_t count) {
    return target_is_msvc(&ml->options->target) ? count - 1 - n : n;
}

/* --- The callee's side (abi/frame.c) --- */

/* Sets lw->return_slot, then gives each parameter to local_bind_parameter. */
void frame_enter(Lowering *lw, const VarDecl *const *parameters, size_t count);
/* Returns what is in the return slot, through arc_return_autoreleased if it is to be. */
void frame_return(Lowering *lw);

#endif
