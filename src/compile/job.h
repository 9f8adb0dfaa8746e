/* One file to compile, with its flags as they were given. */
#ifndef COMPILE_JOB_H
#define COMPILE_JOB_H

#include "options/options.h"
#include "support/text.h"

typedef enum { FLAGS_OF_DRIVER, FLAGS_OF_CC1 } FlagDialect;

typedef struct {
    const char *path;      /* as the flags' owner spells it; "-" is stdin */
    const char *directory; /* where relative paths start, or NULL */
    const char *text;      /* the source, if it is already read; or NULL */
    size_t length;
    FlagDialect dialect;
    StringVec flags;                     /* without the input, the output and the action */
    const SharedHeaders *shared_headers; /* or NULL */
} CompileJob;

#endif
