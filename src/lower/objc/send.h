/* The parts of a message send that every ABI shares: its signature, and what has to happen when
 * the receiver is nil and the method therefore never runs. */
#ifndef LOWER_OBJC_SEND_H
#define LOWER_OBJC_SEND_H

#include "lower/objc/module.h"

/* Makes the send through the module's ABI. */
RValue send_dispatch(Lowering *lw, const Send *send);
/* Sends a message without arguments, about which nothing is declared. */
IrValue send_unary(Lowering *lw, IrValue receiver, const char *selector, const Type *result_type);
IrValue send_load_self(Lowering *lw);
Address send_self_address(Lowering *lw);

/* The call that carries out a send, but for its callee. `leading` has the hidden arguments. */
Call send_prepare_call(Lowering *lw, const Send *send, CallArgs *leading);

bool send_receiver_may_be_nil(Lowering *lw, const Send *send);
/* Whether the method takes over some argument, which the caller must destroy if it does not run. */
bool send_consumes_arguments(const Lowering *lw, const Send *send);
/* Whether the class or one of its ancestors may be missing at run time. */
bool class_is_weakly_linked(const ClassDecl *interface);

/* Skips the send for a nil receiver. Returns the block that then runs in its place. */
IrBlock nil_check_begin(Lowering *lw, IrValue receiver);
/* Fills that block in, and merges its zero with the result of the send. */
RValue nil_check_end(Lowering *lw, IrBlock if_nil, const Send *send, RValue result);

#endif
