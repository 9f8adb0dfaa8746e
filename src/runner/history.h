/* Which tests failed when they were last run. Each has a small file in the user's cache folder, so
 * runs at the same time cannot undo each other, and nothing is written beside the tests. */
#ifndef RUNNER_HISTORY_H
#define RUNNER_HISTORY_H

#include "runner/test.h"

bool history_has_failed(Arena *arena, const Test *test);

/* Returns false, with errno set, if a failure could not be noted. */
bool history_record(Arena *arena, const Test *test, bool failed);

#endif
