/* Follows one reference forwards through a function, as the set of values and places that may hold
 * it, until an operation gives one of them up. Every path of the control-flow graph counts as
 * possible, and only the instructions that mention a holder are visited. */
#ifndef EXPLAIN_TRACE_H
#define EXPLAIN_TRACE_H

#include "explain/explanation.h"
#include "explain/place.h"

/* A variable that is assigned in N branches has N * N pairs, far more than anyone reads. */
enum { TRACE_MOST_ENDERS = 64 };

typedef struct {
    const Map *operation_at; /* call -> ExplainedOperation */
    const Map *code_records;
    Places places;
    Map mentions;  /* function -> Mentions, from its first trace on */
    Map clearings; /* a helper -> its Clearings, from its first call on */
} Tracer;

/* What may become of the reference, on one path or another. */
typedef struct {
    OperationVec enders;
    bool is_cut_short; /* there are more enders, and the rest of this is incomplete */
    bool is_returned, is_passed;
    Place left_in; /* outside the frame, when the function returns; no base if nowhere */
} Fate;

/* The reference that a call makes, if it is an operation of this kind or else returns at +1. */
Fate trace_call(Tracer *tracer, LLVMValueRef call, OperationKind kind);
/* One that a call has put in that place. */
Fate trace_place(Tracer *tracer, LLVMValueRef call, Place place);

bool trace_kind_begins(OperationKind kind);
bool trace_kind_ends(OperationKind kind);

#endif
