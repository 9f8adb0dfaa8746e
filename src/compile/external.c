#include "compile/external.h"

#include "compile/flags.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <elf.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300, CC1_WORDS = 2 /* the program and -cc1 */ };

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

const char *external_version(Arena *arena, const char *program, const CompileJob *job,
                             Diagnostics *diags) {
    ProcessRequest request = {(const char *[]){program, "--version"}, .argument_count = 2,
                              .timeout = timeout_seconds()};
    ProcessResult answer = process_run(arena, &request);
    if (answer.end.kind == PROCESS_EXITED)
        return answer.out.data;
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s %s", program,
                process_describe(arena, answer.end));
    return NULL;
}

static bool is_native_program(const char *path) {
    char magic[SELFMAG];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_native = read(descriptor, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
    close(descriptor);
    return is_native;
}

/* Clang's own headers, where an installation keeps them. NULL for a wrapper, or in any doubt. */
static const char *headers_beside(Arena *arena, const char *compiler) {
    const char *path = strchr(compiler, '/') ? compiler : process_find(arena, compiler, NULL);
    path = path ? file_real_path(arena, path) : NULL;
    if (!path || !string_starts_with(path_name(path), "clang") || strpbrk(path, "*?[\\") ||
        !is_native_program(path))
        return NULL;
    const char *prefix = path_directory(arena, path_directory(arena, path)), *headers = NULL;
    glob_t found;
    if (glob(path_join(arena, prefix, "lib/clang/*/include/stddef.h"), 0, NULL, &found) == 0 &&
        found.gl_pathc == 1)
        headers = path_directory(arena, found.gl_pathv[0]);
    globfree(&found);
    return headers;
}

static bool may_need_headers(const CompileJob *job) {
    static const char *const marks[] = {"include", "import", "imacros", "embed", "depend",
                                        "\\\n",    "\\\r",   "\\ ",     "\\\t",  "?\?/"};
    for (size_t i = 0; job->text && i < COUNT(marks); i++) {
        if (memmem(job->text, job->length, marks[i], strlen(marks[i])))
            return true;
        for (size_t j = 0; j < job->flags.count; j++)
            if (job->flags.items[j][0] == '@' || strstr(job->flags.items[j], marks[i]))
                return true;
    }
    return !job->text;
}

/* With this a cc1 command is what lit calls %clang_cc1. Asking the compiler takes as long as a
 * small compilation, so it is the last resort. */
static bool add_builtin_headers(Arena *arena, StringVec *command, const CompileJob *job,
                                Diagnostics *diags) {
    if (command->count > CC1_WORDS && string_equal(command->items[CC1_WORDS], "-internal-isystem"))
        return true;
    const char *headers = headers_beside(arena, command->items[0]);
    if (!headers && !may_need_headers(job))
        return true;
    if (!headers) {
        StringVec query = {0};
        strings_append(arena, &query, (const char *[]){command->items[0], "-print-resource-dir"},
                       2);
        ProcessResult answer;
        if (!run(arena, &query, job, diags, &answer))
            return false;
        headers = arena_printf(arena, "%s/include", trimmed(arena, &answer.out));
    }
    StringVec whole = {0};
    strings_append(arena, &whole, command->items, CC1_WORDS);
    strings_append(arena, &whole, (const char *[]){"-internal-isystem", headers}, 2);
    strings_append(arena, &whole, command->items + CC1_WORDS, command->count - CC1_WORDS);
    *command = whole;
    return true;
}

bool external_run(Arena *arena, StringVec *command, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, ProcessResult *result) {
    if (job->dialect == FLAGS_OF_CC1) {
        /* The command may have been made for a job that needed none. */
        if (!add_builtin_headers(arena, command, job, diags))
            return false;
        vec_push(arena, command, flags_action(kind));
    } else {
        words_split(arena, driver_actions[kind], command);
        words_split(arena, "-fno-discard-value-names -Qunused-arguments", command);
    }
    strings_append(arena, command, job->flags.items, job->flags.count);
    /* Clang would take @a.m for a response file. */
    const char *input = job->path[0] == '@' ? path_join(arena, ".", job->path) : job->path;
    strings_append(arena, command, (const char *[]){"-o", "-", input}, 3);
    return run(arena, command, job, diags, result);
}

static bool enter_cc1(Arena *arena, StringVec *command, const CompileJob *job, Diagnostics *diags) {
    StringVec cc1 = {0};
    strings_append(arena, &cc1, (const char *[]){command->items[0], "-cc1"}, CC1_WORDS);
    vec_push(arena, &cc1, "-nostdsysteminc");
    strings_append(arena, &cc1, command->items + 1, command->count - 1);
    *command = cc1;
    return add_builtin_headers(arena, command, job, diags);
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
