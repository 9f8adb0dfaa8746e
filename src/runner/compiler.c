#include "runner/compiler.h"

#include "compile/cc1.h"
#include "compile/driver.h"
#include "compile/flags.h"
#include "options/installation.h"
#include "runner/capture.h"
#include "runner/environment.h"
#include "support/path.h"
#include "support/process.h"
#include "support/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void append_arguments(Arena *arena, StringVec *words, const Invocation *invocation) {
    strings_append(arena, words, invocation->words.items + 1, invocation->words.count - 1);
}

/* A wrapper finds its compiler as it does for the user, and not among the stand-ins. */
static int hand_over(Shell *shell, Invocation *invocation, const StringVec *program) {
    const char *search_path = environment_get(&invocation->environment, "PATH");
    if (search_path && strstr(search_path, shell->stand_ins) && getenv("PATH"))
        environment_change(shell->arena, &invocation->environment,
                           arena_printf(shell->arena, "PATH=%s", getenv("PATH")));
    StringVec words = {0};
    strings_append(shell->arena, &words, program->items, program->count);
    append_arguments(shell->arena, &words, invocation);
    invocation->words = words;
    return RUN_PROGRAM;
}

void compiler_divert_output(Shell *shell, StringVec *words) {
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (string_equal(word, "/dev/stdout") && string_equal(words->items[i - 1], "-o"))
            words->items[i] = "-"; /* a pipe of ours cannot be opened by name */
    }
    for (size_t i = 1; i < words->count; i++)
        if (words_find_choice("-o|--o|-o-", words->items[i], NULL) ||
            string_starts_with(words->items[i], "-o=") || *words->items[i] == '@')
            return;
    if (shell->test && !shell->test->plan && strings_contain(words, shell->test->path)) {
        const char *output = path_join(shell->arena, shell->scratch, "output");
        strings_append(shell->arena, words, (const char *[]){"-o", output}, 2);
    }
}

static bool has_action(const StringVec *words) {
    for (size_t i = 1; i < words->count; i++)
        if (flags_is_action(words->items[i]))
            return true;
    return false;
}

static const char *find_clang(Arena *arena) {
    return process_find(arena, "clang", installation_llvm_programs);
}

static ProcessResult ask_clang(const Shell *shell, const Invocation *invocation,
                               const StringVec *query, const Text *input) {
    ProcessRequest request = {.arguments = query->items,
                              .argument_count = query->count,
                              .directory = shell->directory,
                              .environment = invocation_environment(shell->arena, invocation),
                              .input = input ? input->data : NULL,
                              .input_length = input ? input->length : 0};
    return process_run(shell->arena, &request);
}

/* The diagnostics are clang's own, but libclang does not lay them out as clang does, with ranges,
 * fix-its and include stacks. A test that reads them gets them from a parse by clang 22. */
static void reword_diagnostics(const Shell *shell, const Invocation *invocation,
                               const StringVec *words, const Text *input, Cc1Result *result) {
    const char *clang = find_clang(shell->arena);
    if (!clang)
        return;
    StringVec query = {0};
    strings_append(shell->arena, &query, (const char *[]){clang, "-cc1"}, 2);
    flags_append_without_actions(shell->arena, words, &query);
    ProcessResult answer = ask_clang(shell, invocation, &query, input);
    if (answer.end.kind == PROCESS_EXITED && answer.end.code == result->status && answer.err.length)
        result->err = answer.err;
}

/* libclang reads the process's environment, which must be the test's while it does. */
static Cc1Result run_in_environment(Arena *arena, Invocation invocation,
                                    const Cc1Request *request) {
    char **own = environ;
    for (char **entry = own; *entry; entry++)
        if (string_starts_with(*entry, "LIBCLANG_"))
            environment_change(arena, &invocation.environment, *entry);
    environ = (char **)invocation_environment(arena, &invocation);
    Cc1Result result = cc1_run(arena, request);
    environ = own;
    return result;
}

static bool reads_stdin(Arena *arena, const StringVec *words) {
    Diagnostics ignored = diag_new(arena);
    CompileOptions options;
    return flags_parse(arena, words, &ignored, &options) && string_equal(options.input, "-");
}

static int lower(Shell *shell, const Invocation *invocation, const StringVec *words,
                 const Edition *edition) {
    Text input = text_new(shell->arena);
    bool keeps_input = invocation->errors_are_read && reads_stdin(shell->arena, words);
    if (keeps_input && !invocation_keep_input(shell, &input))
        return 1;
    Cc1Request request = {
        .arguments = words->items,
        .argument_count = words->count,
        .edition = edition,
        .directory = shell->directory,
        .colour = shell->suite->colour && !invocation->errors_are_read,
    };
    Cc1Result result = run_in_environment(shell->arena, *invocation, &request);
    shell->lowered = true;
    shell->omits_features |=
        strings_contain(words, "-target-cpu") || strings_contain(words, "-target-feature");
    if (result.status == STATUS_UNDECIDED) {
        /* The refusal belongs in the report, wherever the test sends stderr. */
        return shell_refuse(shell, result.err.data);
    }
    if (invocation->errors_are_read && result.err.length)
        reword_diagnostics(shell, invocation, words, &input, &result);
    shell->source_rejected |= result.status != 0 && !invocation->negated;
    return invocation_finish(result.status, &result.out, &result.err);
}

/* A configuration may define %clang_cc1 as `arcrepro cc1 --as EDITION`. */
static const Edition *take_edition(const Shell *shell, StringVec *words) {
    const Edition *edition = words->count > 2 && string_equal(words->items[1], "--as")
                                 ? edition_find(words->items[2])
                                 : NULL;
    if (!edition)
        return shell->edition;
    words->items[2] = words->items[0];
    *words = (StringVec){words->items + 2, words->count - 2, words->count - 2};
    return shell->suite->edition ? shell->suite->edition : edition;
}

/* A faulty one is left for the compiler to report. */
static void read_response_files(const Shell *shell, StringVec *words) {
    Diagnostics ignored = diag_new(shell->arena);
    StringVec expanded = {0}, files = {0};
    if (driver_read_response_files(shell->arena, words, shell->directory, &ignored, &expanded,
                                   &files))
        *words = expanded;
}

int compiler_cc1(Shell *shell, Invocation *invocation) {
    if (!shell->suite->cc1.count)
        read_response_files(shell, &invocation->words);
    const Edition *edition = take_edition(shell, &invocation->words);
    if (has_action(&invocation->words))
        compiler_divert_output(shell, &invocation->words);
    capture_add_include_folder(shell, &invocation->words);
    if (shell->suite->cc1.count)
        return hand_over(shell, invocation, &shell->suite->cc1);
    StringVec words = {0};
    flags_append_headers(shell->arena, installation_builtin_headers, &words);
    append_arguments(shell->arena, &words, invocation);
    return lower(shell, invocation, &words, edition);
}

typedef struct {
    VEC(StringVec) steps; /* the commands that it would run */
    Text diagnostics;
} DriverAnswer;

static DriverAnswer ask_driver(const Shell *shell, const char *driver,
                               const Invocation *invocation) {
    StringVec query = {0};
    strings_append(shell->arena, &query, (const char *[]){driver, "-###"}, 2);
    append_arguments(shell->arena, &query, invocation);
    ProcessResult result = ask_clang(shell, invocation, &query, NULL);
    DriverAnswer answer = {.diagnostics = text_new(shell->arena)};
    bool is_verbose = strings_contain(&invocation->words, "-v");
    char *lines = result.err.data;
    for (const char *line; process_succeeded(result.end) && (line = strsep(&lines, "\n"));) {
        StringVec step = {0};
        if (string_starts_with(line, " \"") && words_split(shell->arena, line, &step))
            vec_push(shell->arena, &answer.steps, step);
        else if (string_starts_with(line, "clang: ") || (is_verbose && *line))
            text_printf(&answer.diagnostics, "%s\n", line);
    }
    return answer;
}

int compiler_driver(Shell *shell, Invocation *invocation) {
    StringVec *words = &invocation->words;
    capture_add_include_folder(shell, words);
    if (shell->suite->driver.count)
        return hand_over(shell, invocation, &shell->suite->driver);
    if (words->count > 1 && string_equal(words->items[1], "-cc1")) {
        *words = (StringVec){words->items + 1, words->count - 1, words->count - 1};
        return compiler_cc1(shell, invocation);
    }
    const char *driver = find_clang(shell->arena);
    if (!driver)
        return shell_halt(shell, VERDICT_ERROR, "%%clang needs clang 22, to expand its flags");
    DriverAnswer answer = ask_driver(shell, driver, invocation);
    if (!answer.steps.count || strings_contain(words, "-###")) {
        /* Nothing is compiled: the driver only has something to say. */
        words->items[0] = driver;
        return RUN_PROGRAM;
    }
    const StringVec *step = &answer.steps.items[0];
    if (answer.steps.count > 1 || step->count < 2 || !string_equal(step->items[1], "-cc1"))
        return shell_halt(shell, VERDICT_UNDECIDED,
                          "%%clang is asked for more than the compilation of one file");
    fputs(answer.diagnostics.data, stderr);
    StringVec flags = {step->items + 2, step->count - 2, step->count - 2};
    return lower(shell, invocation, &flags, shell->edition);
}
