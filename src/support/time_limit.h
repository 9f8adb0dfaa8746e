/* Every step has one limit on its time. A step is a run of another program, or the work that we do
 * between two of those: on a file, say, or on a candidate of `reduce`. Our clock stops while we
 * wait for a program or a worker, so a hang is always laid at the door of whoever hung.
 *
 * The limit is kept in the environment, where the programs that we start find it too. */
#ifndef SUPPORT_TIME_LIMIT_H
#define SUPPORT_TIME_LIMIT_H

#include <stdbool.h>

#define TIME_LIMIT_VARIABLE "ARCREPRO_TIMEOUT"

enum { DEFAULT_TIME_LIMIT = 300 };

/* In seconds; 0 is no limit. */
double time_limit(void);

/* Accepts a number that is finite and not negative. One of several weeks is no limit. */
bool time_limit_parse(const char *text, double *seconds);

typedef enum {
    /* Goes by the wall. At the limit the process dies of SIGALRM. */
    CLOCK_OF_WORKER,
    /* Goes by processor time, as a command may rightly wait on a pipe, or be suspended. At the
     * limit the process says so, and exits with STATUS_UNDECIDED. */
    CLOCK_OF_COMMAND,
} StepClock;

typedef struct {
    StepClock clock;
    double seconds; /* 0 starts no clock */
} StepLimit;

void step_begin(StepLimit limit);

/* Stops whichever clock runs, if one does, and returns the limit for step_begin to go on with. */
StepLimit step_end(void);

#endif
