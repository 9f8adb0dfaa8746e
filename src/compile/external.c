#include "compile/external.h"

#include "compile/build_command.h"
#include "compile/flags.h"
#include "ir/newer.h"
#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"
#include "support/time_limit.h"
#include "support/words.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const driver_actions[] = {
    [OUTPUT_SYNTAX_ONLY] = "-fsyntax-only",
    [OUTPUT_NONE] = "-fsyntax-only",
    [OUTPUT_IR] = "-S -emit-llvm",
    [OUTPUT_BITCODE] = "-c -emit-llvm",
    [OUTPUT_ASSEMBLY] = "-S",
    [OUTPUT_OBJECT] = "-c",
};

double external_timeout(void) {
    const char *setting = getenv("ARCREPRO_COMPILER_TIMEOUT");
    double seconds;
    return setting && time_limit_parse(setting, &seconds) ? seconds : time_limit();
}

/* Where an answer about this very program is kept from one run to the next, or NULL. */
static const char *cache_entry(Arena *arena, const char *program) {
    struct stat file;
    if (stat(program, &file) != 0)
        return NULL;
    return installation_cache(arena, arena_printf(arena, "resource-dirs/%jx-%jx-%jx",
                                                  (uintmax_t)file.st_dev, (uintmax_t)file.st_ino,
                                                  (uintmax_t)file.st_mtime));
}

/* PREFIX/bin/clang has PREFIX/lib/clang/VERSION. A wrapper answers for some other program, which
 * may change while the wrapper does not. */
static bool is_own_folder(Arena *arena, const char *program, const char *folder) {
    const char *prefix = path_directory(arena, path_directory(arena, program));
    const char *library = path_directory(arena, path_directory(arena, folder));
    return string_equal(path_directory(arena, library), prefix) && file_is_folder(folder);
}

/* The compiler, after any launcher such as ccache, and without its flags. */
static StringVec words_up_to_compiler(Arena *arena, const StringVec *command) {
    StringVec words = {0};
    strings_append(arena, &words, command->items, build_command_find_compiler(command) + 1);
    return words;
}

/* cc1 must be told where its own stddef.h is, and asking the driver takes as long as a small
 * compilation. So the answer is kept on disk, under the identity of the program's file. */
static const char *builtin_headers(Arena *arena, const StringVec *driver, double timeout,
                                   ProcessEnd *end) {
    StringVec query = words_up_to_compiler(arena, driver);
    const char *name = vec_last(&query);
    const char *found = strchr(name, '/') ? name : process_find(arena, name, NULL);
    const char *program = file_real_path(arena, found ? found : name);
    const char *entry = cache_entry(arena, program);
    Text cached = text_new(arena);
    if (entry && file_read(entry, &cached) && is_own_folder(arena, program, cached.data))
        return path_join(arena, cached.data, "include");

    vec_push(arena, &query, "-print-resource-dir");
    ProcessResult answer =
        process_run(arena, &(ProcessRequest){query.items, query.count, .timeout = timeout});
    *end = answer.end;
    if (!process_succeeded(answer.end))
        return installation_builtin_headers;
    const char *folder = arena_strndup(arena, answer.out.data, strcspn(answer.out.data, "\n"));
    /* Without the cache we only ask again. */
    if (entry && is_own_folder(arena, program, folder) &&
        file_make_folders(arena, path_directory(arena, entry)))
        (void)!file_write(entry, folder, strlen(folder));
    return path_join(arena, folder, "include");
}

StringVec external_cc1_command(Arena *arena, const StringVec *driver, double timeout,
                               ProcessEnd *end) {
    StringVec cc1 = words_up_to_compiler(arena, driver);
    size_t first_flag = cc1.count;
    vec_push(arena, &cc1, "-cc1");
    flags_append_headers(arena, builtin_headers(arena, driver, timeout, end), &cc1);
    strings_append(arena, &cc1, driver->items + first_flag, driver->count - first_flag);
    return cc1;
}

bool external_split_command(Arena *arena, const char *name, StringVec *words) {
    if (file_is_regular(name))
        vec_push(arena, words, name);
    else if (!words_split(arena, name, words))
        words->count = 0;
    /* The job may run in another folder. A link keeps its name, which clang goes by. */
    size_t programs[] = {0, build_command_find_compiler(words)};
    for (size_t i = 0; words->count && i < COUNT(programs); i++) {
        const char **word = &words->items[programs[i]];
        if (strchr(*word, '/') && (!i || !strchr(*word, '=')))
            *word = path_join(arena, file_real_path(arena, "."), *word);
    }
    return words->count != 0;
}

const StringVec *external_command(Compiler *compiler, const CompileJob *job, Diagnostics *diags) {
    StringVec *driver = &compiler->commands[FLAGS_OF_DRIVER];
    StringVec *command = &compiler->commands[job->dialect];
    if (!driver->count && !external_split_command(compiler->arena, compiler->name, driver)) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "'%s' is not a compiler's command", compiler->name);
        return NULL;
    }
    ProcessEnd end = {0};
    if (!command->count)
        *command = external_cc1_command(compiler->arena, driver, external_timeout(), &end);
    if (end.kind != PROCESS_TIMED_OUT)
        return command;
    command->count = 0;
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s %s", driver->items[0],
                process_describe(diags->arena, end));
    return NULL;
}

const char *external_version(Compiler *compiler, const CompileJob *job, Diagnostics *diags) {
    const StringVec *command = external_command(compiler, job, diags);
    if (!command)
        return NULL;
    StringVec query = words_up_to_compiler(compiler->arena, &compiler->commands[FLAGS_OF_DRIVER]);
    vec_push(compiler->arena, &query, "--version");
    ProcessResult answer =
        process_run(compiler->arena,
                    &(ProcessRequest){query.items, query.count, .timeout = external_timeout()});
    if (answer.end.kind == PROCESS_EXITED)
        return answer.out.data;
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s %s", query.items[0],
                process_describe(compiler->arena, answer.end));
    return NULL;
}

unsigned external_release(Compiler *compiler, const CompileJob *job, Diagnostics *diags) {
    const char *version = external_version(compiler, job, diags);
    return version ? clang_release_in(version, strlen(version)) : 0;
}

const char *external_messages(Arena *arena, const ProcessResult *result) {
    const Text *said = &result->err;
    return arena_strndup(arena, said->data, said->length - string_ends_with(said->data, "\n"));
}

bool external_run(Arena *arena, const StringVec *start, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, ProcessResult *result) {
    StringVec command = {0};
    strings_append(arena, &command, start->items, start->count);
    if (job->dialect == FLAGS_OF_CC1) {
        vec_push(arena, &command, flags_action(kind));
    } else {
        words_split(arena, driver_actions[kind], &command);
        words_split(arena, "-fno-discard-value-names -Qunused-arguments", &command);
    }
    strings_append(arena, &command, job->flags.items, job->flags.count);
    /* Clang would take @a.m for a response file. */
    const char *input = job->path[0] == '@' ? path_join(arena, ".", job->path) : job->path;
    strings_append(arena, &command, (const char *[]){"-o", "-", input}, 3);
    ProcessRequest request = {
        .arguments = command.items,
        .argument_count = command.count,
        .directory = job->directory,
        .input = job->text,
        .input_length = string_equal(job->path, "-") ? job->length : 0,
        .timeout = external_timeout(),
    };
    *result = process_run(arena, &request);
    if (!process_succeeded(result->end))
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s %s%s%s",
                    command.items[0], process_describe(arena, result->end),
                    result->err.length ? ":\n" : "", external_messages(arena, result));
    return process_succeeded(result->end);
}
