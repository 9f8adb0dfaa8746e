/* lit has its own mkdir, rm, cat and diff, with few options. These hold a command to what lit's
 * would accept and do, and leave most of the work to the system's. */
#ifndef RUNNER_UTILITY_H
#define RUNNER_UTILITY_H

#include "runner/invocation.h"

InProcessCommand utility_mkdir, utility_rm, utility_cat, utility_diff;

#endif
