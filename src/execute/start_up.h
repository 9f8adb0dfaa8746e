/* A compiler may run an initialiser itself, drop it, and give the variables its results. The module
 * that still has the initialiser must then start from the same state. */
#ifndef EXECUTE_START_UP_H
#define EXECUTE_START_UP_H

#include "execute/machine/machine.h"

typedef struct {
    Symbol *function;
    bool is_evaluated; /* the variables now start with its results */
    bool makes_calls;  /* that no compiler could have made in its place */
    StaticChangeVec changes;
} LoneInitializer;

typedef VEC(LoneInitializer) LoneInitializerVec;

/* Runs each initialiser that `other` lacks. Call it once, before any other run. */
LoneInitializerVec start_up_like(Program *program, const Program *other);

#endif
