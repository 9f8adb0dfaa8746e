#include "runner/run.h"

#include "runner/execute.h"
#include "support/pool.h"
#include "support/scratch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_OUTPUT = 32 * 1024 };

typedef struct {
    const RunRequest *request;
    const char *root; /* of the temporary folders */
} Run;

/* A report needs how a long output starts and how it ends. */
static const char *abridge(Arena *arena, const char *output) {
    size_t length = strlen(output);
    if (length <= LONGEST_OUTPUT)
        return output;
    return arena_printf(arena, "%.*s\n[%zu bytes left out]\n%s", LONGEST_OUTPUT / 2, output,
                        length - LONGEST_OUTPUT, output + length - LONGEST_OUTPUT / 2);
}

#define TEXTS_OF(result)                                                                           \
    {&(result).command,  &(result).reason,  &(result).output,                                      \
     &(result).warnings, &(result).edition, &(result).mended}

static void run_job(void *context, size_t index, Text *answer) {
    const Run *run = context;
    Arena *arena = answer->arena;
    const char *scratch = arena_printf(arena, "%s/%zu", run->root, index + 1);
    TestOutcome result;
    const RunRequest *request = run->request;
    const Test *test = &request->tests->items[index];
    if (mkdir(scratch, S_IRWXU) != 0)
        result = test_outcome_new(
            VERDICT_ERROR, arena_printf(arena, "cannot create %s: %s", scratch, strerror(errno)));
    else if (request->execute)
        result = request->execute(request->context, arena, test, scratch);
    else
        result = execute_test(arena, request->suite, test, scratch, NULL);
    scratch_folder_remove(scratch);

    result.output = abridge(arena, result.output);
    answer_put(answer, &result, sizeof result);
    const char **texts[] = TEXTS_OF(result);
    for (size_t i = 0; i < COUNT(texts); i++)
        answer_put(answer, *texts[i], strlen(*texts[i]));
}

static TestOutcome read_answer(const Text *answer) {
    const char *cursor = answer->data;
    TestOutcome result;
    memcpy(&result, answer_take(&cursor, NULL), sizeof result);
    const char **texts[] = TEXTS_OF(result);
    for (size_t i = 0; i < COUNT(texts); i++)
        *texts[i] = answer_take(&cursor, NULL);
    return result;
}

static TestOutcome describe_loss(const Run *run, const JobResult *job) {
    Arena *arena = job->output.arena;
    TestOutcome result =
        job->end.kind == PROCESS_TIMED_OUT
            ? test_outcome_new(VERDICT_TIMEOUT,
                               arena_printf(arena, "timed out after %g s", run->request->timeout))
            : test_outcome_new(
                  job->end.kind == PROCESS_NOT_STARTED ? VERDICT_ERROR : VERDICT_CRASH,
                  arena_printf(arena, "crashed: its worker %s", process_describe(arena, job->end)));
    execute_read_transcript(&job->output, &result);
    result.output = abridge(arena, result.output);
    return result;
}

static bool finish_job(void *context, const JobResult *job) {
    const Run *run = context;
    TestOutcome result = job->answered ? read_answer(&job->answer) : describe_loss(run, job);
    result.seconds = job->seconds;
    return run->request->report(run->request->context, &run->request->tests->items[job->index],
                                &result);
}

bool run_tests(const RunRequest *request, Diagnostics *diags) {
    sigset_t held = interrupts_hold();
    Run run = {request, scratch_folder_create(diags)};
    bool complete = false;
    if (run.root) {
        complete = pool_run(&(PoolRequest){.job_count = request->tests->count,
                                           .worker_count = request->worker_count,
                                           .timeout = request->timeout,
                                           .in_order = true,
                                           .capture_output = true,
                                           .context = &run,
                                           .run = run_job,
                                           .finish = finish_job});
        scratch_folder_remove(run.root);
    }
    interrupts_release(&held);
    return complete;
}
