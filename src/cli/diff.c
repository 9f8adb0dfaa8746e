#include "cli/batch.h"
#include "cli/sources.h"
#include "judge/compare.h"
#include "support/file.h"
#include "support/pool.h"
#include "support/terminal.h"

#include <string.h>
#include <unistd.h>

enum { WIDTH_WITHOUT_TERMINAL = 160 };

typedef struct {
    size_t same, different, uncompared; /* functions */
    size_t other_items;                 /* that differ */
    size_t failed_files;
} Tally;

typedef struct {
    CompareStyle style;
    CompareMethod method;
    const char *level;
    Side sides[SIDE_COUNT];
    bool wants_json;
    Plan plan;
    Tally tally;
    json_t *differences, *problems;
    Status printing;
} DiffRun;

static json_t *differences_json(Arena *arena, const Comparison *found, const CompileJob *job) {
    json_t *differences = comparison_json(arena, found, job_locate(arena, job, job->path));
    for (size_t i = 0; job->configuration && i < json_array_size(differences); i++)
        json_object_set_new(json_array_get(differences, i), "configuration",
                            json_text(arena, job->configuration));
    return differences;
}

static Tally report(const DiffRun *run, const CompileJob *job, const Comparison *found, Text *out) {
    CompareStyle style = run->style;
    style.file = job_title(out->arena, job);
    if (run->wants_json)
        json_append(out, differences_json(out->arena, found, job));
    else
        comparison_print(found, &style, out);
    return (Tally){found->same_functions, found->different_functions, found->uncompared.count,
                   .other_items = found->differences.count - found->different_functions};
}

static Status compare_file(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                           Text *result) {
    DiffRun *run = context;
    Text out = text_new(arena);
    Tally tally = {.failed_files = 1};
    Comparison found;
    if (judge_compare(arena, run->sides,
                      &(SideRequest){&run->plan, .job = job, .allows_omissions = true}, run->method,
                      diags, &found, &tally.uncompared)) {
        tally = report(run, job, &found, &out);
        for (size_t i = 0; i < found.uncompared.count; i++)
            if (found.uncompared.items[i].reason)
                diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = job->path},
                            "cannot compare %s: %s", found.uncompared.items[i].name,
                            found.uncompared.items[i].reason);
    }
    answer_put(result, &tally, sizeof tally);
    answer_put(result, out.data, out.length);
    return tally.different || tally.other_items ? STATUS_FINDING : STATUS_OK;
}

static Status collect(void *context, size_t index, Status status, const Text *result) {
    (void)index;
    DiffRun *run = context;
    const char *cursor = result->data;
    Tally tally;
    memcpy(&tally, answer_take(&cursor, NULL), sizeof tally);
    run->tally.same += tally.same;
    run->tally.different += tally.different;
    run->tally.uncompared += tally.uncompared;
    run->tally.other_items += tally.other_items;
    run->tally.failed_files -= !tally.failed_files;

    Text out = {0};
    out.data = (char *)answer_take(&cursor, &out.length);
    if (!run->wants_json)
        return status_worst(status, command_print(&run->printing, &out));
    json_t *differences = json_loads(out.data, 0, NULL);
    json_array_extend(run->differences, differences);
    json_decref(differences);
    return status;
}

static void summarize(DiffRun *run, Text *out) {
    Tally tally = run->tally;
    if (run->wants_json) {
        json_append(out, json_pack("{s:s, s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:O, s:O}", "level",
                                   run->level, "from", json_text(out->arena, run->style.sides[0]),
                                   "to", json_text(out->arena, run->style.sides[1]), "same",
                                   (json_int_t)tally.same, "different", (json_int_t)tally.different,
                                   "not_compared", (json_int_t)tally.uncompared,
                                   "other_items_different", (json_int_t)tally.other_items,
                                   "files_not_compared", (json_int_t)tally.failed_files,
                                   "differences", run->differences, "problems", run->problems));
        return;
    }
    text_printf(out, "%zu function%s the same, %zu differ%s, %zu could not be compared", tally.same,
                tally.same == 1 ? "" : "s", tally.different, tally.different == 1 ? "s" : "",
                tally.uncompared);
    if (tally.failed_files)
        text_printf(out, " (in %zu file%s)", tally.failed_files,
                    tally.failed_files == 1 ? "" : "s");
    if (tally.other_items)
        text_printf(out, "; %zu other item%s", tally.other_items,
                    tally.other_items == 1 ? " differs" : "s differ");
    text_append_char(out, '\n');
}

/* --as says what --from would, and --with or --ir what --to would. */
typedef struct {
    const char *names[SIDE_COUNT];
    SideOptions options[SIDE_COUNT];
} GivenSides;

/* Returns what is wrong with this mix of options, or NULL. */
static const char *find_conflict(const GivenSides *given, const Arguments *arguments) {
    const StringVec *files = &arguments->operands;
    size_t ir_count = sources_count_ir(files);
    if (ir_count && (ir_count != SIDE_COUNT || files->count != SIDE_COUNT))
        return "give two IR files, or only sources";
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        if (ir_count &&
            (given->names[i] || sources_has_side(&given->options[i]) || arguments->has_trailing))
            return "two IR files take neither sides nor flags";
        if (given->names[i] && sources_has_side(&given->options[i]))
            return i ? "give only one of --to, --with and --ir"
                     : "give only one of --from and --as";
    }
    if (given->options[1].ir && (files->count != 1 || file_is_folder(files->items[0])))
        return "--ir goes with exactly one source";
    return NULL;
}

static bool is_automatic(const GivenSides *given) {
    const char *name = given->names[0] ? given->names[0] : given->options[0].edition;
    return name && string_equal(name, "auto");
}

/* Makes the first side the edition of whoever made the second's IR. */
static bool choose_edition(Arena *arena, DiffRun *run) {
    const Side *other = &run->sides[1];
    Diagnostics diags = diag_new(arena);
    const Edition *edition = side_matching_edition(other, &diags);
    if (edition)
        run->sides[0] = side_of_edition(edition);
    run->style.sides[0] = run->sides[0].name;
    return command_report(&diags) == STATUS_OK;
}

static bool choose_sides(Arena *arena, GivenSides given, const StringVec *ir_files, DiffRun *run) {
    bool has_both = true;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        if (ir_files)
            given.options[i] = (SideOptions){.ir = ir_files->items[i]};
        if (given.names[i])
            run->sides[i] = side_named(arena, given.names[i]);
        else if (i || !is_automatic(&given))
            has_both &=
                sources_choose_side(arena, &diff_command, &given.options[i], &run->sides[i]);
        run->style.sides[i] = run->sides[i].name;
    }
    return has_both && (!is_automatic(&given) || choose_edition(arena, run));
}

static int run_diff(Arena *arena, int argc, char **argv) {
    DiffRun run = {.plan = {.arena = arena},
                   .style = {.width = isatty(STDOUT_FILENO) ? terminal_width(STDOUT_FILENO)
                                                            : WIDTH_WITHOUT_TERMINAL,
                             .colour = terminal_has_colour(STDOUT_FILENO)}};
    Batch batch = {&run.plan, .context = &run, .produce = compare_file, .deliver = collect};
    SourceOptions sources = {.scope = PLAN_ALL_CONFIGURATIONS};
    run.level = "exact";
    const char *format = "text";
    GivenSides given = {.options[1].default_compiler = "clang-22"};
    const Option options[] = {
        {"--from", NULL, "SIDE",
         "an edition, a compiler's command, or auto for the edition of the other side; the default "
         "is 22",
         .text = &given.names[0]},
        {"--to", NULL, "SIDE", "an edition or a compiler's command; the default is clang-22",
         .text = &given.names[1]},
        AS_OPTION(&given.options[0], "compare this edition, in place of --from"),
        WITH_OPTION(&given.options[1], "compare with that compiler's output, in place of --to"),
        IR_OPTION(&given.options[1], "compare with this text or bitcode, in place of --to"),
        {"--level", NULL, "exact|arc|run",
         "arc keeps what bears on ownership and calls; run executes both", .text = &run.level},
        RUN_OPTIONS(&run.method.settings),
        {"--format", NULL, "text|json", "the default is text", .text = &format},
        FLAG_OPTIONS(&sources),
        JOBS_OPTION(&batch.worker_count, "files"),
    };
    Arguments arguments;
    if (!command_parse(arena, &diff_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    run.method.level = string_equal(run.level, "arc")   ? LEVEL_ARC
                       : string_equal(run.level, "run") ? LEVEL_RUN
                                                        : LEVEL_EXACT;
    const RunSettings *settings = &run.method.settings;
    if (run.method.level != LEVEL_RUN && (settings->function || settings->seed || settings->runs))
        return command_usage_error(&diff_command, "--function, --seed and --runs need --level run");
    run.wants_json = string_equal(format, "json");
    const char *conflict = find_conflict(&given, &arguments);
    if (conflict)
        return command_usage_error(&diff_command, "%s", conflict);
    const StringVec *ir_files = sources_count_ir(&arguments.operands) ? &arguments.operands : NULL;
    bool has_sides = choose_sides(arena, given, ir_files, &run);
    Status status = has_sides ? STATUS_OK : STATUS_ERROR;
    if (!has_sides && !ir_files)
        return status;
    run.problems = sources.problems = batch.problems = json_array();
    if (run.sides[0].kind != SIDE_EDITION && run.sides[1].kind != SIDE_EDITION)
        sources.compiler = run.sides[!run.sides[0].compiler].compiler;
    else if (is_automatic(&given))
        sources.compiler = side_with_own_driver(arena, &run.sides[1]);
    if (ir_files)
        vec_push(arena, &run.plan.jobs, (CompileJob){.path = ir_files->items[1]});
    else
        status = sources_plan(arena, &diff_command, &sources, &arguments, &run.plan);
    if (!run.plan.jobs.count && !(run.wants_json && json_array_size(run.problems))) {
        json_decref(run.problems);
        return status;
    }

    if (given.options[1].ir && run.plan.jobs.count && !ir_files)
        judge_keep_closest_job(run.sides, run.method, &run.plan);
    batch.edition = run.sides[run.sides[0].kind != SIDE_EDITION].edition;
    run.tally.failed_files = run.plan.jobs.count;
    run.differences = json_array();
    status = has_sides && run.plan.jobs.count ? status_worst(status, batch_run(&batch)) : status;
    const Tally *tally = &run.tally;
    if (settings->function && !tally->failed_files &&
        !(tally->same + tally->different + tally->uncompared))
        status = command_usage_error(&diff_command, "there is no function '%s' to compare",
                                     settings->function);
    Text summary = text_new(arena);
    summarize(&run, &summary);
    json_decref(run.differences);
    json_decref(run.problems);
    return status_worst(status, command_print(&run.printing, &summary));
}

const Command diff_command = {
    .name = "diff",
    .summary = "Compare two compilers' IR, or two IR files, function by function.",
    .usage = "PATH... [OPTIONS] [-- DRIVER-FLAGS...] | A.ll B.ll [OPTIONS]",
    .examples = "  arcrepro diff list.m\n"
                "  arcrepro diff --level arc --from clang-19 --to clang-22 -p build\n"
                "  arcrepro diff --level run list.m --as spec --with clang-22 -- -O2\n"
                "  arcrepro diff before.ll after.bc --format json\n",
    .run = run_diff,
};
