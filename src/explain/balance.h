/* Pairs the operations that begin something (a retain, a weak reference, a pool) with those that
 * end it. Every path of the control-flow graph counts as possible. This describes and does not
 * judge: it is not evidence that a module is sound. */
#ifndef EXPLAIN_BALANCE_H
#define EXPLAIN_BALANCE_H

#include "explain/explanation.h"

/* Fills in each operation's balanced_by, balances and remark. `operation_at` maps a call to its
 * ExplainedOperation. */
void balance_operations(Explanation *explanation, const Compilation *compilation,
                        const Map *operation_at);

/* The kind that an operation acts as: a storeStrong of nil is a release. */
OperationKind balance_effective_kind(LLVMValueRef call, OperationKind kind);

#endif
