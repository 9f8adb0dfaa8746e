#include "update/update.h"

#include "cli/batch.h"
#include "cli/sources.h"
#include "compile/source.h"
#include "runner/suite.h"
#include "support/process.h"

typedef struct {
    UpdateRequest request; /* what all files have in common */
    bool is_dry_run;
    Status printing;
    Plan plan;
    size_t changed, current; /* files */
} UpdateRun;

/* The result is the file's new text, or nothing if it is up to date. */
static Status produce(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                      Text *result) {
    UpdateRequest request = ((const UpdateRun *)context)->request;
    request.path = job->path;
    request.source = text_new(arena);
    Text updated;
    if (compile_read_source(NULL, job->path, diags, &request.source) &&
        update_test(arena, &request, diags, &updated) &&
        !string_equal(updated.data, request.source.data))
        text_append_bytes(result, updated.data, updated.length);
    return diags->status;
}

static Status show_changes(UpdateRun *run, const char *path, const Text *updated) {
    Arena *arena = run->plan.arena;
    const char *words[] = {"diff", "-u", "--label", path, "--label", path, "--", path, "-"};
    ProcessResult diff = process_run(arena, &(ProcessRequest){.arguments = words,
                                                              .argument_count = COUNT(words),
                                                              .input = updated->data,
                                                              .input_length = updated->length});
    if (diff.end.kind == PROCESS_EXITED && diff.end.code <= 1)
        return command_print(&run->printing, &diff.out);
    Diagnostics diags = diag_new(arena);
    diag_report(&diags, DIAG_ERROR, NO_LOC, "diff %s", process_describe(arena, diff.end));
    return command_report(&diags);
}

static Status deliver(void *context, size_t index, Status status, const Text *result) {
    UpdateRun *run = context;
    const char *path = run->plan.jobs.items[index].path;
    if (status == STATUS_OK && result->length)
        status = run->is_dry_run ? show_changes(run, path, result) : command_write(path, result);
    if (status == STATUS_OK)
        ++*(result->length ? &run->changed : &run->current);
    return status;
}

static Status summarize(UpdateRun *run) {
    Text summary = text_new(run->plan.arena);
    text_printf(&summary, "%zu file%s %s, %zu up to date", run->changed,
                run->changed == 1 ? "" : "s", run->is_dry_run ? "would change" : "updated",
                run->current);
    size_t failed = run->plan.jobs.count - run->changed - run->current;
    if (failed)
        text_printf(&summary, ", %zu could not be updated", failed);
    text_append_char(&summary, '\n');
    return command_print(&run->printing, &summary);
}

/* RUN lines are read as `check` reads them. */
static Status complete_request(Arena *arena, UpdateRequest *request) {
    TestSuite suite = {0};
    Diagnostics diags = diag_new(arena);
    suite_complete(arena, &suite, request->compiler, 0, &diags);
    request->features = suite.features;
    request->substitutions = suite.substitutions;
    return command_report(&diags);
}

static int run_update(Arena *arena, int argc, char **argv) {
    UpdateRun run = {.plan = {.arena = arena}};
    Batch batch = {&run.plan, .context = &run, .produce = produce, .deliver = deliver};
    const char *edition = NULL;
    const Option options[] = {
        {"--level", NULL, "exact|arc",
         "arc writes only the ownership skeleton; the default is the file's last, or exact",
         .text = &run.request.level},
        {"--with", NULL, "CLANG", "describe that compiler's output instead of ours",
         .text = &run.request.compiler},
        EDITION_OPTION(&edition),
        {"--dry-run", "-n", NULL, "print the changes as a diff, and write nothing",
         .flag = &run.is_dry_run},
        {"--jobs", "-j", "N", "files at a time; the default is one for each processor",
         .number = &batch.worker_count},
    };
    Arguments arguments;
    if (!command_parse(arena, &update_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (arguments.has_trailing)
        return command_usage_error(&update_command, "a test's flags come from its RUN lines");
    if (!arguments.operands.count || strings_contain(&arguments.operands, "-"))
        return command_usage_error(&update_command, "name the test files to update");
    if (edition && run.request.compiler)
        return command_usage_error(&update_command,
                                   "--with replaces our lowering, so --as does not apply");
    if (edition)
        run.request.edition = sources_find_edition(&update_command, edition);
    if ((edition && !run.request.edition) || complete_request(arena, &run.request) != STATUS_OK)
        return STATUS_ERROR;

    for (size_t i = 0; i < arguments.operands.count; i++)
        vec_push(arena, &run.plan.jobs, (CompileJob){.path = arguments.operands.items[i]});
    Status status = batch_run(&batch);
    return status_worst(status, summarize(&run));
}

const Command update_command = {
    .name = "update",
    .summary = "Write or refresh a test's CHECK lines.",
    .usage = "FILE.m... [OPTIONS]",
    .examples = "  arcrepro update test/weak.m\n"
                "  arcrepro update --level arc --with build/bin/clang test/*.m\n"
                "  arcrepro update --dry-run test/weak.m\n",
    .run = run_update,
};
