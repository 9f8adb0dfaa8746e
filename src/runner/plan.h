/* What a lit configuration makes of one test. */
#ifndef RUNNER_PLAN_H
#define RUNNER_PLAN_H

#include "runline/script.h"
#include "runner/invocation.h"
#include "support/json.h"

/* In a plan's texts, these stand for the test's own folders, less the slash that they start with.
 */
#define PLAN_SCRATCH_FOLDER "ARCREPRO0SCRATCH"
#define PLAN_STAND_IN_FOLDER "ARCREPRO0STANDINS"

typedef struct {
    unsigned line;
    const char *written;
    const char *expanded; /* ready to parse, with paths protected (runline/literal.h) */
} PlannedLine;

typedef enum {
    PLAN_PENDING, /* lit has only found the test so far */
    PLAN_DECIDED, /* there is nothing to run */
    PLAN_OUR_SHELL,
    PLAN_LIT_RUNS_IT, /* its format is not lit's internal shell */
} PlanKind;

struct TestPlan {
    PlanKind kind;
    size_t number;       /* by which lit knows the test */
    TestOutcome outcome; /* PLAN_DECIDED */
    StringVec environment;
    unsigned most_at_once, timeout; /* 0 is no limit */
    /* PLAN_OUR_SHELL */
    VEC(PlannedLine) lines;
    const char *directory;
    bool pipefail, expected_to_fail;
    unsigned retries;
    /* PLAN_LIT_RUNS_IT */
    StringVec command;
    const char *saved_test; /* for that command's stdin */
};

/* Fills in a plan from an answer of ask_lit.py. */
void plan_read_answer(Arena *arena, const json_t *answer, TestPlan *plan);

/* A string of such an answer, whose characters stand for bytes; "" if it is missing. */
const char *plan_field(Arena *arena, const json_t *object, const char *key);
StringVec plan_list(Arena *arena, const json_t *object, const char *key);

/* For PLAN_OUR_SHELL. Returns false after reporting a line that cannot be parsed. */
bool plan_read_script(const Shell *shell, Diagnostics *diags, TestScript *script);

/* For PLAN_LIT_RUNS_IT. */
TestOutcome plan_have_lit_run(Shell *shell);

#endif
