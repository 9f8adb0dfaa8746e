#include "cli/batch.h"

#include "cli/command.h"
#include "compile/foundation.h"
#include "compile/sharing.h"
#include "judge/report.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/progress.h"
#include "support/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const Batch *batch;
    bool colour;
    Progress progress;
    Status status;
} BatchRun;

/* The compiler names files from the job's folder, and knows nothing of configurations. */
static void place_diagnostics(const CompileJob *job, Diagnostics *diags) {
    for (size_t i = 0; i < diags->list.count; i++)
        diags->list.items[i].loc.file =
            job_locate(diags->arena, job, diags->list.items[i].loc.file);
    if (diags->list.count && job->configuration)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = job_locate(diags->arena, job, job->path)},
                    "that is with the flags of %s", job->configuration);
}

static void run_job(void *context, size_t index, Text *answer) {
    const BatchRun *run = context;
    const Batch *batch = run->batch;
    Arena *arena = answer->arena;
    Diagnostics diags = diag_new(arena);
    Text result = text_new(arena), messages = text_new(arena), problems_text = text_new(arena);
    const CompileJob *job = &batch->plan->jobs.items[index];
    Status status = batch->produce(batch->context, arena, job, &diags, &result);
    status = status_worst(status, diags.status);
    place_diagnostics(job, &diags);
    json_t *problems = json_array();
    report_problems(&diags, job_locate(arena, job, job->path), problems);
    json_append(&problems_text, problems);
    if (!batch->has_fixed_flags)
        foundation_suggest(&diags);
    diag_render(&diags, run->colour, &messages);
    answer_put(answer, &status, sizeof status);
    answer_put(answer, messages.data, messages.length);
    answer_put(answer, problems_text.data, problems_text.length);
    answer_put(answer, result.data, result.length);
}

static Status deliver(const Batch *batch, const JobResult *job) {
    if (!job->answered) {
        Diagnostics diags = diag_new(batch->plan->arena);
        SourceLoc loc = {.file = job_title(diags.arena, &batch->plan->jobs.items[job->index])};
        const char *how = process_describe(diags.arena, job->end);
        if (job->end.kind == PROCESS_TIMED_OUT)
            diag_report(&diags, DIAG_REFUSAL, loc, "%s; --timeout sets the limit", how);
        else
            diag_report(&diags, DIAG_ERROR, loc, "the compilation %s", how);
        report_problems(&diags, NULL, batch->problems);
        return command_report(&diags);
    }
    const char *cursor = job->answer.data;
    Status status;
    memcpy(&status, answer_take(&cursor, NULL), sizeof status);
    fputs(answer_take(&cursor, NULL), stderr);
    json_t *problems = json_loads(answer_take(&cursor, NULL), 0, NULL);
    json_array_extend(batch->problems, problems);
    json_decref(problems);
    Text result = {0};
    result.data = (char *)answer_take(&cursor, &result.length);
    return batch->deliver(batch->context, job->index, status, &result);
}

static bool finish_job(void *context, const JobResult *job) {
    BatchRun *run = context;
    const Plan *plan = run->batch->plan;
    progress_clear(&run->progress);
    run->status = status_worst(run->status, deliver(run->batch, job));
    if (plan->jobs.count > 1)
        progress_advance(&run->progress, path_name(plan->jobs.items[job->index].path));
    return run->status != STATUS_ERROR || !terminal_is_closed(STDOUT_FILENO);
}

static Sharing share_headers(const Batch *batch) {
    const char *setting = getenv("ARCREPRO_SHARED_HEADERS");
    Arena *arena = batch->plan->arena;
    Sharing sharing = {
        .plan = batch->plan, .edition = batch->edition, .worker_count = batch->worker_count};
    if (batch->is_external || (setting && string_equal(setting, "off")))
        return sharing;
    if (setting && string_equal(setting, "explain"))
        sharing.notes = ARENA_BOX(arena, Diagnostics, .arena = arena);
    sharing_begin(&sharing);
    if (sharing.notes)
        command_report(sharing.notes);
    return sharing;
}

Status batch_run(const Batch *batch) {
    Sharing sharing = share_headers(batch);
    BatchRun run = {batch, terminal_has_colour(STDERR_FILENO),
                    progress_start(batch->plan->jobs.count), STATUS_OK};
    bool complete = pool_run(&(PoolRequest){.job_count = batch->plan->jobs.count,
                                            .worker_count = batch->worker_count,
                                            .in_order = true,
                                            .context = &run,
                                            .run = run_job,
                                            .finish = finish_job});
    progress_clear(&run.progress);
    sharing_end(&sharing);
    return complete ? run.status : STATUS_ERROR;
}
