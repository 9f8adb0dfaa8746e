/* One command of a test, and the state that the commands of a test share. */
#ifndef RUNNER_INVOCATION_H
#define RUNNER_INVOCATION_H

#include "runner/test.h"
#include "support/map.h"

#include <sys/types.h>

typedef struct {
    Arena *arena;
    const TestSuite *suite;
    const Test *test;
    const char *source;    /* its text */
    const char *scratch;   /* the test's own folder */
    const char *stand_ins; /* a folder for runner/stand_in.h */
    const Edition *edition;
    StringVec prefixes; /* of all its FileCheck commands */
    bool expected_to_fail, pipefail;
    Capture *capture; /* or NULL */

    const char *directory;
    StringVec pushed_directories;
    StringVec environment;
    StringVec limits; /* from `ulimit`, as options for prlimit */
    mode_t file_mask; /* from `umask` */
    bool has_stand_ins;

    StringVec warnings;   /* each once */
    bool lowered;         /* our compiler has run */
    bool omits_features;  /* see runner/omissions.h */
    bool source_rejected; /* by it, on this RUN line and not under `not` */
    Remedy remedy;        /* for a FileCheck command that has failed on this RUN line */
    /* Ends the test at once: no `not` or `||` can make a success of it. */
    const char *halt_reason;
    Verdict halt_verdict;
    bool is_unresolved;  /* the halt is not a failure that XFAIL can expect */
    const char *refusal; /* our diagnostics, if that is why */
} Shell;

typedef struct {
    StringVec words; /* after any `env` and `not` */
    StringVec environment;
    bool negated;
    bool in_pipeline;     /* of several commands */
    bool errors_are_read; /* stderr goes to a pipe or a file, not to the report */
} Invocation;

/* A command that runs in this process, on descriptors 0, 1 and 2. It returns an exit status; or
 * RUN_PROGRAM, with stdin unread, to have the invocation's words run as a program instead. */
typedef int InProcessCommand(Shell *shell, Invocation *invocation);
enum { RUN_PROGRAM = -1 };

/* Returns a failing status. The first halt is the one that counts. */
int shell_halt(Shell *shell, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);

/* Halts as undecided. The reason is the first error among these diagnostics of ours. */
int shell_refuse(Shell *shell, const char *diagnostics);

/* Halts with a failure that XFAIL cannot expect, as it is the test that is at fault. */
int shell_halt_unresolved(Shell *shell, const char *reason);

/* Makes stdin a file, so that it can be read again, and gives its bytes. Halts after a failure. */
bool invocation_keep_input(Shell *shell, Text *input);

/* Where the invocation's program is looked for. */
const char *invocation_search_path(const Shell *shell, const Invocation *invocation);

/* The invocation's environment, as a ProcessRequest takes it. */
const char **invocation_environment(Arena *arena, const Invocation *invocation);

/* Writes a command's stdout and stderr, either of which may be NULL. Returns `status`, or a failing
 * one if stdout cannot be written. */
int invocation_finish(int status, const Text *out, const Text *err);

#endif
