#include "cli/batch.h"
#include "cli/destinations.h"
#include "cli/sources.h"
#include "explain/report.h"
#include "support/terminal.h"

#include <unistd.h>

typedef struct {
    const char *format, *function, *output;
    bool colour;
    Side side;
    Plan plan;
} ExplainRun;

static void report_unknown_function(const Explanation *explanation, const char *name,
                                    Diagnostics *diags) {
    enum { MOST_NAMED = 12 };
    StringVec names = {0};
    for (size_t i = 0; i < explanation->functions.count && names.count <= MOST_NAMED; i++)
        if (explanation->functions.items[i]->record->body)
            vec_push(diags->arena, &names,
                     names.count < MOST_NAMED ? explanation->functions.items[i]->name : "...");
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = explanation->file},
                "no function or method goes by '%s'; there is %s", name,
                names.count ? strings_join(diags->arena, &names, ", ") : "none");
}

static Status produce(void *context, Arena *arena, const CompileJob *job, Diagnostics *diags,
                      Text *out) {
    ExplainRun *run = context;
    CompileOptions options;
    Explanation explanation;
    if (!side_options(arena, &run->side, &(SideRequest){&run->plan, .job = job}, OUTPUT_IR, diags,
                      &options) ||
        !explanation_create(arena, &options, diags, &explanation))
        return diags->status;
    bool is_narrowed = run->function && explanation_narrow(&explanation, run->function);
    if (!is_narrowed)
        compile_report_omissions(&explanation.omissions, diags);
    if (run->function && !is_narrowed) {
        if (!explanation.omissions.count)
            report_unknown_function(&explanation, run->function, diags);
        return diags->status;
    }
    Excerpts excerpts = excerpts_create(&explanation, &options);
    if (string_equal(run->format, "json"))
        explanation_json(&explanation, out);
    else if (string_equal(run->format, "html"))
        explanation_html(&explanation, &excerpts, out);
    else
        explanation_text(&explanation, &excerpts, run->colour, out);
    return diags->status;
}

static Status deliver(void *context, size_t index, Status status, const Text *result) {
    (void)index;
    const ExplainRun *run = context;
    return status == STATUS_OK || result->length
               ? status_worst(status, command_write(run->output, result))
               : status;
}

static int run_explain(Arena *arena, int argc, char **argv) {
    ExplainRun run = {.format = "text", .output = "-"};
    SourceOptions sources = {0};
    SideOptions side = {0};
    const Option options[] = {
        {"--function", NULL, "NAME", "only this function or selector, with its blocks and helpers",
         .text = &run.function},
        {"--format", NULL, "text|json|html", "the default is text", .text = &run.format},
        {"--output", "-o", "OUT", "the default is stdout", .text = &run.output},
        EDITION_OPTION(&side),
        FLAG_OPTIONS(&sources),
    };
    Arguments arguments;
    if (!command_parse(arena, &explain_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (arguments.operands.count != 1)
        return command_usage_error(&explain_command, "give one source file");
    if (!sources_choose_side(arena, &explain_command, &side, &run.side))
        return STATUS_ERROR;
    run.colour = string_equal(run.output, "-") && terminal_has_colour(STDOUT_FILENO);
    Status planned = sources_plan(arena, &explain_command, &sources, &arguments, &run.plan);
    if (!run.plan.jobs.count)
        return planned;
    if (!destinations_are_safe(&(OverwriteQuery){arena, {&run.output, 1, 1}, .plan = &run.plan}))
        return STATUS_ERROR;
    return batch_run(&(Batch){&run.plan, run.side.edition, .context = &run, .produce = produce,
                              .deliver = deliver});
}

const Command explain_command = {
    .name = "explain",
    .summary = "Say why each retain and release is there, and what balances it.",
    .usage = "FILE.m [OPTIONS] [-- DRIVER-FLAGS...]",
    .examples = "  arcrepro explain list.m\n"
                "  arcrepro explain list.m --function addObject: --format json\n"
                "  arcrepro explain list.m --format html -o list.html\n",
    .run = run_explain,
};
