#include "compile/external.h"

#include "compile/flags.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 300 };

static const char *const driver_actions[] = {
    [OUTPUT_SYNTAX_ONLY] = "-fsyntax-only",
    [OUTPUT_NONE] = "-fsyntax-only",
    [OUTPUT_IR] = "-S -emit-llvm",
    [OUTPUT_BITCODE] = "-c -emit-llvm",
    [OUTPUT_ASSEMBLY] = "-S",
    [OUTPUT_OBJECT] = "-c",
};

static const char *trimmed(Arena *arena, const Text *text) {
    return arena_strndup(arena, text->data, text->length - string_ends_with(text->data, "\n"));
}

static unsigned timeout_seconds(void) {
    const char *setting = getenv("ARCREPRO_COMPILER_TIMEOUT");
    unsigned seconds;
    return setting && string_to_unsigned(setting, &seconds) ? seconds : TIMEOUT_SECONDS;
}

static bool run(Arena *arena, const StringVec *command, const CompileJob *job, Diagnostics *diags,
                ProcessResult *result) {
    ProcessRequest request = {
        .arguments = command->items,
        .argument_count = command->count,
        .directory = job->directory,
        .input = job->text,
        .input_length = string_equal(job->path, "-") ? job->length : 0,
        .timeout = timeout_seconds(),
    };
    *result = process_run(arena, &request);
    if (!process_succeeded(result->end))
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s %s%s%s",
                    command->items[0], process_describe(arena, result->end),
                    result->err.length ? ":\n" : "", trimmed(arena, &result->err));
    return process_succeeded(result->end);
}

bool external_run(Arena *arena, StringVec *command, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, ProcessResult *result) {
    if (job->dialect == FLAGS_OF_CC1) {
        vec_push(arena, command, flags_action(kind));
    } else {
        words_split(arena, driver_actions[kind], command);
        words_split(arena, "-fno-discard-value-names -Qunused-arguments", command);
    }
    strings_append(arena, command, job->flags.items, job->flags.count);
    strings_append(arena, command, (const char *[]){"-o", "-", job->path}, 3);
    return run(arena, command, job, diags, result);
}

/* Turns a driver's command into what lit calls %clang_cc1. */
static bool enter_cc1(Arena *arena, StringVec *command, const CompileJob *job, Diagnostics *diags) {
    StringVec query = {0};
    strings_append(arena, &query, (const char *[]){command->items[0], "-print-resource-dir"}, 2);
    ProcessResult answer;
    if (!run(arena, &query, job, diags, &answer))
        return false;
    const char *headers = arena_printf(arena, "%s/include", trimmed(arena, &answer.out));
    const char *words[] = {command->items[0], "-cc1", "-internal-isystem", headers,
                           "-nostdsysteminc"};
    StringVec cc1 = {0};
    strings_append(arena, &cc1, words, COUNT(words));
    strings_append(arena, &cc1, command->items + 1, command->count - 1);
    *command = cc1;
    return true;
}

bool external_command(Arena *arena, const char *compiler, const CompileJob *job, Diagnostics *diags,
                      StringVec *command) {
    if (file_is_regular(compiler)) {
        vec_push(arena, command, compiler);
    } else if (!words_split(arena, compiler, command) || !command->count) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "'%s' is not a compiler's command", compiler);
        return false;
    }
    /* The job may run in another folder. A link keeps its name, which clang goes by. */
    if (strchr(command->items[0], '/'))
        command->items[0] = path_join(arena, file_real_path(arena, "."), command->items[0]);
    return job->dialect == FLAGS_OF_DRIVER || enter_cc1(arena, command, job, diags);
}

bool external_output(Arena *arena, const char *compiler, const CompileJob *job, OutputKind kind,
                     Diagnostics *diags, Text *out) {
    StringVec command = {0};
    ProcessResult result;
    if (!external_command(arena, compiler, job, diags, &command) ||
        !external_run(arena, &command, job, kind, diags, &result))
        return false;
    if (result.err.length)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = job->path}, "%s says:\n%s", compiler,
                    trimmed(arena, &result.err));
    text_append_bytes(out, result.out.data, result.out.length);
    return true;
}
