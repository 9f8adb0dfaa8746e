/* Mends a person's CHECK lines so that they pass on new output, and keeps what they meant. Nothing
 * here runs a tool or changes a file. A text is given only if it passes on those outputs, or if
 * it uses @LINE: lines that come and go move the code, so then only a new run can tell. */
#ifndef UPDATE_MEND_MEND_H
#define UPDATE_MEND_MEND_H

#include "support/diag.h"

/* A FileCheck command that reads the test, and what it is given to check. */
typedef struct {
    StringVec options; /* without its files */
    Text output;
    /* Its RUN line, and how many FileCheck commands that has before it. With line 0 the command
     * cannot be given another prefix. */
    unsigned line, occurrence;
    const Text *earlier_output; /* of a compiler under which the test may have passed, or NULL */
} CheckedOutput;

typedef VEC(CheckedOutput) CheckedOutputs;

typedef struct {
    const char *path; /* for messages */
    Text source;      /* without a NUL */
    CheckedOutputs outputs;
    const char *function; /* the one whose lines may change, or NULL for all */
    bool accepts;         /* changes of ownership, and the loss of a line */
    bool has_moved_code;  /* we have, so a number that changes is one that counts lines */
    bool is_hurried;      /* give up after about a second */
} MendRequest;

typedef struct {
    /* A finding is a change of ownership or of a value that is not accepted. Undecided is a line
     * that cannot be mended. */
    Status status;
    Text text;                       /* the source, unless the status is STATUS_OK */
    CheckedOutputs outputs;          /* with the options that they have in that text */
    bool needs_consent;              /* whether or not it has that */
    VEC(unsigned) ownership_changes; /* the lines that see one, or that are past telling */
} MendResult;

#define MEND_ACCEPT_ADVICE "it is left as it is; if the new output is right, use --accept"

MendResult mend_checks(Arena *arena, const MendRequest *request, Diagnostics *diags);

/* Whether the directives in `source` match the output. If not, `complaint` gains the reason. */
bool checked_output_passes(Arena *arena, const CheckedOutput *checked, const char *path,
                           const Text *source, Text *complaint);

#endif
