/* Gets one file's module and declarations, and has them judged. */
#ifndef CLI_VERIFY_INPUT_H
#define CLI_VERIFY_INPUT_H

#include "compile/plan.h"
#include "verify/verify.h"

/* Where a source's module comes from: a compiler, a file, or else the plan's edition. */
typedef struct {
    Plan *plan;
    const char *compiler, *ir_path;
    StringVec commands[2]; /* those that start the compiler, once known, by FlagDialect */
    Text ir;               /* the contents of ir_path, which may be a pipe */
} VerifyInput;

/* The job may also be IR, by its name or its text. Returns false after reporting why there are no
 * verdicts. */
bool verify_job(Arena *arena, VerifyInput *input, const CompileJob *job, Diagnostics *diags,
                Verification *verification);

/* Reads the IR that is given, if any. It is of one configuration of its source, so only the job
 * that it fits best is kept. Returns false after reporting why it cannot be read. */
bool verify_read_given_ir(VerifyInput *input, Diagnostics *diags);

#endif
