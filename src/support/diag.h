/* A sink for diagnostics. It copies what it is given and prints nothing itself, so
 * workers and tests can read it; only a command decides where the text goes. */
#ifndef SUPPORT_DIAG_H
#define SUPPORT_DIAG_H

#include "support/map.h"
#include "support/status.h"
#include "support/text.h"
#include "support/vec.h"

/* Lines and columns count from 1. No file means no location; line 0, the whole file. */
typedef struct {
    const char *file;
    unsigned line, column;
} SourceLoc;

#define NO_LOC ((SourceLoc){0})

typedef enum {
    DIAG_NOTE,
    DIAG_WARNING,
    DIAG_ERROR,   /* bad input: STATUS_ERROR */
    DIAG_REFUSAL, /* valid input that we cannot treat exactly: STATUS_UNDECIDED */
} DiagKind;

typedef struct {
    DiagKind kind;
    SourceLoc loc;
    const char *message;
} Diagnostic;

typedef struct {
    Arena *arena;
    VEC(Diagnostic) list;
    Status status; /* the worst reported so far */
    Map sources;   /* by file name, for quoting lines */
} Diagnostics;

Diagnostics diag_new(Arena *arena);
void diag_report(Diagnostics *diags, DiagKind kind, SourceLoc loc, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Supplies the contents of a source that cannot be read again, such as stdin. */
void diag_add_source(Diagnostics *diags, const char *file, const char *bytes, size_t length);

/* The location's column in UTF-16 code units, as editors count, instead of bytes. */
unsigned diag_utf16_column(Diagnostics *diags, SourceLoc loc);

/* Appends every diagnostic as `file:line:col: error: ...`, its source line and a caret. */
void diag_render(Diagnostics *diags, bool colour, Text *out);

#endif
