/* FileCheck 22, in process: a command line and an input in; output and an exit status out.
 * Nothing here prints, exits, reads the environment or keeps state between calls. */
#ifndef MATCH_FILECHECK_H
#define MATCH_FILECHECK_H

#include "support/text.h"
#include "support/vec.h"

typedef enum {
    REPORT_FILECHECK, /* FileCheck's messages and input dump, which tools and tests parse */
    REPORT_READABLE,  /* the same first line, then the variables and the nearest input line */
} ReportStyle;

/* Zero is a sound value for every field but `arguments`. */
typedef struct {
    const char *const *arguments; /* as main gets them: the program's name comes first */
    size_t argument_count;
    const char *environment_options; /* the value of FILECHECK_OPTS, or NULL */
    const char *input;               /* the bytes of stdin; NULL reads the process's own */
    size_t input_length;
    const Text *checks;    /* stands for the contents of the check file, or NULL */
    const char *directory; /* where relative paths start; NULL is the current directory */
    ReportStyle style;
    bool colour; /* what to do when the arguments have no --color */
    bool strict; /* as --strict: a directive that checks nothing is a failure */
    /* The prefixes that the check file's RUN lines use between them; see
     * filecheck_collect_prefixes. NULL has them read from the check file's own text. */
    const StringVec *prefixes_in_use;
    /* Changes the input before it is matched, be that stdin or a file; or NULL. */
    void (*edit_input)(const void *context, Text *input);
    const void *context;
} FilecheckRequest;

typedef struct {
    int status; /* 0 the input matches; 1 it does not, or bad options; 2 bad checks or files */
    bool is_past_limit; /* the status is 2 for want of a verdict; FileCheck may have one */
    Text out, err;
    /* Of UTF-16, and of directives that check nothing, as `file:line:col: warning: ...`. Apart from
     * `err`, so that a caller can show them once for a file, and keep them out of a pipe. Under
     * `strict` such directives are errors in `err` instead. */
    Text warnings;
} FilecheckResult;

/* The result lives in `arena`; all other memory is freed before returning. */
FilecheckResult filecheck_run(Arena *arena, const FilecheckRequest *request);

/* Adds the check and comment prefixes that a FileCheck command line uses, defaults included. */
void filecheck_collect_prefixes(Arena *arena, const char *const *arguments, size_t argument_count,
                                StringVec *prefixes);

#endif
