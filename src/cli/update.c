#include "update/update.h"

#include "cli/batch.h"
#include "cli/sources.h"
#include "compile/external.h"
#include "runner/discover.h"
#include "runner/lit_library.h"
#include "runner/mend.h"
#include "runner/run.h"
#include "runner/sources.h"
#include "runner/suite.h"
#include "support/archive.h"
#include "support/file.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/process.h"
#include "support/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    UpdateRequest request; /* what all files have in common */
    Map configured;        /* a file -> its ConfiguredScript */
    bool is_dry_run, without_config;
    Status printing;
    TestSuite suite;
    Plan plan;        /* the files whose lines are generated */
    TestList to_mend; /* the others */
    Map sources;      /* the name of one of those -> its Text */
    Status mending;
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

static Status conclude(UpdateRun *run, const char *path, const Text *old,
                       const UpdateResult *updated) {
    return run->is_dry_run ? show_changes(run, path, &updated->text)
                           : save(run, path, old, updated);
}

static Status apply(UpdateRun *run, const char *path, const char *cursor) {
    Arena *arena = arena_create();
    Text old = text_new(arena);
    UpdateResult updated = {.text = text_new(arena)};
    text_append(&old, answer_take(&cursor, NULL));
    text_append(&updated.text, answer_take(&cursor, NULL));
    memcpy(&updated.needs_backup, answer_take(&cursor, NULL), sizeof updated.needs_backup);
    Status status = conclude(run, path, &old, &updated);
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

static TestOutcome mend(void *context, Arena *arena, const Test *test, const char *scratch) {
    const UpdateRun *run = context;
    MendRequest request = {test->name, *(const Text *)map_get(&run->sources, test->name),
                           .function = run->request.function, .accepts = run->request.accepts};
    return mend_test(arena, &run->suite, test, scratch, request);
}

static bool deliver_mended(void *context, const Test *test, const TestOutcome *result) {
    UpdateRun *run = context;
    Status status = verdict_facts(result->verdict)->status;
    if (*result->reason) { /* its worker was lost */
        Diagnostics diags = diag_new(run->plan.arena);
        diag_report(&diags, DIAG_ERROR, (SourceLoc){test->name, result->line, 1},
                    "cannot mend it: %s", result->reason);
        status = command_report(&diags);
    }
    fputs(result->output, stderr);
    if (*result->mended) {
        UpdateResult updated = {.text = text_new(run->plan.arena)};
        text_append(&updated.text, result->mended);
        status = conclude(run, test->name, map_get(&run->sources, test->name), &updated);
    }
    if (status == STATUS_OK)
        ++*(*result->mended ? &run->changed : &run->current);
    run->mending = status_worst(run->mending, status);
    return true;
}

/* Mending runs a test, so it needs all that the test's configuration makes of it. */
static void take_plans(UpdateRun *run, LitLibrary *lit, const StringVec *paths) {
    Arena *arena = run->plan.arena;
    TestList found = lit_library_discover(lit, paths);
    Map plans = {0};
    for (size_t i = 0; i < found.count; i++)
        map_put(arena, &plans, file_real_path(arena, found.items[i].path), found.items[i].plan);
    for (size_t i = 0; i < run->to_mend.count; i++)
        run->to_mend.items[i].plan = map_get(&plans, run->to_mend.items[i].path);
    lit_library_plan(lit, &run->to_mend);
}

static Status mend_tests(UpdateRun *run, const StringVec *paths, unsigned worker_count) {
    Arena *arena = run->plan.arena;
    Diagnostics diags = diag_new(arena), repeated = diag_new(arena);
    LitOptions options = {.timeout = external_timeout(), .has_side = true};
    LitLibrary *lit = lit_library_new(arena, &options, &run->suite, &repeated);
    if (!run->without_config)
        take_plans(run, lit, paths);
    if (run->request.level)
        diag_report(&diags, DIAG_NOTE, NO_LOC,
                    "--level does not apply to directives of yours, unless you --replace them");
    run_tests(&(RunRequest){&run->suite, &run->to_mend, worker_count, external_timeout(), run, mend,
                            deliver_mended},
              &diags);
    lit_library_close(lit);
    return status_worst(run->mending, command_report(&diags));
}

static Status summarize(UpdateRun *run) {
    Text summary = text_new(run->plan.arena);
    text_printf(&summary, "%zu file%s %s, %zu up to date", run->changed,
                run->changed == 1 ? "" : "s", run->is_dry_run ? "would change" : "updated",
                run->current);
    size_t failed = run->plan.jobs.count + run->to_mend.count - run->changed - run->current;
    if (failed)
        text_printf(&summary, ", %zu could not be updated", failed);
    if (run->passed_over)
        text_printf(&summary, ", %zu with no checks to update", run->passed_over);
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

/* Returns whether the file has been taken for mending. */
static bool plan_mending(UpdateRun *run, const SourceFile *file, const char *real_path) {
    Arena *scratch = arena_create(), *arena = run->plan.arena;
    UpdateRequest request = run->request;
    request.configured = file->configured;
    request.path = file->path;
    request.source = text_new(scratch);
    bool is_taken =
        file_read(file->path, &request.source) && update_is_for_mending(scratch, &request);
    if (is_taken) {
        Text source = text_new(arena);
        text_append(&source, request.source.data);
        map_put(arena, &run->sources, file->path, arena_copy(arena, &source, sizeof source));
        vec_push(arena, &run->to_mend, (Test){file->path, .path = real_path});
    }
    arena_destroy(scratch);
    return is_taken;
}

static Status plan_tests(UpdateRun *run, const char *compiler, const char *opt,
                         const StringVec *paths) {
    Arena *arena = run->plan.arena;
    Diagnostics diags = diag_new(arena);
    TestSuite *suite = &run->suite; /* RUN lines are read as `check` reads them */
    if (!suite_complete(arena, suite, compiler, 0, &diags) ||
        (opt && !suite_use_opt(arena, suite, opt, &diags)))
        return command_report(&diags);
    run->request.features = suite->features;
    run->request.substitutions = suite->substitutions;
    SourceFiles files = source_files_find(
        arena, &(SourceSearch){suite, run->without_config, tests_in}, paths, &diags);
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
        else if (plan_mending(run, file, real))
            continue;
        else if (strings_contain(paths, file->path) || checks_a_source(file))
            vec_push(arena, &run->plan.jobs, (CompileJob){.path = file->path});
        else
            run->passed_over++;
    }
    if (!run->plan.jobs.count && !run->to_mend.count && diags.status == STATUS_OK)
        diag_report(&diags, DIAG_ERROR, NO_LOC,
                    "found no test with CHECK lines, or that gives a source's IR to FileCheck");
    return command_report(&diags);
}

static int run_update(Arena *arena, int argc, char **argv) {
    UpdateRun run = {.plan = {.arena = arena}};
    Batch batch = {&run.plan, .context = &run, .produce = produce, .deliver = deliver};
    SideOptions given = {0};
    const char *opt = NULL;
    const Option options[] = {
        {"--accept", NULL, NULL, "also follow the output where ownership or a value has changed",
         .flag = &run.request.accepts},
        {"--replace", NULL, NULL, "write new lines in place of a test's own, and keep a copy",
         .flag = &run.request.replaces},
        {"--function", NULL, "NAME", "change only this function's lines",
         .text = &run.request.function},
        {"--level", NULL, "exact|arc",
         "arc writes only the ownership skeleton; the default is the file's last, or exact",
         .text = &run.request.level},
        WITH_OPTION(&given, "describe that compiler's output instead of ours"),
        {"--opt", NULL, "OPT", "run this opt, and the llc beside it, in place of LLVM 22's",
         .text = &opt},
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
    if (run.request.accepts && run.request.replaces)
        return command_usage_error(&update_command, "choose one of --accept and --replace");
    Side side;
    if (!sources_choose_side(arena, &update_command, &given, &side))
        return STATUS_ERROR;
    run.request.edition = given.edition ? side.edition : NULL;
    run.request.compiler = given.compiler ? &side : NULL;

    run.suite.edition = side.edition;
    run.suite.colour = terminal_has_colour(STDERR_FILENO);

    Status status = plan_tests(&run, given.compiler, opt, &arguments.operands);
    if (!run.plan.jobs.count && !run.to_mend.count)
        return status;
    batch.has_fixed_flags = true;
    if (run.plan.jobs.count)
        status = status_worst(status, batch_run(&batch));
    if (run.to_mend.count)
        status = status_worst(status, mend_tests(&run, &arguments.operands, batch.worker_count));
    return status_worst(status, summarize(&run));
}

const Command update_command = {
    .name = "update",
    .summary = "Mend a test's CHECK lines, or write them.",
    .usage = "PATH... [OPTIONS]",
    .examples = "  arcrepro update test/weak.m\n"
                "  arcrepro update --with build/bin/clang --opt build/bin/opt test\n"
                "  arcrepro update --replace --level arc test/weak.m\n"
                "  arcrepro update --dry-run test/weak.m\n",
    .run = run_update,
};
