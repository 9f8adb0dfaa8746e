/* opt and llc through LLVM-C. They answer only where the output is sure to be the program's, byte
 * for byte. Anything else, every error and warning included, is left to the real program. */
#ifndef RUNNER_LLVM_TOOL_H
#define RUNNER_LLVM_TOOL_H

#include "runner/invocation.h"

InProcessCommand llvm_tool_opt, llvm_tool_llc;

#endif
