#include "update/update.h"

#include "cli/batch.h"
#include "cli/sources.h"
#include "runner/discover.h"
#include "runner/suite.h"
#include "support/archive.h"
#include "support/file.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/process.h"
#include "support/words.h"

#include <errno.h>
#include <string.h>

typedef struct {
    UpdateRequest request; /* what all files have in common */
    bool is_dry_run;
    Status printing;
    Plan plan;
    size_t changed, current, passed_over; /* files */
} UpdateRun;

/* The result is the file's old text and its UpdateResult, or nothing if it is up to date. */
static Status produce(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                      Text *result) {
    UpdateRequest request = ((const UpdateRun *)context)->request;
    request.path = job->path;
    request.source = text_new(arena);
    UpdateResult updated;
    if (compile_read_source(NULL, job->path, diags, &request.source) &&
        update_test(arena, &request, diags, &updated) &&
        !string_equal(updated.text.data, request.source.data)) {
        answer_put(result, request.source.data, request.source.length);
        answer_put(result, updated.text.data, updated.text.length);
        answer_put(result, &updated.needs_backup, sizeof updated.needs_backup);
    }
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

static Status save(UpdateRun *run, const char *path, const Text *old, const UpdateResult *updated) {
    Diagnostics diags = diag_new(old->arena);
    ArchivedFile backup = {0};
    if (updated->needs_backup && !archive_add(path, ".orig", old, &diags, &backup))
        return command_report(&diags);
    if (!file_rewrite(path, old, updated->text.data, updated->text.length)) {
        diag_report(&diags, DIAG_ERROR, NO_LOC, "cannot write %s: %s", path,
                    errno == ESTALE ? "it changed while it was being updated, and is left as it is"
                                    : strerror(errno));
        archive_withdraw(&backup);
        return command_report(&diags);
    }
    Text notice = text_new(old->arena);
    if (backup.path)
        text_printf(&notice, "%s: its old lines are kept in %s\n", path, backup.path);
    return command_print(&run->printing, &notice);
}

static Status apply(UpdateRun *run, const char *path, const char *cursor) {
    Arena *arena = arena_create();
    Text old = text_new(arena);
    UpdateResult updated = {.text = text_new(arena)};
    text_append(&old, answer_take(&cursor, NULL));
    text_append(&updated.text, answer_take(&cursor, NULL));
    memcpy(&updated.needs_backup, answer_take(&cursor, NULL), sizeof updated.needs_backup);
    Status status =
        run->is_dry_run ? show_changes(run, path, &updated.text) : save(run, path, &old, &updated);
    arena_destroy(arena);
    return status;
}

static Status deliver(void *context, size_t index, Status status, const Text *result) {
    UpdateRun *run = context;
    if (status == STATUS_OK && result->length)
        status = apply(run, run->plan.jobs.items[index].path, result->data);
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
    if (run->passed_over)
        text_printf(&summary, ", %zu with no checks of a source's IR", run->passed_over);
    text_append_char(&summary, '\n');
    return command_print(&run->printing, &summary);
}

/* RUN lines are read as `check` reads them. */
static Status complete_request(Arena *arena, const char *compiler, UpdateRequest *request) {
    TestSuite suite = {0};
    Diagnostics diags = diag_new(arena);
    suite_complete(arena, &suite, compiler, 0, &diags);
    request->features = suite.features;
    request->substitutions = suite.substitutions;
    return command_report(&diags);
}

/* A test that cannot be read counts, so that updating it says so. */
static bool checks_a_source(const char *path) {
    Text text = text_new(arena_create());
    bool does = words_find_choice(".m|.mm|.c", path_extension(path), NULL) &&
                (!file_read(path, &text) || text_is_utf16(&text) || strstr(text.data, "FileCheck"));
    arena_destroy(text.arena);
    return does;
}

static Status plan_tests(UpdateRun *run, const StringVec *paths) {
    Arena *arena = run->plan.arena;
    Diagnostics diags = diag_new(arena);
    TestList tests = discover_tests(arena, paths, &diags);
    Map planned = {0};
    for (size_t i = 0; i < tests.count; i++) {
        const char *path = tests.items[i].name, *real = file_real_path(arena, path);
        if (map_get(&planned, real))
            continue;
        map_put(arena, &planned, real, real);
        if (strings_contain(paths, path) || checks_a_source(path))
            vec_push(arena, &run->plan.jobs, (CompileJob){.path = path});
        else
            run->passed_over++;
    }
    if (!run->plan.jobs.count && diags.status == STATUS_OK)
        diag_report(&diags, DIAG_ERROR, NO_LOC,
                    "found no test that gives a source's IR to FileCheck");
    return command_report(&diags);
}

static int run_update(Arena *arena, int argc, char **argv) {
    UpdateRun run = {.plan = {.arena = arena}};
    Batch batch = {&run.plan, .context = &run, .produce = produce, .deliver = deliver};
    SideOptions given = {0};
    const Option options[] = {
        {"--level", NULL, "exact|arc",
         "arc writes only the ownership skeleton; the default is the file's last, or exact",
         .text = &run.request.level},
        WITH_OPTION(&given, "describe that compiler's output instead of ours"),
        EDITION_OPTION(&given),
        {"--dry-run", "-n", NULL, "print the changes as a diff, and write nothing",
         .flag = &run.is_dry_run},
        JOBS_OPTION(&batch.worker_count, "files"),
    };
    Arguments arguments;
    if (!command_parse(arena, &update_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (arguments.has_trailing)
        return command_usage_error(&update_command, "a test's flags come from its RUN lines");
    if (!arguments.operands.count || strings_contain(&arguments.operands, "-"))
        return command_usage_error(&update_command, "name the tests or folders to update");
    Side side;
    if (!sources_choose_side(arena, &update_command, &given, &side) ||
        complete_request(arena, given.compiler, &run.request) != STATUS_OK)
        return STATUS_ERROR;
    run.request.edition = given.edition ? side.edition : NULL;
    run.request.compiler = given.compiler ? &side : NULL;

    Status status = plan_tests(&run, &arguments.operands);
    if (!run.plan.jobs.count)
        return status;
    status = status_worst(status, batch_run(&batch));
    return status_worst(status, summarize(&run));
}

const Command update_command = {
    .name = "update",
    .summary = "Write or refresh a test's CHECK lines.",
    .usage = "PATH... [OPTIONS]",
    .examples = "  arcrepro update test/weak.m\n"
                "  arcrepro update --level arc --with build/bin/clang test\n"
                "  arcrepro update --dry-run test/weak.m\n",
    .run = run_update,
};
