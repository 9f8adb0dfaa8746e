/* Runs a RUN line as lit's shell does. This is for a worker process. It borrows descriptors 0, 1
 * and 2 for the commands that run in process, and whatever a line does not redirect goes to the
 * worker's stdout and stderr. */
#ifndef RUNNER_SHELL_H
#define RUNNER_SHELL_H

#include "runline/syntax.h"
#include "runner/invocation.h"

/* Returns why the line failed, as a phrase, or NULL. */
const char *shell_run(Shell *shell, const CommandLine *line);

#endif
