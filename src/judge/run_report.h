/* The verdicts of execution as JSON, in the shape of the verifier's, and the text made from it. */
#ifndef JUDGE_RUN_REPORT_H
#define JUDGE_RUN_REPORT_H

#include "execute/execute.h"
#include "judge/report.h"

/* `repeat` has the words of a command that runs this job, with those that go after `--` apart. Each
 * fault gets that command, narrowed to its run. The caller owns the result. */
typedef struct {
    StringVec words, trailing;
} RunCommand;

json_t *run_report_file(Arena *arena, const CompileJob *job, const Execution *execution,
                        const RunCommand *repeat);

typedef struct {
    size_t instructions, covered_instructions;
    size_t hazards; /* functions that have one */
} RunTally;

void run_tally_add(RunTally *tally, const json_t *file);

/* With `lists_sound` it also has the functions that survived, and their hazards. */
void run_report_verdicts(const json_t *file, VerdictStyle style, Text *out);
void run_report_tally(const RunTally *tally, Text *out);

#endif
