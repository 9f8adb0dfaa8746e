/* A real compiler in place of our pipeline. A function that takes diagnostics reports its failures,
 * and then returns false or NULL. */
#ifndef COMPILE_EXTERNAL_H
#define COMPILE_EXTERNAL_H

#include "compile/job.h"
#include "options/options.h"
#include "support/diag.h"
#include "support/process.h"

typedef struct {
    Arena *arena;
    const char *name;      /* a program, perhaps with a launcher and flags */
    StringVec commands[2]; /* by FlagDialect, once they are known */
} Compiler;

/* The seconds that another program is given. */
double external_timeout(void);

/* A compiler's name is the path of a file, which may hold spaces, or else a command to split. */
bool external_split_command(Arena *arena, const char *name, StringVec *words);

/* The words that start the compiler for jobs of this one's dialect. */
const StringVec *external_command(Compiler *compiler, const CompileJob *job, Diagnostics *diags);

/* What lit calls %clang_cc1, for a driver and its flags. A driver that cannot say within `timeout`
 * seconds where its stddef.h is gets ours: compiling then shows what is wrong with it. `end` says
 * how the question ended, if it had to be asked. */
StringVec external_cc1_command(Arena *arena, const StringVec *driver, double timeout,
                               ProcessEnd *end);

/* What the compiler prints for --version. It fails only if it is missing, crashes or hangs. */
const char *external_version(Compiler *compiler, const CompileJob *job, Diagnostics *diags);

/* The release of clang that it says it is, or 0. */
unsigned external_release(Compiler *compiler, const CompileJob *job, Diagnostics *diags);

/* Runs a command with the job's flags and input; it must succeed. */
bool external_run(Arena *arena, const StringVec *start, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, ProcessResult *result);

/* What a run printed to stderr, less the last newline. */
const char *external_messages(Arena *arena, const ProcessResult *result);

#endif
