/* Shrinks a source for as long as a finding stays. Candidates are judged in workers, several at a
 * time, but taken in order, so the result does not depend on how many workers there are. */
#ifndef FUZZ_REDUCE_H
#define FUZZ_REDUCE_H

#include "judge/findings.h"

typedef struct {
    const Judge *judge;
    FuzzFinding finding; /* its kind and symptom must stay; its story follows the source */
    const char *source;
    unsigned worker_count; /* 0 is one for each processor */
    bool shows_progress;
    size_t trials;          /* how many candidates were judged */
    size_t hangs;           /* on how many of those the user's test ran into the time limit */
    const char *correction; /* edition spec's for this fault, or NULL */
} Reduction;

/* Replaces the source, which must show the finding, with a smaller one that includes no headers if
 * that can be had. Returns false after reporting a failure. */
bool reduce(Arena *arena, Reduction *reduction, Diagnostics *diags);

/* The workers to start when so many are asked for. Each holds a parser and runs a compiler, so many
 * for each processor would only exhaust the memory, and make sound programs seem to hang. */
unsigned reduce_limit_workers(unsigned asked);

/* Says that the user's test hangs on the file as it is, and returns the status for that. */
Status reduce_report_hanging_test(const char *path, Diagnostics *diags);

#endif
