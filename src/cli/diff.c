#include "cli/batch.h"
#include "cli/sources.h"
#include "compare/compare.h"
#include "compile/compile.h"
#include "compile/external.h"
#include "compile/source.h"
#include "options/edition.h"
#include "support/pool.h"
#include "support/terminal.h"

#include <llvm-c/Core.h>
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
    CompareLevel level;
    bool compares_files, wants_json;
    Plan plan;
    Tally tally;
    json_t *differences;
    Status printing;
} DiffRun;

/* A side is an IR file, an edition or a compiler. */
static bool produce_ir(DiffRun *run, Arena *arena, const CompileJob *job, const char *side,
                       Diagnostics *diags, Text *ir) {
    if (run->compares_files)
        return compile_read_source(NULL, side, diags, ir);
    if (!edition_find(side))
        return external_output(arena, side, job, OUTPUT_IR, diags, ir);
    CompileOptions options;
    run->plan.edition = edition_find(side);
    return plan_options(arena, &run->plan, job, OUTPUT_IR, diags, &options) &&
           compile_output(arena, &options, diags, ir);
}

static size_t count_functions(LLVMModuleRef module) {
    size_t count = 0;
    for (LLVMValueRef function = module ? LLVMGetFirstFunction(module) : NULL; function;
         function = LLVMGetNextFunction(function))
        count += !LLVMIsDeclaration(function);
    return count;
}

static json_t *differences_json(Arena *arena, const Comparison *found, const CompileJob *job) {
    json_t *differences = comparison_json(arena, found, job_locate(arena, job, job->path));
    for (size_t i = 0; job->configuration && i < json_array_size(differences); i++)
        json_object_set_new(json_array_get(differences, i), "configuration",
                            json_text(arena, job->configuration));
    return differences;
}

static Tally report(const DiffRun *run, const CompileJob *job, const IrModule *modules, Text *out) {
    if (!modules[0].ref || !modules[1].ref)
        return (Tally){.uncompared = count_functions(modules[!modules[0].ref].ref),
                       .failed_files = 1};
    Comparison found = compare_modules(out->arena, modules[0].ref, modules[1].ref, run->level);
    CompareStyle style = run->style;
    style.file = job_title(out->arena, job);
    if (run->wants_json)
        json_append(out, differences_json(out->arena, &found, job));
    else
        comparison_print(&found, &style, out);
    return (Tally){found.same_functions, found.different_functions,
                   .other_items = found.differences.count - found.different_functions};
}

static Status compare_file(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                           Text *result) {
    DiffRun *run = context;
    IrModule modules[SIDE_COUNT] = {0};
    for (size_t i = 0; i < SIDE_COUNT && diags->status != STATUS_ERROR; i++) {
        const char *side = run->style.sides[i];
        const char *name = run->compares_files
                               ? side
                               : arena_printf(arena, "%s, as %s compiles it", job->path, side);
        Text ir = text_new(arena);
        size_t reported = diags->list.count;
        if (produce_ir(run, arena, job, side, diags, &ir) &&
            module_parse(name, ir.data, ir.length, diags, &modules[i]))
            diags->list.count = reported; /* warnings about the source are not our subject */
    }
    Text out = text_new(arena);
    Tally tally = report(run, job, modules, &out);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        module_dispose(&modules[i]);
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
        json_append(out,
                    json_pack("{s:s, s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:O}", "level",
                              run->level == LEVEL_ARC ? "arc" : "exact", "from",
                              json_text(out->arena, run->style.sides[0]), "to",
                              json_text(out->arena, run->style.sides[1]), "same",
                              (json_int_t)tally.same, "different", (json_int_t)tally.different,
                              "not_compared", (json_int_t)tally.uncompared, "other_items_different",
                              (json_int_t)tally.other_items, "files_not_compared",
                              (json_int_t)tally.failed_files, "differences", run->differences));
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

static Status plan_ir_files(Arena *arena, const Arguments *arguments, DiffRun *run) {
    const StringVec *files = &arguments->operands;
    if (files->count != SIDE_COUNT || !path_names_ir(files->items[0]) ||
        !path_names_ir(files->items[1]))
        return command_usage_error(&diff_command, "give two IR files, or only sources");
    if (run->style.sides[0] || run->style.sides[1] || arguments->has_trailing)
        return command_usage_error(&diff_command, "two IR files take neither sides nor flags");
    memcpy(run->style.sides, files->items, sizeof run->style.sides);
    run->plan.arena = arena;
    vec_push(arena, &run->plan.jobs, (CompileJob){.path = files->items[1]});
    return STATUS_OK;
}

static int run_diff(Arena *arena, int argc, char **argv) {
    DiffRun run = {.style = {.width = isatty(STDOUT_FILENO) ? terminal_width(STDOUT_FILENO)
                                                            : WIDTH_WITHOUT_TERMINAL,
                             .colour = terminal_has_colour(STDOUT_FILENO)}};
    Batch batch = {&run.plan, .context = &run, .produce = compare_file, .deliver = collect};
    SourceOptions sources = {.scope = PLAN_ALL_CONFIGURATIONS};
    const char *level = "exact", *format = "text";
    const Option options[] = {
        {"--from", NULL, "SIDE", "an edition or a compiler's command; the default is 22",
         .text = &run.style.sides[0]},
        {"--to", NULL, "SIDE", "the same; the default is clang-22", .text = &run.style.sides[1]},
        {"--level", NULL, "exact|arc", "arc keeps only what bears on ownership and calls",
         .text = &level},
        {"--format", NULL, "text|json", "the default is text", .text = &format},
        FLAG_OPTIONS(&sources),
        {"--jobs", "-j", "N", "files at a time; the default is one for each processor",
         .number = &batch.worker_count},
    };
    Arguments arguments;
    if (!command_parse(arena, &diff_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    run.level = string_equal(level, "arc") ? LEVEL_ARC : LEVEL_EXACT;
    run.wants_json = string_equal(format, "json");
    for (size_t i = 0; i < arguments.operands.count; i++)
        run.compares_files |= path_names_ir(arguments.operands.items[i]);
    Status status = run.compares_files
                        ? plan_ir_files(arena, &arguments, &run)
                        : sources_plan(arena, &diff_command, &sources, &arguments, &run.plan);
    if (!run.plan.jobs.count)
        return status;
    if (!run.style.sides[0])
        run.style.sides[0] = edition_default()->name;
    if (!run.style.sides[1])
        run.style.sides[1] = "clang-22";

    run.tally.failed_files = run.plan.jobs.count;
    run.differences = json_array();
    status = status_worst(status, batch_run(&batch));
    Text summary = text_new(arena);
    summarize(&run, &summary);
    json_decref(run.differences);
    return status_worst(status, command_print(&run.printing, &summary));
}

const Command diff_command = {
    .name = "diff",
    .summary = "Compare two compilers' IR, or two IR files, function by function.",
    .usage = "PATH... [OPTIONS] [-- DRIVER-FLAGS...] | A.ll B.ll [OPTIONS]",
    .examples = "  arcrepro diff list.m\n"
                "  arcrepro diff --level arc --from clang-19 --to clang-22 -p build\n"
                "  arcrepro diff before.ll after.bc --format json\n",
    .run = run_diff,
};
