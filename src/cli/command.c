#include "cli/command.h"

#include "cli/suggest.h"
#include "support/file.h"
#include "support/terminal.h"
#include "support/time_limit.h"
#include "support/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Status command_usage_error(const Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("arcrepro: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nTry 'arcrepro %s --help'.\n", command->name);
    va_end(arguments);
    return STATUS_ERROR;
}

Status command_report(Diagnostics *diags) {
    Text text = text_new(diags->arena);
    diag_render(diags, terminal_has_colour(STDERR_FILENO), &text);
    fwrite(text.data, 1, text.length, stderr);
    return diags->status;
}

Status command_write(const char *path, const Text *result) {
    if (file_write(path, result->data, result->length))
        return STATUS_OK;
    fprintf(stderr, "arcrepro: error: cannot write %s: %s\n",
            string_equal(path, "-") ? "to stdout" : path, strerror(errno));
    return STATUS_ERROR;
}

Status command_print(Status *so_far, const Text *part) {
    if (*so_far == STATUS_OK)
        *so_far = command_write("-", part);
    return *so_far;
}

static const char *option_synopsis(Arena *arena, const Option *option) {
    Text synopsis = text_new(arena);
    if (option->letter)
        text_printf(&synopsis, "%s%s", option->letter, option->name ? ", " : "");
    if (option->name)
        text_append(&synopsis, option->name);
    if (option->value)
        text_printf(&synopsis, " %s", option->value);
    return synopsis.data;
}

Status command_help(Arena *arena, const Command *command, const Option *options,
                    size_t option_count) {
    Text help = text_new(arena);
    text_printf(&help, "usage: arcrepro %s %s\n\n%s\n", command->name, command->usage,
                command->summary);
    size_t width = 0;
    for (size_t i = 0; i < option_count; i++) {
        size_t length = strlen(option_synopsis(arena, &options[i]));
        width = length > width ? length : width;
    }
    if (option_count)
        text_append(&help, "\nOptions:\n");
    for (size_t i = 0; i < option_count; i++)
        text_printf(&help, "  %-*s  %s\n", (int)width, option_synopsis(arena, &options[i]),
                    options[i].help);
    text_printf(&help, "\nExamples:\n%s", command->examples);
    return command_write("-", &help);
}

/* Sets `attached` to a value that the word itself carries. */
static bool option_matches(const Option *option, const char *word, const char **attached) {
    if (option->name && string_starts_with(word, option->name)) {
        const char *rest = word + strlen(option->name);
        *attached = *rest == '=' ? rest + 1 : NULL;
        return *rest == '\0' || *rest == '=';
    }
    if (option->letter && string_starts_with(word, option->letter)) {
        const char *rest = word + strlen(option->letter);
        *attached = *rest ? rest + (*rest == '=') : NULL;
        return *rest == '\0' || !option->flag;
    }
    return false;
}

static Status option_store(Arena *arena, const Command *command, const Option *option,
                           const char *value) {
    const char *name = option->name ? option->name : option->letter;
    if (option->flag) {
        *option->flag = true;
        return value ? command_usage_error(command, "%s takes no value", name) : STATUS_OK;
    }
    if (!value)
        return command_usage_error(command, "%s needs a value: %s", name, option->value);
    if (islower((unsigned char)*option->value) && !words_find_choice(option->value, value, NULL))
        return command_usage_error(command, "%s takes %s, not '%s'", name, option->value, value);
    if (option->number && !string_to_unsigned(value, option->number))
        return command_usage_error(command, "%s takes a whole number, not '%s'", name, value);
    if (option->text)
        *option->text = value;
    if (option->list)
        vec_push(arena, option->list, value);
    return STATUS_OK;
}

static Status report_unknown(Arena *arena, const Command *command, const Option *options,
                             size_t option_count, const char *word) {
    StringVec names = {0};
    vec_push(arena, &names, "--help");
    for (size_t i = 0; i < option_count; i++)
        strings_append(arena, &names, &options[i].name, options[i].name != NULL);
    const char *name = arena_strndup(arena, word, strcspn(word, "="));
    const char *hint = suggest_name(arena, name, &names);
    bool may_be_compiler_flag = strstr(command->usage, "-- DRIVER-FLAGS") &&
                                !strings_contain(&names, arena_printf(arena, "-%s", name));
    if (may_be_compiler_flag && word[1] != '-')
        hint = "; compiler flags go after '--'";
    return command_usage_error(command, "unknown option '%s'%s", word, hint);
}

static bool read_words(Arena *arena, const Command *command, const Option *options,
                       size_t option_count, int argc, char **argv, Arguments *arguments) {
    *arguments = (Arguments){0};
    for (int i = 1; i < argc && arguments->status == STATUS_OK; i++) {
        const char *word = argv[i];
        if (arguments->has_trailing) {
            vec_push(arena, &arguments->trailing, word);
        } else if (string_equal(word, "--")) {
            arguments->has_trailing = true;
        } else if (word[0] != '-' || word[1] == '\0') {
            vec_push(arena, &arguments->operands, word);
        } else if (string_equal(word, "--help") || string_equal(word, "-h")) {
            arguments->status = command_help(arena, command, options, option_count);
            return false;
        } else {
            const char *value = NULL;
            size_t found = 0;
            while (found < option_count && !option_matches(&options[found], word, &value))
                found++;
            if (found == option_count) {
                arguments->status = report_unknown(arena, command, options, option_count, word);
                break;
            }
            if (!value && !options[found].flag && i + 1 < argc)
                value = argv[++i];
            arguments->status = option_store(arena, command, &options[found], value);
        }
    }
    return arguments->status == STATUS_OK;
}

static Status impose_time_limit(Arena *arena, const Command *command, const char *given) {
    double seconds;
    if (given && !time_limit_parse(given, &seconds))
        return command_usage_error(command, "--timeout takes a number of seconds, not '%s'", given);
    if (given || command->time_limit)
        setenv(TIME_LIMIT_VARIABLE, given ? given : arena_printf(arena, "%u", command->time_limit),
               given != NULL);
    step_end();
    step_begin((StepLimit){CLOCK_OF_COMMAND, time_limit()});
    return STATUS_OK;
}

bool command_parse(Arena *arena, const Command *command, const Option *options, size_t option_count,
                   int argc, char **argv, Arguments *arguments) {
    const char *timeout = NULL;
    Option limit = {"--timeout", NULL, "SECONDS",
                    arena_printf(arena,
                                 "give up on a step that takes longer (default: %u; 0: never)",
                                 command->time_limit ? command->time_limit : DEFAULT_TIME_LIMIT),
                    .text = &timeout};
    VEC(Option) all = {0};
    bool has_own = false;
    for (size_t i = 0; i < option_count; i++) {
        vec_push(arena, &all, options[i]);
        has_own |= options[i].name && string_equal(options[i].name, limit.name);
    }
    if (!has_own)
        vec_push(arena, &all, limit);
    if (!read_words(arena, command, all.items, all.count, argc, argv, arguments))
        return false;
    arguments->status = impose_time_limit(arena, command, timeout);
    return arguments->status == STATUS_OK;
}
