#include "runner/tool.h"

#include "match/filecheck.h"
#include "runner/capture.h"
#include "runner/compiler.h"
#include "runner/environment.h"
#include "runner/llvm_tool.h"
#include "runner/mend.h"
#include "runner/omissions.h"
#include "runner/search_path.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"

#include <string.h>

static void keep_warnings(Shell *shell, const Text *warnings) {
    if (warnings->length && !strings_contain(&shell->warnings, warnings->data))
        vec_push(shell->arena, &shell->warnings, warnings->data);
}

/* Where our matcher has no verdict, its status must not satisfy a `not`. */
static int leave_to_program(Shell *shell, const Invocation *invocation, const Text *message) {
    if (process_find(shell->arena, invocation->words.items[0],
                     invocation_search_path(shell, invocation)))
        return RUN_PROGRAM;
    shell->refusal = message->data;
    return shell_halt(shell, VERDICT_UNDECIDED,
                      "our matcher is past a limit, and there is no FileCheck");
}

static void find_remedy(Shell *shell, const Invocation *invocation, const Text *input) {
    CheckedOutput failed;
    Text source = text_new(shell->arena);
    text_append(&source, shell->source);
    if (!shell->capture && !shell->halt_reason && !shell->expected_to_fail &&
        capture_read(shell, invocation, input, &failed))
        shell->remedy = mend_remedy(shell->arena, &source, failed, shell->lowered);
}

static int run_filecheck(Shell *shell, Invocation *invocation) {
    Text input = text_new(shell->arena);
    if (!invocation_keep_input(shell, &input))
        return 1;
    FilecheckRequest request = {
        .input = input.data,
        .input_length = input.length,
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
    keep_warnings(shell, &result.warnings);
    if (result.is_past_limit)
        return leave_to_program(shell, invocation, &result.err);
    omissions_try_filecheck(shell, invocation, request, result.status);
    if (result.status == 1)
        find_remedy(shell, invocation, &input);
    return invocation_finish(result.status, &result.out, &result.err);
}

static int capture_filecheck(Shell *shell, Invocation *invocation) {
    Text input = text_new(shell->arena);
    CheckedOutput checked;
    if (!invocation_keep_input(shell, &input))
        return 1;
    unsigned occurrence = shell->capture->occurrence++;
    if (!capture_read(shell, invocation, &input, &checked))
        return run_filecheck(shell, invocation);
    checked.line = shell->capture->line;
    checked.occurrence = occurrence;
    vec_push(shell->arena, &shell->capture->outputs, checked);
    return 0;
}

/* The other FileCheck gives the verdict. Ours looks for directives that check nothing, and for
 * those that our output cannot settle. */
static int run_other_filecheck(Shell *shell, Invocation *invocation) {
    Text input = text_new(shell->arena);
    if (!shell->lowered)
        text_append_char(&input, '\n');
    else if (!invocation_keep_input(shell, &input))
        return 1;
    FilecheckRequest request = {.arguments = invocation->words.items,
                                .environment_options =
                                    environment_get(&invocation->environment, "FILECHECK_OPTS"),
                                .argument_count = invocation->words.count,
                                .input = input.data,
                                .input_length = input.length,
                                .directory = shell->directory,
                                .prefixes_in_use = &shell->prefixes};
    FilecheckResult result = filecheck_run(shell->arena, &request);
    if (shell->suite->strict && result.warnings.length)
        return invocation_finish(1, NULL, &result.warnings);
    keep_warnings(shell, &result.warnings);
    omissions_try_filecheck(shell, invocation, request, result.status);
    return RUN_PROGRAM;
}

static int run_llc(Shell *shell, Invocation *invocation) {
    compiler_divert_output(shell, &invocation->words);
    return llvm_tool_llc(shell, invocation);
}

static int run_other_llc(Shell *shell, Invocation *invocation) {
    compiler_divert_output(shell, &invocation->words);
    return RUN_PROGRAM;
}

static int run_given_opt(Shell *shell, Invocation *invocation) {
    StringVec words = {0};
    strings_append(shell->arena, &words, shell->suite->opt.items, shell->suite->opt.count);
    strings_append(shell->arena, &words, invocation->words.items + 1, invocation->words.count - 1);
    invocation->words = words;
    return RUN_PROGRAM;
}

static int run_given_llc(Shell *shell, Invocation *invocation) {
    Arena *arena = shell->arena;
    const char *folder = path_directory(arena, file_real_path(arena, shell->suite->opt.items[0]));
    invocation->words.items[0] = path_join(arena, folder, "llc");
    if (!file_is_regular(invocation->words.items[0]))
        return shell_halt(shell, VERDICT_UNDECIDED, "there is no llc beside the program of --opt");
    return run_other_llc(shell, invocation);
}

static bool is_ours(const Shell *shell, const Invocation *invocation) {
    const char *command = invocation->words.items[0];
    if (strchr(command, '/'))
        command = path_join(shell->arena, shell->directory, command);
    return search_path_leads_to_our_llvm(shell->arena, invocation_search_path(shell, invocation),
                                         command);
}

InProcessCommand *tool_find(const Shell *shell, const Invocation *invocation) {
    const char *command = invocation->words.items[0], *name = path_name(command);
    if (string_starts_with(command, shell->stand_ins))
        return string_equal(name, "%clang_cc1") ? compiler_cc1
               : string_equal(name, "%clang")   ? compiler_driver
                                                : NULL;
    if (string_equal(name, "FileCheck") && shell->capture)
        return capture_filecheck;
    if (shell->suite->opt.count && (string_equal(name, "opt") || string_equal(name, "llc")))
        return string_equal(name, "opt") ? run_given_opt : run_given_llc;
    if (string_equal(name, "FileCheck"))
        return is_ours(shell, invocation) ? run_filecheck : run_other_filecheck;
    /* The stand-ins for missing tools come before LLVM 22's, and may not be written yet. */
    bool may_be_ours = !shell->suite->has_other_llvm || name != command;
    if (string_equal(name, "opt"))
        return may_be_ours && is_ours(shell, invocation) ? llvm_tool_opt : NULL;
    if (string_equal(name, "llc"))
        return may_be_ours && is_ours(shell, invocation) ? run_llc : run_other_llc;
    return NULL;
}
