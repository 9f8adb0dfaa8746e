/* Puts two sides before each other. */
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "compare/compare.h"
#include "compile/side.h"
#include "execute/execute.h"

typedef struct {
    CompareLevel level;
    RunSettings settings; /* for LEVEL_RUN */
} CompareMethod;

/* Compares what the sides make of a job. Returns false after reporting why one has no module;
 * `uncompared` then has the number of functions that the other defines. */
bool judge_compare(Arena *arena, const Side sides[SIDE_COUNT], const SideRequest *request,
                   CompareMethod method, Diagnostics *diags, Comparison *comparison,
                   size_t *uncompared);

/* A file of IR is of one configuration of its source, so this keeps the job that differs least. */
void judge_keep_closest_job(const Side sides[SIDE_COUNT], CompareMethod method, Plan *plan);

#endif
