#include "runner/run.h"

#include "runner/execute.h"
#include "support/file.h"
#include "support/pool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_OUTPUT = 32 * 1024 };

typedef struct {
    const RunRequest *request;
    const char *root; /* of the temporary folders */
} Run;

/* Follows no link, and is not stopped by a folder that a test has made read-only. */
static void remove_tree(int parent, const char *name) {
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || unlinkat(parent, name, 0) == 0 ||
        errno != EISDIR)
        return;
    fchmodat(parent, name, S_IRWXU, 0);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            remove_tree(descriptor, entry->d_name);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

/* A report needs how a long output starts and how it ends. */
static const char *abridge(Arena *arena, const char *output) {
    size_t length = strlen(output);
    if (length <= LONGEST_OUTPUT)
        return output;
    return arena_printf(arena, "%.*s\n[%zu bytes left out]\n%s", LONGEST_OUTPUT / 2, output,
                        length - LONGEST_OUTPUT, output + length - LONGEST_OUTPUT / 2);
}

#define TEXTS_OF(result)                                                                           \
    {&(result).command, &(result).reason, &(result).output, &(result).warnings, &(result).edition}

static void run_job(void *context, size_t index, Text *answer) {
    const Run *run = context;
    Arena *arena = answer->arena;
    const char *scratch = arena_printf(arena, "%s/%zu", run->root, index + 1);
    TestOutcome result;
    if (mkdir(scratch, S_IRWXU) == 0)
        result =
            execute_test(arena, run->request->suite, &run->request->tests->items[index], scratch);
    else
        result = test_outcome_new(
            VERDICT_ERROR, arena_printf(arena, "cannot create %s: %s", scratch, strerror(errno)));
    remove_tree(AT_FDCWD, scratch);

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

bool run_tests(Arena *arena, const RunRequest *request, Diagnostics *diags) {
    const char *place = getenv("TMPDIR");
    place = file_real_path(arena, place && *place ? place : "/tmp");
    sigset_t held = interrupts_hold();
    Run run = {request, mkdtemp(arena_printf(arena, "%s/arcrepro-XXXXXX", place))};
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
        remove_tree(AT_FDCWD, run.root);
    } else {
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot create a temporary folder in %s: %s", place,
                    strerror(errno));
    }
    interrupts_release(&held);
    return complete;
}
