/* What a test gets from us in place of LLVM's tools: %clang_cc1, %clang, FileCheck, opt, llc. */
#ifndef RUNNER_TOOL_H
#define RUNNER_TOOL_H

#include "runner/invocation.h"

/* NULL if the command is not one of them, or leads to another LLVM's. */
InProcessCommand *tool_find(const Shell *shell, const Invocation *invocation);

#endif
