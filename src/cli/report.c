#include "report/report.h"
#include "cli/sources.h"
#include "compile/foundation.h"
#include "fuzz/reduce.h"
#include "judge/verify.h"
#include "support/file.h"
#include "support/words.h"

#include <stdlib.h>

static int run_report(Arena *arena, int argc, char **argv) {
    Plan plan;
    ReportRequest request = {.plan = &plan};
    SideOptions side = {.default_compiler = "clang-22"};
    SourceOptions sources = {.scope = PLAN_ALL_CONFIGURATIONS};
    const char *versions = "";
    const Option options[] = {
        {"--out", NULL, "DIR", "the folder for reduced.m, issue.md, test.m and run.sh",
         .text = &request.folder},
        WITH_OPTION(&side, "the compiler that is at fault; the default is clang-22"),
        {"--versions", NULL, "LIST", "the releases to try: a,b,c; the default is each clang-N",
         .text = &versions},
        FLAG_OPTIONS(&sources),
        JOBS_OPTION(&request.worker_count, "trials"),
    };
    Arguments arguments;
    if (!command_parse(arena, &report_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (arguments.operands.count != 1 || file_is_folder(arguments.operands.items[0]))
        return command_usage_error(&report_command, "give one file");
    if (!request.folder || !*request.folder)
        return command_usage_error(&report_command, "give a folder with --out");
    if (!words_split_as(arena, &(Quoting){.separators = ","}, versions, &request.releases))
        return command_usage_error(&report_command, "--versions leaves a quotation open");
    if (!sources_choose_side(arena, &report_command, &side, &request.side))
        return STATUS_ERROR;
    request.worker_count = reduce_limit_workers(request.worker_count);
    sources.compiler = request.side.compiler;
    Status status = sources_plan(arena, &report_command, &sources, &arguments, &plan);
    if (!plan.jobs.count)
        return status;
    if (job_is_ir(plan.jobs.items))
        return command_usage_error(&report_command, "a report needs a source, and this is IR");

    /* Naming the frames of its stack takes a crashed clang seconds. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
    Diagnostics diags = diag_new(arena);
    Text summary = text_new(arena);
    if (report_write(arena, &request, &diags, &summary))
        status = status_worst(status, command_write("-", &summary));
    foundation_suggest(&diags);
    return status_worst(status, command_report(&diags));
}

const Command report_command = {
    .name = "report",
    .summary = "Write a compiler's fault up: a small file, an issue, a test and a program.",
    .usage = "FILE.m --out DIR [OPTIONS] [-- DRIVER-FLAGS...]",
    .examples = "  arcrepro report list.m --out report\n"
                "  arcrepro report list.m --with build/bin/clang --out report -- -O2\n",
    .run = run_report,
    .time_limit = TRIAL_TIME_LIMIT,
};
