/* Cuts a pipeline, in the syntax of `opt -passes=`, into steps. */
#ifndef JUDGE_PIPELINE_H
#define JUDGE_PIPELINE_H

#include "support/text.h"

typedef struct {
    const char *prefix; /* the pipeline from its start to the end of this step */
    const char *text;   /* what this step adds to the one before */
    bool is_single;     /* it is one pass, and no group of them */
} PipelineStep;

typedef VEC(PipelineStep) PipelineStepVec;

/* There is at least one step, and the last one's prefix is the pipeline as it was given. Whether
 * that is well formed is for LLVM to say. */
PipelineStepVec pipeline_steps(Arena *arena, const char *pipeline);

#endif
