#include "compile/cc1.h"

#include "cli/command.h"
#include "cli/destinations.h"
#include "cli/sources.h"
#include "compile/driver.h"
#include "support/terminal.h"
#include "support/words.h"

#include <stdio.h>
#include <unistd.h>

static bool spares_response_files(Arena *arena, const Cc1Request *request) {
    StringVec given = {0}, words = {0};
    strings_append(arena, &given, request->arguments, request->argument_count);
    OverwriteQuery query = {.arena = arena};
    driver_list_response_files(arena, &given, NULL, &query.inputs);
    Diagnostics unwanted = diag_new(arena);
    if (!query.inputs.count || !driver_read_response_files(arena, &given, NULL, &unwanted, &words))
        return true;
    const char *output = words_last_value(&words, "-o *");
    if (output)
        vec_push(arena, &query.outputs, output);
    return destinations_are_safe(&query);
}

static int run(Arena *arena, int argc, char **argv) {
    /* Only a leading --as is ours, so that clang's flags need no `--`. */
    SideOptions given = {0};
    const Option options[] = {EDITION_OPTION(&given)};
    const char *const *words = (const char *const *)argv + 1;
    size_t count = (size_t)argc - 1;
    if (count && (string_equal(words[0], "--help") || string_equal(words[0], "-h")))
        return command_help(arena, &cc1_command, options, COUNT(options));
    const char *edition = NULL;
    size_t ours = count ? words_match_flag("--as *", words, count, &edition) : 0;
    if (count && !ours)
        ours = words_match_flag("--as=*", words, count, &edition);
    if (ours > count)
        return command_usage_error(&cc1_command, "--as needs a value: EDITION");
    given.edition = ours ? edition : NULL;
    Side side;
    if (!sources_choose_side(arena, &cc1_command, &given, &side))
        return STATUS_ERROR;

    Cc1Request request = {
        .arguments = words + ours,
        .argument_count = count - ours,
        .edition = side.edition,
        .colour = terminal_has_colour(STDERR_FILENO),
        .is_last_job = true,
    };
    if (!spares_response_files(arena, &request))
        return 1;
    Cc1Result result = cc1_run(arena, &request);
    fwrite(result.err.data, 1, result.err.length, stderr);
    /* Freeing a large module takes a twentieth of the whole run. */
    _exit(command_write("-", &result.out) == STATUS_OK ? result.status : 1);
}

const Command cc1_command = {
    .name = "cc1",
    .summary = "Stand in for clang -cc1, with its flags and exit statuses.",
    .usage = "[--as EDITION] CC1-FLAGS...",
    .examples =
        "  arcrepro cc1 -triple arm64-apple-ios15 -fobjc-arc -fblocks -emit-llvm -o - list.m\n"
        "  arcrepro cc1 --as 3.7 -triple x86_64-apple-darwin10 -fobjc-arc -emit-llvm -o - list.m\n",
    .run = run,
};
