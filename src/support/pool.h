/* Runs numbered jobs in forked workers, which stay warm from one job to the next. A job sees the
 * caller's memory as it was at the fork and answers with bytes. One that crashes, exits or hangs
 * fails alone: its worker is replaced, and the programs that it started are killed.
 *
 * Workers cannot read a terminal, so read stdin first. An interrupt (Ctrl-C, SIGTERM, SIGHUP,
 * SIGPIPE) kills the workers and then takes its usual effect; a caller with something of its own
 * to tidy up puts that off with interrupts_hold. */
#ifndef SUPPORT_POOL_H
#define SUPPORT_POOL_H

#include "support/process.h"

#include <signal.h>

/* Lasts until `finish` returns. */
typedef struct {
    size_t index;
    bool answered; /* otherwise the worker was lost, and `end` says how */
    ProcessEnd end;
    Text answer;
    Text output; /* what a lost worker had printed during the job, under `capture_output` */
    double seconds;
} JobResult;

typedef struct {
    size_t job_count;
    unsigned worker_count; /* 0 is one for each processor */
    double timeout;        /* seconds for all of a job; 0 gives each of its steps time_limit() */
    bool in_order;         /* finish jobs by index, not as they end */
    bool capture_output;   /* a worker's stdout and stderr are one anonymous file */
    void *context;
    /* In a worker. The answer's arena is freed after the job, and may be used for anything. */
    void (*run)(void *context, size_t index, Text *answer);
    /* In the caller. Returning false abandons the remaining jobs. */
    bool (*finish)(void *context, const JobResult *result);
} PoolRequest;

/* Returns whether every job was given to `finish`. */
bool pool_run(const PoolRequest *request);

unsigned pool_processor_count(void);

/* Between these two calls an interrupt stops any pool at once, but the process only at the end. */
sigset_t interrupts_hold(void);
void interrupts_release(const sigset_t *held);

/* For answers of several parts: what one puts, the other takes in the same order. Taking advances
 * the cursor, and the bytes are followed by a NUL. `length` may be NULL. */
void answer_put(Text *answer, const void *bytes, size_t length);
const char *answer_take(const char **cursor, size_t *length);

#endif
