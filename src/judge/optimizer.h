/* Runs LLVM's passes in another process, where they may crash or hang, and reads the module after
 * each pass that changes it. Any release from 13 on can be traced, in opt or in clang. */
#ifndef JUDGE_OPTIMIZER_H
#define JUDGE_OPTIMIZER_H

#include "compile/side.h"

/* The options for LLVM that trace those functions, or all if there are none. Tracing prints the
 * whole module for each pass on each of them, so it is dear. */
StringVec trace_options(Arena *arena, const StringVec *functions);

typedef struct {
    const char *class_name; /* of the pass that left the module so */
    const char *ir;
    size_t length;
} Dump;

typedef VEC(Dump) DumpVec;

/* Finds the dumps among all that a traced run printed to stderr. They point into it. */
DumpVec trace_read(Arena *arena, const Text *printed);

/* Runs a pipeline on a file of IR, with the command `opt`, or with our own LLVM if that is NULL.
 * The output is text, and is not verified. */
ProcessResult optimizer_run(Arena *arena, const StringVec *opt, const char *pipeline,
                            const Side *input, const StringVec *llvm_options);

/* The same for the passes that an edition or a compiler runs on a job. Only `err` is of use. */
ProcessResult optimizer_run_side(Arena *arena, const Side *side, SideRequest request,
                                 const StringVec *llvm_options);

/* "crashes" or "hangs"; NULL for a run that succeeded, or that rejected what it was given. */
const char *optimizer_breakdown(const ProcessResult *result);

#endif
