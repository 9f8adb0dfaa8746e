#include "support/clock.h"

#include <limits.h>
#include <time.h>

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int clock_milliseconds_until(double deadline) {
    if (deadline == 0)
        return -1;
    double left = (deadline - clock_seconds()) * 1000;
    if (left <= 0)
        return 0;
    return left < INT_MAX - 1 ? (int)left + 1 : INT_MAX;
}
