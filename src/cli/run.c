#include "judge/run.h"
#include "cli/batch.h"
#include "cli/sources.h"
#include "judge/run_report.h"
#include "judge/verify.h"
#include "support/terminal.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Plan plan;
    Side side;
    SideOptions side_options;
    SourceOptions sources;
    Arguments arguments;
    RunSettings settings;
    const char *format;
    Status printing;
    VerdictStyle style;
    VerdictTally verdicts;
    RunTally tally;
    size_t judged_files;
    json_t *files, *problems;
} Runs;

static RunCommand command_for_job(Arena *arena, const Runs *runs, const CompileJob *job) {
    const RunSettings *settings = &runs->settings;
    const char *const options[][2] = {
        {"--with", runs->side_options.compiler},
        {"--as", runs->side_options.edition},
        {"--ir", runs->side_options.ir},
        {"-p", runs->sources.database},
        {"--foundation", runs->sources.foundation},
        {"--seed", arena_printf(arena, "%u", settings->seed)},
        {"--runs", settings->runs ? arena_printf(arena, "%u", settings->runs) : NULL},
    };
    RunCommand command = {.trailing = runs->arguments.trailing};
    strings_append(arena, &command.words,
                   (const char *[]){"arcrepro", "run", job_locate(arena, job, job->path)}, 3);
    for (size_t i = 0; i < COUNT(options); i++)
        strings_append(arena, &command.words, options[i], options[i][1] ? 2 : 0);
    if (runs->sources.without_config)
        vec_push(arena, &command.words, "--no-config");
    return command;
}

static Status run_file(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                       Text *result) {
    Runs *runs = context;
    Side side = runs->side;
    SideRequest request = {&runs->plan, .job = job, .allows_omissions = true};
    Execution execution;
    if (judge_choose_side(arena, &side, &request, diags) &&
        judge_run_side(arena, &side, request, runs->settings, diags, &execution)) {
        RunCommand repeat = command_for_job(arena, runs, job);
        json_append(result, run_report_file(arena, job, &execution, &repeat));
    }
    return STATUS_OK;
}

static Status collect(void *context, size_t index, Status status, const Text *result) {
    (void)index;
    Runs *runs = context;
    json_t *file = json_loadb(result->data, result->length, 0, NULL);
    if (!file)
        return status;
    runs->judged_files++;
    tally_add(&runs->verdicts, file);
    run_tally_add(&runs->tally, file);
    json_array_append_new(runs->files, file);
    Text out = text_new(runs->plan.arena);
    if (string_equal(runs->format, "text"))
        run_report_verdicts(file, runs->style, &out);
    return status_worst(status, command_print(&runs->printing, &out));
}

static Status summarize(Runs *runs, Status status) {
    Text out = text_new(runs->plan.arena);
    size_t missed = runs->plan.jobs.count - runs->judged_files;
    if (runs->settings.function && runs->judged_files && !runs->verdicts.functions) {
        Diagnostics diags = diag_new(out.arena);
        diag_report(&diags, DIAG_ERROR, NO_LOC, "there is no function '%s' to run",
                    runs->settings.function);
        report_problems(&diags, NULL, runs->problems);
        status = status_worst(status, command_report(&diags));
    }
    if (string_equal(runs->format, "json")) {
        json_append(&out, report_as_json(runs->files, runs->problems, &runs->verdicts, status));
    } else if (runs->judged_files) {
        run_report_tally(&runs->tally, &out);
        report_tally(&runs->verdicts, &out);
    }
    json_decref(runs->files);
    json_decref(runs->problems);
    status = status_worst(status, command_print(&runs->printing, &out));
    if (missed && runs->plan.jobs.count > 1)
        fprintf(stderr, "%zu of %zu files could not be run\n", missed, runs->plan.jobs.count);
    return status;
}

static int run_run(Arena *arena, int argc, char **argv) {
    Runs runs = {.format = "text",
                 .sources = {.scope = PLAN_ALL_CONFIGURATIONS},
                 .style = {.colour = terminal_has_colour(STDOUT_FILENO)},
                 .verdicts = {.sound_name = survival_name(RUN_SURVIVED)}};
    Batch batch = {&runs.plan, .context = &runs, .produce = run_file, .deliver = collect};
    SideOptions *side = &runs.side_options;
    SourceOptions *sources = &runs.sources;
    Arguments *arguments = &runs.arguments;
    const Option options[] = {
        WITH_OPTION(side, "run that compiler's output instead of ours"),
        EDITION_OPTION(side),
        IR_OPTION(side, "run this text or bitcode, by the source's declarations"),
        RUN_OPTIONS(&runs.settings),
        FLAG_OPTIONS(sources),
        {"--format", NULL, "text|json", "the default is text", .text = &runs.format},
        {"--verbose", "-v", NULL, "list the survivors too, with their coverage and their hazards",
         .flag = &runs.style.lists_sound},
        JOBS_OPTION(&batch.worker_count, "files"),
    };
    if (!command_parse(arena, &run_command, options, COUNT(options), argc, argv, arguments))
        return arguments->status;
    const char *conflict = sources_find_ir_conflict(side, sources, arguments);
    if (conflict)
        return command_usage_error(&run_command, "%s", conflict);
    if (!sources_choose_side(arena, &run_command, side, &runs.side))
        return STATUS_ERROR;
    sources->keeps_debug_info = side->compiler != NULL;
    sources->compiler = runs.side.compiler;
    sources->takes_ir = !side->compiler && !side->edition && !arguments->has_trailing;
    if (!arguments->operands.count && !sources->database)
        return command_usage_error(&run_command, "no input file");

    runs.files = json_array();
    runs.problems = sources->problems = batch.problems = json_array();
    Status status = sources_plan(arena, &run_command, sources, arguments, &runs.plan);
    if (runs.plan.jobs.count) {
        judge_keep_fitting_job(&runs.side, &runs.plan);
        batch.edition = runs.side.edition;
        status = status_worst(status, batch_run(&batch));
        status = status_worst(status, tally_status(&runs.verdicts));
    }
    return summarize(&runs, status);
}

const Command run_command = {
    .name = "run",
    .summary = "Execute any compiler's IR on a checking runtime, and show what goes wrong.",
    .usage = "PATH... [OPTIONS] [-- DRIVER-FLAGS...] | FILE.ll... [OPTIONS]",
    .examples = "  arcrepro run list.m --with clang-22 -- -O2\n"
                "  arcrepro run list.m --ir list.ll --format json\n"
                "  arcrepro run list.m --function '-[List add:]' --seed 7 --runs 10000\n"
                "  arcrepro run -p build --with clang-19\n",
    .run = run_run,
};
