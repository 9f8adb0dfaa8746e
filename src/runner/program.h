/* Starting a stage of a pipeline as a program. */
#ifndef RUNNER_PROGRAM_H
#define RUNNER_PROGRAM_H

#include "runner/stage.h"

/* On these three descriptors. After a failure, the shell is halted. */
void program_start(Shell *shell, Stage *stage, const int streams[3]);

/* Waits for the stage's program, if it has one. */
void program_await(Stage *stage);

#endif
