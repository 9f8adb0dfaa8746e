/* What a test gets from us in place of LLVM's tools: %clang_cc1, %clang, FileCheck, opt, llc. */
#ifndef RUNNER_TOOL_H
#define RUNNER_TOOL_H

#include "runner/invocation.h"

/* NULL if the name is not one of them. */
InProcessCommand *tool_find(const char *name);

#endif
