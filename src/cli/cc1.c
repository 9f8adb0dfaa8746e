#include "compile/cc1.h"

#include "cli/sources.h"
#include "support/heap.h"
#include "support/terminal.h"
#include "support/words.h"

#include <stdio.h>
#include <unistd.h>

static int run(Arena *arena, int argc, char **argv) {
    /* Only a leading --as is ours, so that clang's flags need no `--`. */
    SideOptions given = {0};
    const Option options[] = {EDITION_OPTION(&given)};
    const char *const *words = (const char *const *)argv + 1;
    size_t count = (size_t)argc - 1;
    if (count && (string_equal(words[0], "--help") || string_equal(words[0], "-h")))
        return command_help(arena, &cc1_command, options, COUNT(options));
    const char *spellings[] = {"--as *", "--as=*"}, *edition = NULL;
    size_t ours = count ? words_match_any(spellings, COUNT(spellings), words, count, &edition) : 0;
    if (ours && !edition)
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
    heap_expect_growth();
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
