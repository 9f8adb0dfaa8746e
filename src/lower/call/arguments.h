/* The stages that a call's arguments go through, as call_emit drives them. */
#ifndef LOWER_CALL_ARGUMENTS_H
#define LOWER_CALL_ARGUMENTS_H

#include "lower/call.h"

/* Returns the pointer that stands in for an out-argument (writeback.c). */
IrValue writeback_lower_argument(Lowering *lw, CallArgs *args, const Expr *argument);
/* After the call: assigns each temporary to its original. */
void writeback_finish(Lowering *lw, const CallArgs *args);

/* The arguments in the form that the signature gives them (marshal.c). */
typedef struct {
    IrValueVec values;
    VEC(Address) copies; /* whose lifetimes end after the call */
} Marshalled;

void marshal_argument(Lowering *lw, Marshalled *out, const CallArg *argument,
                      const Signature *signature, size_t index);

#endif
