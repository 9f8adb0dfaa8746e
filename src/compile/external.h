/* A real compiler in place of our pipeline. Each function reports its failures, and then returns
 * false or NULL. */
#ifndef COMPILE_EXTERNAL_H
#define COMPILE_EXTERNAL_H

#include "compile/job.h"
#include "options/options.h"
#include "support/diag.h"
#include "support/process.h"

/* Appends the output of `compiler`, which is a program and perhaps flags for its driver. */
bool external_output(Arena *arena, const char *compiler, const CompileJob *job, OutputKind kind,
                     Diagnostics *diags, Text *out);

/* Fills an empty command with the words that start `compiler` for jobs of this one's dialect. */
bool external_command(Arena *arena, const char *compiler, const CompileJob *job, Diagnostics *diags,
                      StringVec *command);

/* What the program prints for --version. It fails only if it is missing, crashes or hangs. */
const char *external_version(Arena *arena, const char *program, const CompileJob *job,
                             Diagnostics *diags);

/* Completes a command with the job's flags and input, and runs it; it must succeed. */
bool external_run(Arena *arena, StringVec *command, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, ProcessResult *result);

#endif
