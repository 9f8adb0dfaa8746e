/* Running other programs. No shell is involved: each argument reaches the program as it is.
 * A child stays in the caller's process group, so Ctrl-C reaches it too. */
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/text.h"

#include <sys/types.h>

typedef struct {
    const char *const *arguments; /* the program comes first */
    size_t argument_count;
    const char *directory;          /* NULL is the current one */
    const char *const *environment; /* NAME=VALUE strings, then NULL; NULL inherits ours */
    const char *input;              /* the bytes of stdin; NULL is an empty one */
    size_t input_length;
    double timeout; /* in seconds; 0 leaves it to count as part of the caller's step */
} ProcessRequest;

typedef enum {
    PROCESS_EXITED,      /* the code is its exit status */
    PROCESS_SIGNALLED,   /* the code is the signal */
    PROCESS_TIMED_OUT,   /* it was killed, with its descendants; the code is the limit in ms */
    PROCESS_NOT_STARTED, /* the code is errno */
} ProcessEndKind;

typedef struct {
    ProcessEndKind kind;
    int code;
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    Text out, err;
} ProcessResult;

/* Runs a program to its end. One named without a slash is looked for on our PATH. */
ProcessResult process_run(Arena *arena, const ProcessRequest *request);

ProcessEnd process_timed_out(double limit);
bool process_succeeded(ProcessEnd end);

/* Completes a sentence about the program: "exited with status 1", "timed out after 5 s", ... */
const char *process_describe(Arena *arena, ProcessEnd end);

/* The path of an executable among colon-separated folders (NULL is our PATH), or NULL. */
const char *process_find(Arena *arena, const char *name, const char *search_path);

/* Starts a program on three descriptors of the caller's; the request's input and timeout are not
 * used. Returns -1 with errno set, or a process to give to process_wait. */
pid_t process_start(Arena *arena, const ProcessRequest *request, const int streams[3]);
/* The same for a copy of this process, which succeeds if the job returns true. */
pid_t process_start_copy(bool (*job)(void *context), void *context);
ProcessEnd process_wait(pid_t process);

#endif
