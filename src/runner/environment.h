/* Environment variables as a list of NAME=VALUE. A change makes a new list, so copies of the old
 * one are not affected. */
#ifndef RUNNER_ENVIRONMENT_H
#define RUNNER_ENVIRONMENT_H

#include "support/text.h"

/* NULL if the variable is not set. */
const char *environment_get(const StringVec *environment, const char *name);

/* NAME=VALUE sets a variable; NAME alone removes it. */
void environment_change(Arena *arena, StringVec *environment, const char *change);

/* The variables of ours that lit passes on to tests, and the one that it adds. */
StringVec environment_for_tests(Arena *arena);

#endif
