/* One command of a pipeline, made ready to run: globs expanded, and `env` and `not` taken off. */
#ifndef RUNNER_STAGE_H
#define RUNNER_STAGE_H

#include "runline/syntax.h"
#include "runner/invocation.h"
#include "support/process.h"

typedef enum { NEGATE_NOT, NEGATE_BANG, NEGATE_CRASH } Negation; /* `not`, `!`, `not --crash` */

typedef struct {
    const char *name; /* of the command, as the test has it */
    Invocation invocation;
    VEC(Negation) negations; /* outermost first */
    bool under_env, has_glob;
    int input;     /* what the stage before it writes, or -1 */
    pid_t process; /* while a program runs */
    ProcessEnd end;
} Stage;

/* A copy of the line with each %{readfile:F} replaced, by what F holds before the line runs. */
CommandLine stage_insert_files(Shell *shell, const CommandLine *line);

/* After a failure, the shell is halted. */
Stage stage_prepare(Shell *shell, const SimpleCommand *command);

/* The file that a redirection names. */
const char *stage_file(Shell *shell, const Word *word);

bool stage_expects_crash(const Stage *stage);

/* Returns why a stage that has ended counts as a failure, or NULL. */
const char *stage_failure(Arena *arena, const Stage *stage);

#endif
