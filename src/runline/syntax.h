/* The grammar of lit's shell: pipelines joined by `;`, `&&` and `||`, with quotes, redirections and
 * globs. It has no variables, subshells or comments, so `$`, `(` and `#` are ordinary letters. */
#ifndef RUNLINE_SYNTAX_H
#define RUNLINE_SYNTAX_H

#include "support/text.h"

typedef struct {
    const char *text;
    const char *pattern; /* for glob(), if an unquoted `*` or `?` makes the word one */
} Word;

typedef enum {
    REDIRECT_READ,
    REDIRECT_WRITE,
    REDIRECT_APPEND,
    REDIRECT_COPY, /* 2>&1 */
} RedirectKind;

typedef struct {
    RedirectKind kind;
    int stream; /* 0, 1 or 2 */
    Word file;
    int copied_stream;
} Redirect;

typedef struct {
    VEC(Word) words; /* at least one */
    VEC(Redirect) redirects;
    const char *unsupported; /* a redirection that lit reads but fails to carry out, or NULL */
} SimpleCommand;

typedef enum { RUN_ALWAYS, RUN_AFTER_SUCCESS, RUN_AFTER_FAILURE } RunCondition;

typedef struct {
    RunCondition condition;
    VEC(SimpleCommand) commands;
} Pipeline;

typedef VEC(Pipeline) CommandLine;

/* Returns what is wrong with the text, or NULL. A blank text gives no pipelines. */
const char *command_line_parse(Arena *arena, const char *text, CommandLine *line);

/* The words as written, with no glob expanded. */
StringVec command_words(Arena *arena, const SimpleCommand *command);

#endif
