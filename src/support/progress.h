/* A one-line progress bar on stderr. It draws nothing unless stderr is a terminal. */
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t done, total;
    double drawn_at;
    bool enabled, visible;
} Progress;

Progress progress_start(size_t total);

/* Counts one more item, and shows the label beside the bar. */
void progress_advance(Progress *progress, const char *label);

/* Erases the bar: before printing anything else, and at the end. The next advance redraws it. */
void progress_clear(Progress *progress);

#endif
