/* Shrinks a file of IR with llvm-reduce, for as long as a finding stays. */
#ifndef FUZZ_REDUCE_IR_H
#define FUZZ_REDUCE_IR_H

#include "judge/findings.h"
#include "judge/passes.h"

/* The file's faults; or, if there is a pipeline, those that its passes bring in, and their crash or
 * hang. A symptom is "leak", "leak by objc-arc" or "crashes in gvn". Returns false after reporting
 * why the file cannot be judged. */
bool reduce_ir_findings(Arena *arena, const Passes *passes, const Side *input, Diagnostics *diags,
                        Verdict *verdict);

typedef struct {
    const Side *input;
    const char *opt; /* or NULL. It must be able to read each candidate */
    StringVec test;  /* exits with 0 if the file that is added to it still has the finding */
    unsigned worker_count;
    bool wants_bitcode;
} IrReduction;

/* Appends the smaller module. Returns false after reporting a failure. */
bool reduce_ir(const IrReduction *reduction, Diagnostics *diags, Text *out);

#endif
