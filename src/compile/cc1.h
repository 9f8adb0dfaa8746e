/* `clang -cc1`, in process: a command line and an input in; output and an exit status out.
 * It starts no compiler, prints nothing and keeps no state. A file that -o names is replaced
 * only after a successful run. Deeply nested sources need support/stack.h's large stack. */
#ifndef COMPILE_CC1_H
#define COMPILE_CC1_H

#include "options/options.h"
#include "support/status.h"
#include "support/text.h"

/* Zero is a sound value for every field. */
typedef struct {
    const char *const *arguments; /* the words after -cc1 */
    size_t argument_count;
    const Edition *edition; /* NULL is the default */
    const char *input;      /* the bytes of stdin; NULL reads the process's own */
    size_t input_length;
    const char *directory; /* where relative paths start; NULL is the current directory */
    bool colour;
    bool is_last_job; /* the process is about to end */
} Cc1Request;

typedef struct {
    int status; /* 0 or 1, as clang's; STATUS_UNDECIDED after a refusal, which clang has not */
    Text out, err;
} Cc1Result;

/* The result lives in `arena`; all other memory is freed before returning, but by a last job. */
Cc1Result cc1_run(Arena *arena, const Cc1Request *request);

#endif
