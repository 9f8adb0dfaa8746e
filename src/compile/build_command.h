/* A command as a build system records it: perhaps launchers and settings of the environment, then a
 * compiler, then its flags. */
#ifndef COMPILE_BUILD_COMMAND_H
#define COMPILE_BUILD_COMMAND_H

#include "support/text.h"

/* The flags that make clang's driver do the same: those that the words up to the compiler imply,
 * such as the target in its name, and then the command's own, less the files that it compiles. */
StringVec build_command_flags(Arena *arena, const StringVec *command);

#endif
