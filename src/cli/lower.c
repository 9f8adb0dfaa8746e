#include "cli/batch.h"
#include "cli/command.h"
#include "cli/destinations.h"
#include "cli/sources.h"
#include "explain/report.h"
#include "ir/output.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"
#include "tree/dump.h"

#include <stdio.h>
#include <unistd.h>

static const char emit_choices[] = "ir|bitcode|assembly|object"; /* from OUTPUT_IR on */

typedef struct {
    const char *output, *emit;
    Side side;
    bool dump_tree, explain;
    OutputKind kind;
    Plan plan;
    Destinations destinations;
    size_t lowered_count;
} LowerRun;

static bool dump_tree(Arena *arena, const CompileOptions *options, Diagnostics *diags, Text *out) {
    const TranslationUnit *unit = compile_tree(arena, options, diags);
    if (unit)
        tree_dump(unit, out);
    return unit != NULL;
}

static bool explain(Arena *arena, const CompileOptions *options, Diagnostics *diags, Text *out) {
    Explanation explanation;
    if (!explanation_create(arena, options, diags, &explanation))
        return false;
    if (options->opt_level > 0 && !options->disable_llvm_passes)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = options->input},
                    "--explain shows the IR before LLVM's passes");
    explanation_ir(&explanation, out);
    return true;
}

static Status produce(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                      Text *out) {
    LowerRun *run = context;
    CompileOptions options;
    SideRequest request = {&run->plan, .job = job};
    if (!run->dump_tree && !run->explain)
        side_output(arena, &run->side, &request, run->kind, diags, out);
    else if (side_options(arena, &run->side, &request, run->kind, diags, &options))
        (run->dump_tree ? dump_tree : explain)(arena, &options, diags, out);
    return diags->status;
}

static Status deliver(void *context, size_t index, Status status, const Text *result) {
    LowerRun *run = context;
    if (status == STATUS_OK)
        status = destinations_write(run->plan.arena, &run->destinations, index, result);
    run->lowered_count += status == STATUS_OK;
    return status;
}

/* What --emit says, or else the output's extension. */
static OutputKind choose_kind(const LowerRun *run) {
    unsigned position = 0;
    if (run->emit && words_find_choice(emit_choices, run->emit, &position))
        return OUTPUT_IR + position;
    for (OutputKind kind = OUTPUT_IR; kind <= OUTPUT_OBJECT; kind++)
        if (string_equal(path_extension(run->output), output_extension(kind)))
            return kind;
    return OUTPUT_IR;
}

/* A whole database goes into a folder however few its files are, unless OUT is plainly a file. */
static bool is_file_name(const char *output, const char *extension) {
    return string_equal(path_extension(output), extension) || access(output, F_OK) == 0;
}

/* Returns what is wrong with this mix of options, or NULL. */
static const char *find_conflict(const LowerRun *run, bool several) {
    bool is_binary = run->kind == OUTPUT_BITCODE || run->kind == OUTPUT_OBJECT;
    if (run->side.compiler && run->dump_tree)
        return "--with replaces our lowering, so --dump-tree does not apply";
    if (run->explain && (run->side.compiler || run->dump_tree || run->kind != OUTPUT_IR))
        return "--explain comments only on our own IR, as text";
    if (run->dump_tree && run->emit)
        return "--dump-tree stops before there is anything to --emit";
    if (is_binary && string_equal(run->output, "-") && (several || isatty(STDOUT_FILENO)))
        return "binary output needs -o";
    return NULL;
}

static int run_lower(Arena *arena, int argc, char **argv) {
    LowerRun run = {.output = "-"};
    Batch batch = {&run.plan, .context = &run, .produce = produce, .deliver = deliver};
    SourceOptions sources = {0};
    SideOptions side = {0};
    const Option options[] = {
        {"--output", "-o", "OUT", "a file, or a folder for several; the default is stdout",
         .text = &run.output},
        {"--emit", NULL, emit_choices, "the default goes by OUT's extension, or is ir",
         .text = &run.emit},
        EDITION_OPTION(&side),
        FLAG_OPTIONS(&sources),
        WITH_OPTION(&side, "give that compiler's output instead of ours"),
        JOBS_OPTION(&batch.worker_count, "files"),
        {"--explain", NULL, NULL, "give each ARC call its reason, as a comment",
         .flag = &run.explain},
        {"--dump-tree", NULL, NULL, "print the typed tree instead of IR", .flag = &run.dump_tree},
    };
    Arguments arguments;
    if (!command_parse(arena, &lower_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (!sources_choose_side(arena, &lower_command, &side, &run.side))
        return STATUS_ERROR;
    run.kind = choose_kind(&run);
    if (arguments.operands.count != 1 || string_ends_with(run.output, "/") ||
        file_is_folder(run.output))
        sources.scope = PLAN_BUILD_CONFIGURATIONS;
    Status planned = sources_plan(arena, &lower_command, &sources, &arguments, &run.plan);
    if (!run.plan.jobs.count)
        return planned;

    bool several = run.plan.jobs.count > 1 || arguments.operands.count > 1;
    const char *conflict = find_conflict(&run, several);
    if (conflict)
        return command_usage_error(&lower_command, "%s", conflict);
    const char *extension = run.dump_tree ? ".tree" : output_extension(run.kind);
    several |= !arguments.operands.count && !is_file_name(run.output, extension);
    if (!destinations_choose(&lower_command, &run.plan, run.output, several, extension,
                             &run.destinations))
        return STATUS_ERROR;
    batch.edition = run.side.edition;
    batch.is_external = run.side.kind == SIDE_COMPILER;
    Status status = status_worst(planned, batch_run(&batch));
    if (run.plan.jobs.count > 1 && run.lowered_count < run.plan.jobs.count)
        fprintf(stderr, "%zu of %zu files lowered\n", run.lowered_count, run.plan.jobs.count);
    return status;
}

const Command lower_command = {
    .name = "lower",
    .summary = "Lower Objective-C to LLVM IR, bitcode, assembly or an object file.",
    .usage = "FILE.m... [OPTIONS] [-- DRIVER-FLAGS...]",
    .examples = "  arcrepro lower list.m\n"
                "  arcrepro lower list.m --as 3.7 -o list.ll\n"
                "  arcrepro lower list.m -o list.s -- -target arm64-apple-ios15 -fobjc-arc -O2\n"
                "  arcrepro lower -p build --foundation gnustep -o ir/\n",
    .run = run_lower,
};
