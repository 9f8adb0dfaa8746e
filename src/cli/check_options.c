#include "cli/check_options.h"

#include "support/time_limit.h"
#include "support/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT = 60, SHORTEST_CONFIG_TIMEOUT = 10 };

/* The options that need more reading, as they were given. */
typedef struct {
    const char *shard, *timeout, *format;
    StringVec substitutions;
} Written;

static bool reject(const char *expectation, const char *value) {
    command_usage_error(&check_command, "%s, not '%s'", expectation, value);
    return false;
}

static bool read_shard(Arena *arena, const char *text, CheckOptions *options) {
    char *count = arena_strdup(arena, text);
    const char *index = strsep(&count, "/");
    return (count && string_to_unsigned(index, &options->shard) &&
            string_to_unsigned(count, &options->shard_count) && options->shard >= 1 &&
            options->shard <= options->shard_count) ||
           reject("--shard takes I/N, with I from 1 to N", text);
}

static bool read_timeout(const char *text, CheckOptions *options) {
    return time_limit_parse(text, &options->timeout) ||
           reject("--timeout takes a number of seconds", text);
}

static bool read_substitutions(Arena *arena, const StringVec *texts, CheckOptions *options) {
    for (size_t i = 0; i < texts->count; i++) {
        char *value = arena_strdup(arena, texts->items[i]);
        const char *key = strsep(&value, "=");
        if (!value || !*key)
            return reject("--substitute takes KEY=VALUE", texts->items[i]);
        vec_push(arena, &options->suite.substitutions, (Substitution){key, value});
        vec_push(arena, &options->lit.substitutions, (Substitution){key, value});
    }
    return true;
}

static bool read_written(Arena *arena, const Written *written, CheckOptions *options) {
    options->has_timeout = written->timeout != NULL;
    options->json = string_equal(written->format, "json");
    Side side;
    if (!sources_choose_side(arena, &check_command, &options->side, &side))
        return false;
    options->lit.has_side = sources_has_side(&options->side);
    options->suite.edition = options->side.edition ? side.edition : NULL;
    return (!written->shard || read_shard(arena, written->shard, options)) &&
           (!written->timeout || read_timeout(written->timeout, options)) &&
           read_substitutions(arena, &written->substitutions, options);
}

/* A command line with those of the given options that `bearing` names. */
static StringVec command_with(Arena *arena, const Command *command, const char *bearing,
                              const Option *table, size_t count) {
    StringVec words = {0};
    strings_append(arena, &words, (const char *[]){program_invocation_name, command->name}, 2);
    for (const Option *option = table; option < table + count; option++) {
        if (!words_find_choice(bearing, option->name, NULL))
            continue;
        if (option->flag && *option->flag)
            vec_push(arena, &words, option->name);
        if (option->text && *option->text)
            strings_append(arena, &words, (const char *[]){option->name, *option->text}, 2);
        for (size_t i = 0; option->list && i < option->list->count; i++)
            strings_append(arena, &words, (const char *[]){option->name, option->list->items[i]},
                           2);
    }
    return words;
}

bool check_options_parse(Arena *arena, int argc, char **argv, CheckOptions *options,
                         Status *status) {
    *options = (CheckOptions){.shard = 1, .shard_count = 1, .timeout = DEFAULT_TIMEOUT};
    Written written = {.format = "text"};
    const Option table[] = {
        JOBS_OPTION(&options->worker_count, "tests"),
        AS_OPTION(&options->side, "lower as this edition (default: as the CHECK lines show)"),
        WITH_OPTION(&options->side, "run this compiler in place of our lowering"),
        {"--filter", NULL, "REGEX", "run only the tests whose names match",
         .text = &options->filter},
        {"--shard", NULL, "I/N", "run only every Nth test, from the Ith", .text = &written.shard},
        {"--rerun-failed", NULL, NULL, "run only the tests that failed when last run",
         .flag = &options->rerun_failed},
        {"--timeout", NULL, "SECONDS", "fail a test that takes longer (default: 60; 0: never)",
         .text = &written.timeout},
        {"--substitute", NULL, "KEY=VALUE", "replace KEY in RUN lines; may be repeated",
         .list = &written.substitutions},
        {"--feature", NULL, "NAME", "a feature for REQUIRES and its kin; may be repeated",
         .list = &options->suite.features},
        {"--param", "-D", "NAME=VALUE", "a parameter for lit configurations; may be repeated",
         .list = &options->lit.parameters},
        {"--lit", NULL, "PROGRAM", "the lit that reads configurations (default: LLVM 22's)",
         .text = &options->lit.program},
        NO_CONFIG_OPTION(&options->without_config),
        {"--strict", NULL, NULL, "fail a test that has a directive which checks nothing",
         .flag = &options->suite.strict},
        {"--verbose", "-v", NULL, "also list the tests that pass or are skipped",
         .flag = &options->verbose},
        {"--format", NULL, "text|json", "the form of the report", .text = &written.format},
        {"--junit", NULL, "FILE", "also write the report as JUnit XML", .text = &options->junit},
    };
    Arguments arguments;
    bool parsed = command_parse(arena, &check_command, table, COUNT(table), argc, argv, &arguments);
    *status = parsed ? STATUS_ERROR : arguments.status;
    if (!parsed || !read_written(arena, &written, options))
        return false;
    if (arguments.has_trailing) {
        command_usage_error(&check_command, "flags come from RUN lines, not from after '--'");
        return false;
    }
    strings_append(arena, &options->lit.features, options->suite.features.items,
                   options->suite.features.count);
    /* A limit that suits quick tests may be too short for a configuration. */
    if (options->timeout == 0)
        setenv(TIME_LIMIT_VARIABLE, "0", true);
    bool is_short = options->timeout > 0 && options->timeout < SHORTEST_CONFIG_TIMEOUT;
    options->lit.timeout = is_short ? SHORTEST_CONFIG_TIMEOUT : options->timeout;
    options->paths = arguments.operands;
    if (!options->paths.count && options->rerun_failed)
        vec_push(arena, &options->paths, ".");
    if (!options->paths.count)
        command_usage_error(&check_command, "name a test or a folder of tests");
    options->repeat_command = command_with(
        arena, &check_command,
        "--as|--with|--timeout|--substitute|--feature|--param|--lit|--no-config|--strict", table,
        COUNT(table));
    if (!written.substitutions.count && !options->suite.features.count &&
        !options->lit.parameters.count && !options->lit.program)
        options->mend_command =
            command_with(arena, &update_command, "--as|--with|--no-config", table, COUNT(table));
    return options->paths.count != 0;
}
