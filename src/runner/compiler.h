/* %clang_cc1 and %clang: our lowering in process, or the compiler of --with. */
#ifndef RUNNER_COMPILER_H
#define RUNNER_COMPILER_H

#include "runner/invocation.h"

InProcessCommand compiler_cc1, compiler_driver;

/* Without -o, cc1 and llc write beside their input, which would be in the tests' folder. This sends
 * their output to the test's own folder. A configured suite may rely on lit's way, and keeps it. */
void compiler_divert_output(Shell *shell, StringVec *words);

#endif
