/* The parts of a message send that every ABI shares: its signature, and what has to happen when
 * the receiver is nil and the method therefore never runs. */
#ifndef LOWER_OBJC_SEND_H
#define LOWER_OBJC_SEND_H

#include "lower/objc/module.h"

/* Makes the send through the module's ABI. */
RValue send_dispatch(Lowering *lw, const Send *send);
/* Sends a message without arguments, about which nothing is declared. */
IrValue send_unary(Lowering *lw, IrValue receiver, const char *selector, const Type *result_type);
/* Through any blocks and lambdas; NULL if there is none. */
const MethodDecl *send_enclosing_method(const Lowering *lw);
IrValue send_load_self(Lowering *lw);
Address send_self_address(Lowering *lw);

/* The call that carries out a send, but for its callee. `leading` has the hidden arguments. */
Call send_prepare_call(Lowering *lw, const Send *send, CallArgs *leading);

/* The result decides which function sends a message: for nil, that function must make a zero. */
typedef enum { VARIANT_PLAIN, VARIANT_STRET, VARIANT_FPRET, VARIANT_FP2RET } Variant;

/* The variant for a result in x87 registers; VARIANT_PLAIN for any other. */
Variant x87_variant(const Target *target, const Type *result);

bool send_receiver_may_be_nil(Lowering *lw, const Send *send);
/* Whether the method takes over some argument, which the caller must destroy if it does not run. */
bool send_consumes_arguments(const Lowering *lw, const Send *send);
/* Whether the class or one of its ancestors may be missing at run time. */
bool class_is_weakly_linked(const ClassDecl *interface);

void destroy_consumed_arguments(Lowering *lw, const Send *send);
/* Where the two paths join: the result from the block that sent, or zero from the other. */
RValue merge_with_zero(Lowering *lw, RValue result, IrBlock sent, IrBlock if_nil);

#endif
