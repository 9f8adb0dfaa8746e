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
} VerifyInput;

/* The job may also be IR, by its name or its text. Returns false after reporting why there are no
 * verdicts. */
bool verify_job(Arena *arena, VerifyInput *input, const CompileJob *job, Diagnostics *diags,
                Verification *verification);

#endif
