/* `echo`, which is lit's own when it stands alone and the system's in a pipeline. */
#ifndef RUNNER_ECHO_H
#define RUNNER_ECHO_H

#include "runner/invocation.h"

InProcessCommand echo_run;

#endif
