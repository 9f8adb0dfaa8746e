#include "update/update.h"

#include "cli/batch.h"
#include "cli/sources.h"
#include "runner/discover.h"
#include "runner/sources.h"
#include "runner/suite.h"
#include "support/archive.h"
#include "support/file.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/process.h"

#include <errno.h>
#include <string.h>

typedef struct {
    UpdateRequest request; /* what all files have in common */
    Map configured;        /* a file -> its ConfiguredScript */
    bool is_dry_run, without_config;
    Status printing;
    Plan plan;
    size_t changed, current, passed_over; /* files */
} UpdateRun;

/* The result is the file's old text and its UpdateResult, or nothing if it is up to date. */
static Status produce(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                      Text *result) {
    const UpdateRun *run = context;
    UpdateRequest request = run->request;
    request.configured = map_get(&run->configured, job->path);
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

/* A test that cannot be read counts, so that updating it says so. */
static bool checks_a_source(const SourceFile *file) {
    Arena *arena = arena_create();
    Text text = text_new(arena);
    bool does =
        (string_equal(path_extension(file->path), ".c") ||
         source_file_is_objective_c(arena, file)) &&
        (!file_read(file->path, &text) || text_is_utf16(&text) || strstr(text.data, "FileCheck") ||
         (file->configured &&
          strstr(strings_join(arena, &file->configured->commands, " "), "FileCheck")));
    arena_destroy(arena);
    return does;
}

static TestList tests_in(Arena *arena, const char *folder, Diagnostics *diags) {
    return discover_tests(arena, &(StringVec){&folder, 1, 1}, diags);
}

static Status plan_tests(UpdateRun *run, const char *compiler, const StringVec *paths) {
    Arena *arena = run->plan.arena;
    Diagnostics diags = diag_new(arena);
    TestSuite suite = {0}; /* RUN lines are read as `check` reads them */
    if (!suite_complete(arena, &suite, compiler, 0, &diags))
        return command_report(&diags);
    run->request.features = suite.features;
    run->request.substitutions = suite.substitutions;
    SourceFiles files = source_files_find(
        arena, &(SourceSearch){&suite, run->without_config, tests_in}, paths, &diags);
    Map planned = {0};
    for (size_t i = 0; i < files.count; i++) {
        const SourceFile *file = &files.items[i];
        const char *real = file_real_path(arena, file->path);
        if (map_get(&planned, real))
            continue;
        map_put(arena, &planned, real, real);
        map_put(arena, &run->configured, file->path, file->configured);
        if (!file->folder && !file_is_regular(file->path))
            tests_in(arena, file->path, &diags); /* says what it is instead */
        else if (strings_contain(paths, file->path) || checks_a_source(file))
            vec_push(arena, &run->plan.jobs, (CompileJob){.path = file->path});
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
        NO_CONFIG_OPTION(&run.without_config),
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
    if (!sources_choose_side(arena, &update_command, &given, &side))
        return STATUS_ERROR;
    run.request.edition = given.edition ? side.edition : NULL;
    run.request.compiler = given.compiler ? &side : NULL;

    Status status = plan_tests(&run, given.compiler, &arguments.operands);
    if (!run.plan.jobs.count)
        return status;
    batch.has_fixed_flags = true;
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
