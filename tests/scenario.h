/* Tests of the built programs, as a user runs them. A scenario is a shell script that runs in a
 * scratch folder, with our programs and LLVM's first on its PATH. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "support/arena.h"

typedef struct {
    const char *rule;
    const char *script; /* for `sh -e` */
    int status;
    const char *out, *err; /* what each stream must contain; NULL that it is empty */
} Scenario;

/* `prelude` runs first, to make the files that a table of scenarios shares. */
void scenario_check(const char *prelude, const Scenario *scenario);

/* A new empty folder, which scratch_remove deletes with all that it holds. */
const char *scratch_create(Arena *arena);
void scratch_remove(const char *folder);

#endif
