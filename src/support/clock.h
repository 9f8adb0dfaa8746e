/* A clock for durations and deadlines, which never goes back. */
#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

/* Seconds since some fixed moment. */
double clock_seconds(void);
/* The time to give poll() for a deadline on that clock; a deadline of 0 never comes. */
int clock_milliseconds_until(double deadline);

#endif
