/* Precompiles the headers that a plan's files have in common, and offers them to those jobs. It
 * changes no result, and where it fails the files are just parsed alone.
 *
 * A precompiled header is written to a private folder, which is removed at once. From then on it is
 * only an open file, which workers inherit and which cannot outlast the process. */
#ifndef COMPILE_SHARING_H
#define COMPILE_SHARING_H

#include "compile/plan.h"

typedef struct {
    Plan *plan;
    const Edition *edition; /* whose flags the files are parsed with; NULL is the default */
    unsigned worker_count;  /* 0 is one for each processor */
    Diagnostics *notes;     /* for an account of what is shared, or NULL */
    VEC(int) descriptors;
} Sharing;

void sharing_begin(Sharing *sharing);
void sharing_end(Sharing *sharing);

#endif
