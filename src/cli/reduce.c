#include "fuzz/reduce.h"
#include "cli/reduce.h"
#include "cli/sources.h"
#include "compile/foundation.h"
#include "compile/overwrite.h"
#include "fuzz/reproducer.h"
#include "support/file.h"
#include "support/json.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/scratch.h"
#include "support/time_limit.h"
#include "support/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const ReduceOptions *options;
    Side side;
    Plan plan;
    Judge judge;
    Diagnostics diags;
} ReduceRun;

/* Adds a row for each compiler to the reproducer and to the object. */
static void try_versions(ReduceRun *run, const Reduction *reduction, Text *reproducer,
                         json_t *table) {
    const char *list = run->options->versions ? run->options->versions : "";
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        const char *compiler = arena_strndup(run->arena, list, length);
        const char *outcome =
            reproducer_try_side(run->arena, reduction, run->plan.jobs.items, compiler, &run->diags);
        text_printf(reproducer, "// %-12s %s\n", compiler, outcome);
        json_object_set_new(table, compiler, json_text(run->arena, outcome));
    }
}

Status reduce_write(const ReduceOptions *options, const Text *reduced, json_t *report) {
    Text json = text_new(reduced->arena);
    json_append(&json, report);
    const char *output = options->output;
    if (!string_equal(options->format, "json"))
        return command_write(output, reduced);
    Status status = string_equal(output, "-") ? STATUS_OK : command_write(output, reduced);
    return status_worst(status, command_write("-", &json));
}

static Status present(ReduceRun *run, const Reduction *reduction) {
    Arena *arena = run->arena;
    const CompileJob *job = run->plan.jobs.items;
    Text reproducer = text_new(arena);
    reproducer_write(reduction, job, path_name(job->path), &reproducer);
    json_t *versions = json_object();
    try_versions(run, reduction, &reproducer, versions);
    return reduce_write(run->options, &reproducer,
                        json_pack("{s:s, s:o, s:I, s:o, s:o}", "kind",
                                  finding_kind_name(reduction->finding.kind), "symptom",
                                  json_text(arena, reduction->finding.symptom), "trials",
                                  (json_int_t)reduction->trials, "source",
                                  json_text(arena, reproducer.data), "versions", versions));
}

static Status shrink(ReduceRun *run, const char *source) {
    const CompileJob *job = run->plan.jobs.items;
    Verdict verdict = judge_in_worker(run->arena, &run->judge, source, ALL_FINDINGS);
    if (verdict.test_hangs)
        return reduce_report_hanging_test(job->path, &run->diags);
    CompileOptions options;
    if (verdict.is_rejected &&
        side_options(run->arena, &run->side, &(SideRequest){&run->plan, .job = job}, OUTPUT_IR,
                     &run->diags, &options))
        compile_tree(run->arena, &options, &run->diags);
    if (!verdict.findings.count) {
        diag_report(&run->diags, DIAG_ERROR, (SourceLoc){.file = job->path},
                    "nothing to reduce: %s",
                    verdict.is_rejected     ? "the file does not compile"
                    : run->judge.test.count ? "the test fails on the file as it is"
                                            : "there is no fault, crash or difference");
        return STATUS_ERROR;
    }
    Reduction reduction = {&run->judge, verdict.findings.items[0], source,
                           run->options->worker_count, .shows_progress = true};
    if (!reduce(run->arena, &reduction, &run->diags))
        return STATUS_ERROR;
    if (reduction.hangs)
        diag_report(&run->diags, DIAG_NOTE, NO_LOC,
                    "the test %s on %zu of %zu candidates, which were not kept",
                    process_describe(run->arena, process_timed_out(time_limit())), reduction.hangs,
                    reduction.trials);
    return present(run, &reduction);
}

/* The user's test is given files in a folder that is gone afterwards, even after an interrupt. */
static Status shrink_for_test(ReduceRun *run, const char *source) {
    if (!words_split(run->arena, run->options->test, &run->judge.test) || !run->judge.test.count)
        return command_usage_error(&reduce_command, "'%s' is not a command", run->options->test);
    sigset_t held = interrupts_hold();
    Status status = STATUS_ERROR;
    const char *folder = scratch_folder_create(&run->diags);
    if (folder) {
        const char *path = run->plan.jobs.items->path;
        run->judge.folder = folder;
        run->judge.file_name = string_equal(path, "-") ? "stdin.m" : path_name(path);
        status = shrink(run, source);
        scratch_folder_remove(folder);
    }
    interrupts_release(&held);
    return status;
}

static bool may_write_result(ReduceRun *run) {
    Arena *arena = run->arena;
    const char *output = run->options->output, *test = run->options->test;
    Text old = text_new(arena);
    OverwriteQuery query = {arena, {&output, 1, 1}, .plan = &run->plan};
    query.is_earlier_result =
        !string_equal(output, "-") && file_is_regular(output) && file_read(output, &old) &&
        (!old.length || reproducer_is_from(&old, path_name(run->plan.jobs.items->path)));
    words_split(arena, test ? test : "", &query.inputs);
    if (run->options->passes.opt)
        external_split_command(arena, run->options->passes.opt, &query.inputs);
    return overwrite_is_safe(&query, &run->diags);
}

static Status reduce_file(ReduceRun *run) {
    Arena *arena = run->arena;
    const ReduceOptions *options = run->options;
    const CompileJob *job = run->plan.jobs.items;
    if (!may_write_result(run))
        return STATUS_ERROR;
    if (job_is_ir(job))
        return reduce_ir_file(arena, options, job, &run->diags);
    Text source = text_new(arena);
    if (job->text)
        text_append(&source, job->text);
    else if (!compile_read_source(job->directory, job->path, &run->diags, &source))
        return STATUS_ERROR;
    if (!judge_prepare(&run->judge, &run->plan, job, run->side, &run->diags))
        return STATUS_ERROR;
    return options->test ? shrink_for_test(run, source.data) : shrink(run, source.data);
}

/* Returns what is wrong with these options for such a file, or NULL. */
static const char *find_conflict(const ReduceOptions *given, const Arguments *arguments,
                                 bool is_ir) {
    bool asks_verifier = given->passes.pipeline || given->symptoms.count;
    if (given->passes.opt && !given->passes.pipeline)
        return "--opt needs --passes";
    if (!is_ir)
        return asks_verifier || given->only_checks
                   ? "--passes, --symptom and --check need a file of IR"
                   : NULL;
    if (sources_has_side(&given->side) || given->versions || arguments->has_trailing)
        return "a file of IR is reduced as it is, without a compiler or flags";
    if (given->test && asks_verifier)
        return "--test cannot be combined with --passes or --symptom";
    return NULL;
}

static int run_reduce(Arena *arena, int argc, char **argv) {
    ReduceOptions given = {.output = "-", .format = "text", .side.default_compiler = "clang-22"};
    const Option options[] = {
        {"--output", "-o", "FILE", "where to write the result; the default is stdout",
         .text = &given.output},
        WITH_OPTION(&given.side, "the compiler that is at fault; the default is clang-22"),
        AS_OPTION(&given.side, "judge our own lowering, in place of a compiler"),
        {"--test", NULL, "CMD", "keep whatever makes `CMD FILE` exit with 0", .text = &given.test},
        {"--versions", NULL, "LIST", "say which of these compilers have the fault: a,b,c",
         .text = &given.versions},
        {"--passes", NULL, "PIPELINE", "for IR: keep a fault or a crash of these passes",
         .text = &given.passes.pipeline},
        {"--opt", NULL, "OPT", "the opt that runs them; the default is our own LLVM",
         .text = &given.passes.opt},
        {"--symptom", NULL, "TEXT", "for IR: the finding to keep, such as 'leak by objc-arc'",
         .list = &given.symptoms},
        {"--check", NULL, NULL, "for IR: only ask whether a step may keep this file",
         .flag = &given.only_checks},
        {"--format", NULL, "text|json", "the default is text", .text = &given.format},
        FLAG_OPTIONS(&given.sources),
        JOBS_OPTION(&given.worker_count, "trials"),
    };
    Arguments arguments;
    if (!command_parse(arena, &reduce_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (arguments.operands.count != 1)
        return command_usage_error(&reduce_command, "give one file");
    if (given.test && given.versions)
        return command_usage_error(&reduce_command, "--versions cannot be combined with --test");
    given.worker_count = reduce_limit_workers(given.worker_count);
    ReduceRun run = {arena, &given, .diags = diag_new(arena)};
    if (!sources_choose_side(arena, &reduce_command, &given.side, &run.side))
        return STATUS_ERROR;
    given.sources.compiler = side_with_own_driver(arena, &run.side);
    Status status = sources_plan(arena, &reduce_command, &given.sources, &arguments, &run.plan);
    if (!run.plan.jobs.count)
        return status;
    const char *conflict = find_conflict(&given, &arguments, job_is_ir(run.plan.jobs.items));
    if (conflict)
        return command_usage_error(&reduce_command, "%s", conflict);
    /* Naming the frames of its stack takes a crashed clang seconds. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
    status = reduce_file(&run);
    foundation_suggest(&run.diags);
    return status_worst(status, command_report(&run.diags));
}

const Command reduce_command = {
    .name = "reduce",
    .summary = "Shrink a file while its fault, crash or difference stays.",
    .usage = "FILE.m [OPTIONS] [-- DRIVER-FLAGS...] | FILE.ll [OPTIONS]",
    .examples = "  arcrepro reduce list.m -o small.m\n"
                "  arcrepro reduce list.m --versions clang-16,clang-19,clang-22\n"
                "  arcrepro reduce list.ll --passes objc-arc --opt bin/opt -o small.ll\n"
                "  arcrepro reduce list.m --test ./still-crashes.sh -- -Iinclude -fobjc-arc\n",
    .run = run_reduce,
    .time_limit = TRIAL_TIME_LIMIT,
};
