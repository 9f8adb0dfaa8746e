#include "support/time_limit.h"

#include "support/file.h"
#include "support/status.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { MICROSECONDS = 1000 * 1000, LONGEST_LIMIT = 20 * 24 * 60 * 60 };

static const struct {
    int timer, signal;
} clocks[] = {
    [CLOCK_OF_WORKER] = {ITIMER_REAL, SIGALRM},
    [CLOCK_OF_COMMAND] = {ITIMER_PROF, SIGPROF},
};

bool time_limit_parse(const char *text, double *seconds) {
    char *end;
    *seconds = strtod(text, &end);
    bool is_number = end != text && !*end && *seconds >= 0 && isfinite(*seconds);
    if (*seconds > LONGEST_LIMIT)
        *seconds = 0;
    return is_number;
}

double time_limit(void) {
    const char *setting = getenv(TIME_LIMIT_VARIABLE);
    double seconds;
    return setting && time_limit_parse(setting, &seconds) ? seconds : DEFAULT_TIME_LIMIT;
}

/* A timer's interval is where we keep its limit. */
static double limit_of(const struct itimerval *timer) {
    return (double)timer->it_interval.tv_sec + (double)timer->it_interval.tv_usec / MICROSECONDS;
}

static void expire(int number) {
    if (number == clocks[CLOCK_OF_WORKER].signal) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    struct itimerval timer;
    getitimer(clocks[CLOCK_OF_COMMAND].timer, &timer);
    char message[128];
    snprintf(message, sizeof message,
             "arcrepro: error: timed out after %g s; " TIME_LIMIT_VARIABLE " sets the limit\n",
             limit_of(&timer));
    (void)!descriptor_write(STDERR_FILENO, message, strlen(message));
    _exit(STATUS_UNDECIDED);
}

void step_begin(StepLimit limit) {
    if (limit.seconds == 0)
        return;
    long long ticks = (long long)(limit.seconds * MICROSECONDS);
    struct timeval length = {ticks / MICROSECONDS, ticks ? ticks % MICROSECONDS : 1};
    sigaction(clocks[limit.clock].signal, &(struct sigaction){.sa_handler = expire}, NULL);
    setitimer(clocks[limit.clock].timer, &(struct itimerval){length, length}, NULL);
}

StepLimit step_end(void) {
    for (StepClock clock = CLOCK_OF_WORKER; clock <= CLOCK_OF_COMMAND; clock++) {
        struct sigaction action;
        struct itimerval timer;
        /* A program that links the library may have timers of its own. */
        if (sigaction(clocks[clock].signal, NULL, &action) == 0 && action.sa_handler == expire &&
            setitimer(clocks[clock].timer, &(struct itimerval){0}, &timer) == 0 &&
            limit_of(&timer) > 0)
            return (StepLimit){clock, limit_of(&timer)};
    }
    return (StepLimit){0};
}
