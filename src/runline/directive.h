/* The lines of a test that speak to lit, in order, up to `END.`. As under lit, a keyword counts
 * wherever it stands in a line. Continuations are joined and %(line) is replaced. Lines end in
 * CR if the file has no LF. */
#ifndef RUNLINE_DIRECTIVE_H
#define RUNLINE_DIRECTIVE_H

#include "support/diag.h"

typedef enum {
    LIT_RUN,
    LIT_DEFINE,
    LIT_REDEFINE,
    LIT_REQUIRES,
    LIT_UNSUPPORTED,
    LIT_XFAIL,
    LIT_ALLOW_RETRIES,
} LitDirectiveKind;

typedef struct {
    LitDirectiveKind kind;
    SourceLoc loc; /* of the keyword on its first line */
    const char *text;
} LitDirective;

typedef VEC(LitDirective) LitDirectives;

/* Returns false after reporting a continuation that leads nowhere. */
bool lit_directives_read(Arena *arena, const char *path, const char *source, size_t length,
                         Diagnostics *diags, LitDirectives *directives);

/* A copy of the bytes without the white space at either end. */
const char *trimmed_copy(Arena *arena, const char *start, const char *end);

#endif
