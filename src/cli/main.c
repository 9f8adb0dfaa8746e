/* arcrepro: finds the command, and runs it on a large stack. */
#include "cli/command.h"
#include "cli/crash.h"
#include "cli/filecheck.h"
#include "cli/suggest.h"
#include "options/installation.h"
#include "support/stack.h"
#include "support/time_limit.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int run_filecheck(Arena *arena, int argc, char **argv) {
    (void)arena;
    return filecheck_command(argc, argv);
}

static const Command matcher_command = {
    .name = "filecheck",
    .summary = "Stand in for FileCheck; arcrepro-filecheck does the same and starts sooner.",
    .examples = "  arcrepro lower list.m | arcrepro filecheck list.m\n",
    .run = run_filecheck,
};

static const Command *const commands[] = {
    &lower_command, &check_command,   &verify_command, &run_command,     &diff_command,
    &fuzz_command,  &reduce_command,  &report_command, &explain_command, &update_command,
    &cc1_command,   &matcher_command, &flags_command};

typedef struct {
    int argc;
    char **argv;
} CommandLine;

static Text overview(Arena *arena) {
    Text help = text_new(arena);
    text_append(&help, "usage: arcrepro COMMAND [ARGUMENTS]\n\n"
                       "An independent implementation of clang's Objective-C ARC code generation."
                       "\n\nCommands:\n");
    for (size_t i = 0; i < COUNT(commands); i++)
        text_printf(&help, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    text_append(&help, "\nExamples:\n");
    for (size_t i = 0; i < COUNT(commands); i++)
        text_printf(&help, "%.*s\n", (int)strcspn(commands[i]->examples, "\n"),
                    commands[i]->examples);
    text_append(&help, "\n'arcrepro COMMAND --help' has each command's options; --version, the "
                       "versions.\nExit status: 0 all holds; 1 a finding; 2 bad usage or input; "
                       "3 unsupported input.\n");
    return help;
}

static const Command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT(commands); i++)
        if (string_equal(name, commands[i]->name))
            return commands[i];
    return NULL;
}

static Status report_unknown(Arena *arena, const char *word) {
    StringVec names = {0};
    for (size_t i = 0; i < COUNT(commands); i++)
        vec_push(arena, &names, commands[i]->name);
    strings_append(arena, &names, (const char *[]){"--help", "--version"}, 2);
    fprintf(stderr, "arcrepro: error: unknown command '%s'%s\nTry 'arcrepro --help'.\n", word,
            suggest_name(arena, word, &names));
    return STATUS_ERROR;
}

static int dispatch(Arena *arena, int argc, char **argv) {
    if (argc < 2) {
        fputs(overview(arena).data, stderr);
        return STATUS_ERROR;
    }
    const char *word = argv[1];
    bool is_help = string_equal(word, "help");
    const Command *command = find_command(is_help && argc > 2 ? argv[2] : word);
    if (command && is_help)
        return command->run(arena, 2, (char *[]){argv[2], "--help", NULL});
    if (command)
        return command->run(arena, argc - 1, argv + 1);
    if (is_help && argc > 2 && argv[2][0] != '-' && !string_equal(argv[2], word))
        return report_unknown(arena, argv[2]);

    Text answer = text_new(arena);
    if (is_help || string_equal(word, "--help") || string_equal(word, "-h")) {
        answer = overview(arena);
    } else if (string_equal(word, "--version")) {
        text_printf(&answer, "arcrepro %s (LLVM %s)\n", installation_version,
                    installation_llvm_version);
    } else {
        return report_unknown(arena, word);
    }
    return command_write("-", &answer);
}

static int run(void *context) {
    const CommandLine *line = context;
    Arena *arena = arena_create();
    crash_guard_install(arena);
    step_begin((StepLimit){CLOCK_OF_COMMAND, time_limit()});
    int status = dispatch(arena, line->argc, line->argv);
    crash_guard_remove();
    arena_destroy(arena);
    return status;
}

int main(int argc, char **argv) {
    /* One thread works at a time, and glibc's heaps for further threads grow more slowly. */
    mallopt(M_ARENA_MAX, 1);
    /* Otherwise libclang parses on a small stack of its own, and replaces the crash guard. */
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    /* A closed pipe or a full quota is then a failed write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return stack_run_large(run, &(CommandLine){argc, argv});
}
