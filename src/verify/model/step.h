/* The instructions that are no calls and do not split a path. */
#ifndef VERIFY_MODEL_STEP_H
#define VERIFY_MODEL_STEP_H

#include "verify/model/machine.h"

void step_perform(Machine *m);
/* Evaluates the current GEP, taking `choice` for an index that is unknown. `choices` gets how many
 * there are, which is 1 unless the GEP picks from a local array. */
Value step_address(Machine *m, int64_t choice, int64_t *choices);
Value step_load(Machine *m, Value address, LLVMTypeRef type);
/* For what we do not follow: the objects in an aggregate are lost, and may come out again. */
Value step_give_up(Machine *m);
/* A new value of that type, of which nothing is known. */
Value value_unknown(Machine *m, LLVMTypeRef type, EventKind origin);

/* atomic.c: the current step exchanges a word. Each returns the instruction's result. */

Value atomic_exchange(Machine *m);
Value atomic_compare_exchange(Machine *m, bool succeeds);

/* arithmetic.c */

Value step_arithmetic(Machine *m);
Value step_convert(Machine *m);
Value step_compare(Machine *m);

#endif
