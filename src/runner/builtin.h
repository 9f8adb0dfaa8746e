/* The commands of the shell itself: cd, export, mkdir and the like. */
#ifndef RUNNER_BUILTIN_H
#define RUNNER_BUILTIN_H

#include "runner/invocation.h"

/* NULL if the name is not one of them. They take no redirections, and cannot be part of a pipeline.
 */
InProcessCommand *builtin_find(const char *name);

#endif
