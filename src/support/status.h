/* The outcome of any job. The values are the program's exit statuses. */
#ifndef SUPPORT_STATUS_H
#define SUPPORT_STATUS_H

typedef enum {
    STATUS_OK = 0,
    STATUS_FINDING = 1,   /* a mismatch, difference or fault */
    STATUS_ERROR = 2,     /* bad usage, input or environment */
    STATUS_UNDECIDED = 3, /* an unsupported construct or flag, or an analysis that gave up */
} Status;

/* An error outranks a finding, and a finding outranks undecided. */
static inline Status status_worst(Status a, Status b) {
    static const int rank[] = {
        [STATUS_OK] = 0, [STATUS_UNDECIDED] = 1, [STATUS_FINDING] = 2, [STATUS_ERROR] = 3};
    return rank[a] >= rank[b] ? a : b;
}

#endif
