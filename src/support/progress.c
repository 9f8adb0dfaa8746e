#include "support/progress.h"

#include "support/clock.h"
#include "support/terminal.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, DRAWS_PER_SECOND = 20 };

Progress progress_start(size_t total) {
    return (Progress){.total = total,
                      .enabled = total > 1 && terminal_is_interactive(STDERR_FILENO)};
}

void progress_advance(Progress *progress, const char *label) {
    progress->done++;
    if (!progress->enabled)
        return;
    double now = clock_seconds();
    if (progress->visible && now - progress->drawn_at < 1.0 / DRAWS_PER_SECOND)
        return;
    char bar[BAR_WIDTH + 1] = {0}, line[256];
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < BAR_WIDTH * progress->done / progress->total ? '=' : ' ';
    snprintf(line, sizeof line, "[%s] %zu/%zu %s", bar, progress->done, progress->total, label);
    /* A line that wrapped could not be erased. */
    fprintf(stderr, "\r%.*s\033[K", (int)terminal_width(STDERR_FILENO) - 1, line);
    progress->drawn_at = now;
    progress->visible = true;
}

void progress_clear(Progress *progress) {
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
}
