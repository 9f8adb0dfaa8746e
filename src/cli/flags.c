#include "cli/sources.h"
#include "compile/foundation.h"
#include "support/words.h"

static void append_cc1_flags(Plan *plan, Diagnostics *diags, Text *lines) {
    for (size_t i = 0; i < plan->jobs.count; i++) {
        StringVec words = {0};
        if (plan_cc1_words(lines->arena, plan, &plan->jobs.items[i], diags, &words))
            text_printf(lines, "%s\n", words_join(lines->arena, &words));
    }
}

static int run(Arena *arena, int argc, char **argv) {
    SourceOptions sources = {.scope = PLAN_BUILD_CONFIGURATIONS};
    const Option options[] = {FLAG_OPTIONS(&sources)};
    Arguments arguments;
    if (!command_parse(arena, &flags_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    Diagnostics diags = diag_new(arena);
    Text lines = text_new(arena);
    StringVec words = {0};
    if (!sources.foundation || sources.database || arguments.operands.count) {
        Plan plan;
        diags.status = sources_plan(arena, &flags_command, &sources, &arguments, &plan);
        append_cc1_flags(&plan, &diags, &lines);
    } else if (foundation_flags(arena, &diags, &words)) {
        text_printf(&lines, "%s\n", words_join(arena, &words));
    }
    Status status = command_report(&diags);
    return status_worst(status, command_write("-", &lines));
}

const Command flags_command = {
    .name = "flags",
    .summary = "Print the cc1 flags that each file gets, or those that --foundation adds.",
    .usage = "[FILE.m...] [OPTIONS] [-- DRIVER-FLAGS...]",
    .examples = "  arcrepro flags list.m -- -target arm64-apple-macos14 -fobjc-arc\n"
                "  clang-22 $(arcrepro flags --foundation gnustep) -target arm64-apple-macos14 "
                "-fobjc-arc -S list.m\n",
    .run = run,
};
