/* One file to compile, with its flags as they were given. */
#ifndef COMPILE_JOB_H
#define COMPILE_JOB_H

#include "options/options.h"
#include "support/diag.h"

typedef enum { FLAGS_OF_DRIVER, FLAGS_OF_CC1 } FlagDialect;

typedef struct {
    const char *path;      /* as the flags' owner spells it; "-" is stdin */
    const char *directory; /* where relative paths start, or NULL */
    const char
        *configuration; /* which of the file's this is, such as "RUN line 2"; NULL if it has one */
    const char *text;   /* the source, if it is already read; or NULL */
    size_t length;
    FlagDialect dialect;
    StringVec flags;                     /* without the input, the output and the action */
    bool keeps_debug_info;               /* among its flags, as only a compiler will get them */
    const SharedHeaders *shared_headers; /* or NULL */
} CompileJob;

/* The same job with a list of flags of its own, to which more can be added. */
CompileJob job_copy(Arena *arena, const CompileJob *job);

/* Adds a word for cc1, which a driver must be told to pass on. */
void job_add_cc1_word(Arena *arena, CompileJob *job, const char *word);

/* A path that the job's compiler gives, as it is found from the current folder. */
const char *job_locate(Arena *arena, const CompileJob *job, const char *path);

/* Whether a word of the job's command is its source, under any name. */
bool job_has_input(Arena *arena, const CompileJob *job, const char *word);

/* The file and its configuration, for a message. */
const char *job_title(Arena *arena, const CompileJob *job);

/* Appends the bytes of an input, or reports why not and returns false. A relative path starts from
 * `directory`, if there is one. */
bool compile_read_source(const char *directory, const char *path, Diagnostics *diags, Text *source);

#endif
