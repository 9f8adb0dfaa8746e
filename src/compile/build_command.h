/* A command as a build system records it: perhaps launchers and settings of the environment, then a
 * compiler, then its flags. */
#ifndef COMPILE_BUILD_COMMAND_H
#define COMPILE_BUILD_COMMAND_H

#include "compile/job.h"

/* Its position. One with a name that we do not know is the last word before the flags. */
size_t build_command_find_compiler(const StringVec *command);

typedef struct {
    /* Those that make clang do the same to the file: what the words up to the compiler imply, such
     * as the target in its name, and then the command's own, less the files that it compiles. */
    StringVec flags;
    bool is_cc1;
    const char *language; /* of the -x that applies to the file, or NULL */
    const char *obstacle; /* why we cannot tell what the command does, or NULL */
} BuildCommand;

/* What the command, whose response files are read, does to the job's file. */
BuildCommand build_command_read(Arena *arena, const StringVec *command, const CompileJob *job);

#endif
