#include "cli/batch.h"
#include "cli/sources.h"
#include "judge/baseline.h"
#include "judge/inquiry.h"
#include "support/file.h"
#include "support/path.h"
#include "support/terminal.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Plan plan;
    Inquiry inquiry;
    const char *before_path, *format, *baseline_path;
    bool rewrites_baseline;
    Status printing;
    VerdictStyle style;
    Baseline baseline;
    VerdictTally tally;
    size_t judged_files;
    json_t *files, *problems;
} VerifyRun;

static Status judge_file(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                         Text *result) {
    VerifyRun *run = context;
    Verification verification;
    if (judge_inquiry(arena, &run->inquiry, &run->plan, job, diags, &verification))
        json_append(result, report_file(arena, job, &verification));
    return STATUS_OK;
}

static Status collect(void *context, size_t index, Status status, const Text *result) {
    VerifyRun *run = context;
    Arena *arena = run->plan.arena;
    json_t *file = json_loadb(result->data, result->length, 0, NULL);
    const CompileJob *job = &run->plan.jobs.items[index];
    if (run->baseline_path)
        baseline_apply(&run->baseline, path_join(arena, job->directory, job->path), file);
    if (!file)
        return status;
    run->judged_files++;
    tally_add(&run->tally, file);
    json_array_append_new(run->files, file);
    Text out = text_new(arena);
    if (string_equal(run->format, "text"))
        report_verdicts(file, run->style, &out);
    return status_worst(status, command_print(&run->printing, &out));
}

/* A baseline that lacked a file's findings would call them new. */
static Status record_baseline(const VerifyRun *run, Status status) {
    Diagnostics diags = diag_new(run->plan.arena);
    if (status == STATUS_ERROR)
        fprintf(stderr, "%s is not written, as there were errors\n", run->baseline_path);
    else if (baseline_record(&run->baseline, &diags))
        fprintf(stderr, "recorded the findings in %s\n", run->baseline_path);
    return status_worst(status, command_report(&diags));
}

static json_t *sarif_report(const VerifyRun *run, Status status) {
    Diagnostics sources = diag_new(run->plan.arena);
    for (size_t i = 0; i < run->plan.jobs.count; i++) {
        const CompileJob *job = &run->plan.jobs.items[i];
        if (job->text)
            diag_add_source(&sources, string_equal(job->path, "-") ? "<stdin>" : job->path,
                            job->text, job->length);
    }
    return report_as_sarif(&sources, run->files, run->problems, status);
}

static Status summarize(VerifyRun *run, Status status) {
    Text out = text_new(run->plan.arena);
    size_t missed = run->plan.jobs.count - run->judged_files;
    if (string_equal(run->format, "json"))
        json_append(&out, report_as_json(run->files, run->problems, &run->tally, status));
    else if (string_equal(run->format, "sarif"))
        json_append(&out, sarif_report(run, status));
    else if (run->judged_files)
        report_tally(&run->tally, &out);
    json_decref(run->files);
    json_decref(run->problems);
    status = status_worst(status, command_print(&run->printing, &out));
    if (missed && run->plan.jobs.count > 1)
        fprintf(stderr, "%zu of %zu files could not be judged\n", missed, run->plan.jobs.count);
    return status;
}

static const char *find_validation_conflict(const VerifyRun *run, const SideOptions *side,
                                            const StringVec *files) {
    const Inquiry *inquiry = &run->inquiry;
    if (inquiry->opt && !inquiry->pipeline)
        return "--opt needs --passes";
    if (inquiry->pipeline && (run->before_path || sources_has_side(side)))
        return "--passes takes files of IR, without --before, --with, --as or --ir";
    if (!run->before_path)
        return NULL;
    if (inquiry->blames)
        return "--blame cannot be combined with --before";
    if (files->count != 1 || file_is_folder(files->items[0]))
        return "--before goes with exactly one file";
    if (string_equal(run->before_path, "-") &&
        (string_equal(files->items[0], "-") || (side->ir && string_equal(side->ir, "-"))))
        return "only one file can be stdin";
    return NULL;
}

/* Returns what is wrong with this mix of options, or NULL. */
static const char *find_conflict(const VerifyRun *run, const SideOptions *side,
                                 const SourceOptions *sources, const Arguments *arguments) {
    const char *conflict = sources_find_ir_conflict(side, sources, arguments);
    if (conflict)
        return conflict;
    if (run->rewrites_baseline && !run->baseline_path)
        return "--update-baseline needs --baseline";
    if (run->baseline_path && string_equal(run->baseline_path, "-"))
        return "--baseline needs a file";
    return find_validation_conflict(run, side, &arguments->operands);
}

static int run_verify(Arena *arena, int argc, char **argv) {
    VerifyRun run = {.format = "text", .style = {.colour = terminal_has_colour(STDOUT_FILENO)}};
    Batch batch = {&run.plan, .context = &run, .produce = judge_file, .deliver = collect};
    SourceOptions sources = {.scope = PLAN_ALL_CONFIGURATIONS};
    SideOptions side = {0};
    const Option options[] = {
        WITH_OPTION(&side, "judge that compiler's output instead of ours"),
        EDITION_OPTION(&side),
        IR_OPTION(&side, "judge this text or bitcode, by the source's declarations"),
        {"--before", NULL, "FILE.ll", "judge only whether the IR keeps what this IR promised",
         .text = &run.before_path},
        {"--passes", NULL, "PIPELINE", "run these passes on the IR, and judge each step",
         .text = &run.inquiry.pipeline},
        {"--opt", NULL, "OPT", "the opt that runs them; the default is our own LLVM",
         .text = &run.inquiry.opt},
        {"--blame", NULL, NULL, "name the front end or the pass at fault, and show its work",
         .flag = &run.inquiry.blames},
        FLAG_OPTIONS(&sources),
        {"--format", NULL, "text|json|sarif", "the default is text", .text = &run.format},
        {"--verbose", "-v", NULL, "list the sound functions too", .flag = &run.style.lists_sound},
        {"--baseline", NULL, "FILE", "set aside the findings that FILE lists",
         .text = &run.baseline_path},
        {"--update-baseline", NULL, NULL, "record in it what this run finds in its files",
         .flag = &run.rewrites_baseline},
        JOBS_OPTION(&batch.worker_count, "files"),
    };
    Arguments arguments;
    if (!command_parse(arena, &verify_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    const char *conflict = find_conflict(&run, &side, &sources, &arguments);
    if (conflict)
        return command_usage_error(&verify_command, "%s", conflict);
    if (!sources_choose_side(arena, &verify_command, &side, &run.inquiry.side))
        return STATUS_ERROR;
    sources.keeps_debug_info = side.compiler != NULL;
    sources.compiler = run.inquiry.side.compiler;
    sources.takes_ir = !side.compiler && !side.edition && !arguments.has_trailing;
    if (!arguments.operands.count && !sources.database)
        return command_usage_error(&verify_command, "no input file");
    Diagnostics diags = diag_new(arena);
    Side before;
    run.inquiry.before = run.before_path ? &before : NULL;
    if (run.before_path && !side_of_file(arena, run.before_path, &diags, &before))
        return command_report(&diags);
    if (run.baseline_path &&
        !baseline_open(arena, run.baseline_path, run.rewrites_baseline, &diags, &run.baseline))
        return command_report(&diags);

    run.files = json_array();
    run.problems = sources.problems = batch.problems = json_array();
    Status status = sources_plan(arena, &verify_command, &sources, &arguments, &run.plan);
    if (run.plan.jobs.count) {
        judge_keep_fitting_job(&run.inquiry.side, &run.plan);
        batch.edition = run.inquiry.side.edition;
        status = status_worst(status, batch_run(&batch));
        status = status_worst(status, tally_status(&run.tally));
        if (run.rewrites_baseline)
            status = record_baseline(&run, status);
    }
    baseline_close(&run.baseline);
    return summarize(&run, status);
}

const Command verify_command = {
    .name = "verify",
    .summary = "Find ownership faults in any compiler's IR, with no expected output.",
    .usage = "PATH... [OPTIONS] [-- DRIVER-FLAGS...] | FILE.ll... [OPTIONS]",
    .examples = "  arcrepro verify list.m --with clang-22\n"
                "  arcrepro verify list.m --ir list.ll --format sarif\n"
                "  arcrepro verify list.m --with clang-22 --blame -- -O2\n"
                "  arcrepro verify after.ll --before before.ll\n"
                "  arcrepro verify list.ll --passes objc-arc,objc-arc-contract --opt bin/opt\n"
                "  arcrepro verify -p build --with clang-19 --baseline known.json\n",
    .run = run_verify,
};
