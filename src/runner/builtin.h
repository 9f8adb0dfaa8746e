/* The commands of the shell itself: cd, export, echo and the like. */
#ifndef RUNNER_BUILTIN_H
#define RUNNER_BUILTIN_H

#include "runner/invocation.h"

/* NULL if the name is not one of them. */
InProcessCommand *builtin_find(const char *name);

#endif
