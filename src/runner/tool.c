#include "runner/tool.h"

#include "compile/cc1.h"
#include "compile/flags.h"
#include "match/filecheck.h"
#include "options/installation.h"
#include "runline/cc1_flags.h"
#include "runner/environment.h"
#include "runner/llvm_tool.h"
#include "support/path.h"
#include "support/process.h"
#include "support/words.h"

#include <string.h>

static void append_arguments(Arena *arena, StringVec *words, const Invocation *invocation) {
    strings_append(arena, words, invocation->words.items + 1, invocation->words.count - 1);
}

static int hand_over(Shell *shell, Invocation *invocation, const StringVec *program) {
    StringVec words = {0};
    strings_append(shell->arena, &words, program->items, program->count);
    append_arguments(shell->arena, &words, invocation);
    invocation->words = words;
    return RUN_PROGRAM;
}

/* Without -o, cc1 and llc write beside their input, which would be in the tests' folder. */
static void divert_output(Shell *shell, StringVec *words) {
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (string_equal(word, "/dev/stdout") && string_equal(words->items[i - 1], "-o"))
            words->items[i] = "-"; /* a pipe of ours cannot be opened by name */
    }
    for (size_t i = 1; i < words->count; i++)
        if (words_find_choice("-o|--o|-o-", words->items[i], NULL) ||
            string_starts_with(words->items[i], "-o="))
            return;
    if (strings_contain(words, shell->test->path)) {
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

static int lower(Shell *shell, const Invocation *invocation, const char *const *words,
                 size_t count) {
    Cc1Request request = {
        .arguments = words,
        .argument_count = count,
        .edition = shell->edition,
        .directory = shell->directory,
        .colour = shell->suite->colour && !invocation->errors_are_read,
    };
    Cc1Result result = cc1_run(shell->arena, &request);
    shell->lowered = true;
    if (result.status == STATUS_UNDECIDED) {
        /* The refusal belongs in the report, wherever the test sends stderr. */
        shell->refusal = result.err.data;
        return shell_halt(shell, VERDICT_UNDECIDED, "arcrepro cannot lower this");
    }
    shell->source_rejected |= result.status != 0 && !invocation->negated;
    return invocation_finish(result.status, &result.out, &result.err);
}

static int run_cc1(Shell *shell, Invocation *invocation) {
    if (has_action(&invocation->words))
        divert_output(shell, &invocation->words);
    if (shell->suite->cc1.count)
        return hand_over(shell, invocation, &shell->suite->cc1);
    StringVec words = {0};
    runline_add_header_flags(shell->arena, installation_builtin_headers, &words);
    append_arguments(shell->arena, &words, invocation);
    return lower(shell, invocation, words.items, words.count);
}

typedef VEC(StringVec) StepList;

/* The commands that clang's driver would run. */
static StepList ask_driver(Shell *shell, const char *driver, const Invocation *invocation) {
    StringVec query = {0};
    strings_append(shell->arena, &query, (const char *[]){driver, "-###"}, 2);
    append_arguments(shell->arena, &query, invocation);
    ProcessRequest request = {
        .arguments = query.items, .argument_count = query.count, .directory = shell->directory};
    ProcessResult answer = process_run(shell->arena, &request);
    StepList steps = {0};
    char *lines = answer.err.data;
    for (const char *line; process_succeeded(answer.end) && (line = strsep(&lines, "\n"));) {
        StringVec step = {0};
        if (string_starts_with(line, " \"") && words_split(shell->arena, line, &step))
            vec_push(shell->arena, &steps, step);
    }
    return steps;
}

static int run_driver(Shell *shell, Invocation *invocation) {
    if (shell->suite->driver.count)
        return hand_over(shell, invocation, &shell->suite->driver);
    const char *driver = process_find(shell->arena, "clang", installation_llvm_programs);
    if (!driver)
        return shell_halt(shell, VERDICT_ERROR, "%%clang needs clang 22, to expand its flags");
    StepList steps = ask_driver(shell, driver, invocation);
    if (!steps.count || strings_contain(&invocation->words, "-###")) {
        /* Nothing is compiled: the driver only has something to say. */
        invocation->words.items[0] = driver;
        return RUN_PROGRAM;
    }
    const StringVec *step = &steps.items[0];
    if (steps.count > 1 || step->count < 2 || !string_equal(step->items[1], "-cc1"))
        return shell_halt(shell, VERDICT_UNDECIDED,
                          "%%clang is asked for more than the compilation of one file");
    return lower(shell, invocation, step->items + 2, step->count - 2);
}

static int run_filecheck(Shell *shell, Invocation *invocation) {
    FilecheckRequest request = {
        .arguments = invocation->words.items,
        .argument_count = invocation->words.count,
        .environment_options = environment_get(&invocation->environment, "FILECHECK_OPTS"),
        .directory = shell->directory,
        .style = invocation->errors_are_read ? REPORT_FILECHECK : REPORT_READABLE,
        .colour = shell->suite->colour && !invocation->errors_are_read,
        .strict = shell->suite->strict,
        .prefixes_in_use = &shell->prefixes,
    };
    FilecheckResult result = filecheck_run(shell->arena, &request);
    if (result.warnings.length && !strings_contain(&shell->warnings, result.warnings.data))
        vec_push(shell->arena, &shell->warnings, result.warnings.data);
    return invocation_finish(result.status, &result.out, &result.err);
}

static int run_llc(Shell *shell, Invocation *invocation) {
    divert_output(shell, &invocation->words);
    return llvm_tool_llc(shell, invocation);
}

InProcessCommand *tool_find(const char *name) {
    static const struct {
        const char *name;
        InProcessCommand *run;
    } tools[] = {
        {"%clang_cc1", run_cc1}, {"%clang", run_driver}, {"FileCheck", run_filecheck},
        {"opt", llvm_tool_opt},  {"llc", run_llc},
    };
    for (size_t i = 0; i < COUNT(tools); i++)
        if (string_equal(name, tools[i].name))
            return tools[i].run;
    return NULL;
}
