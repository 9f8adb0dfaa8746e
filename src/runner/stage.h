/* One command of a pipeline, made ready to run: globs expanded, and `env` and `not` taken off. */
#ifndef RUNNER_STAGE_H
#define RUNNER_STAGE_H

#include "runline/syntax.h"
#include "runner/invocation.h"
#include "support/process.h"

typedef enum { NEGATE_STATUS, NEGATE_CRASH } Negation; /* `not` and `not --crash` */

typedef struct {
    const char *name; /* of the command, as the test has it */
    Invocation invocation;
    VEC(Negation) negations; /* outermost first */
    pid_t process;           /* while a program runs */
    ProcessEnd end;
} Stage;

/* After a failure, the shell is halted. */
Stage stage_prepare(Shell *shell, const SimpleCommand *command);

/* The file that a redirection names. */
const char *stage_file(Shell *shell, const Word *word);

/* Returns why a stage that has ended counts as a failure, or NULL. */
const char *stage_failure(Arena *arena, const Stage *stage);

#endif
