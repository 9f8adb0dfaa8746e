/* Autorelease pools. A pool is a node that holds one count from its push to its pop. */
#ifndef VERIFY_MODEL_POOLS_H
#define VERIFY_MODEL_POOLS_H

#include "verify/model/machine.h"

/* The last that the function has pushed and not popped, or NULL. */
const Node *autorelease_pool_innermost(const Machine *m);
Value autorelease_pool_push(Machine *m);
void autorelease_pool_pop(Machine *m, Value token);
void object_autorelease(Machine *m, Value value);

#endif
