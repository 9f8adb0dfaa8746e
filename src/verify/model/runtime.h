/* The ARC runtime, and the struct helpers that are built from it. */
#ifndef VERIFY_MODEL_RUNTIME_H
#define VERIFY_MODEL_RUNTIME_H

#include "verify/model/machine.h"

Value runtime_perform(Machine *m, OperationKind kind);
void runtime_claim(Machine *m, OperationKind kind, Value result);
void runtime_apply_helper(Machine *m, const StructHelper *helper, Value to, Value from);
/* Older runtimes make a pool by messages. Returns whether the current send is one of those. */
bool runtime_perform_pool_message(Machine *m);
/* Whether the slot is fit for use as a weak one; reports it if not. */
bool weak_check(Machine *m, Value slot);

#endif
