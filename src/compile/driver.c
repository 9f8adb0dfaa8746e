#include "compile/driver.h"

#include "compile/adopt_edition.h"
#include "compile/build_command.h"
#include "compile/external.h"
#include "compile/flags.h"
#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>

enum { RESPONSE_FILE_DEPTH_LIMIT = 16 };

// clang-format off

/* What a build wants made, and where. The patterns are those of words_match_flag. */
static const char *const output_flags[] = {
    "-c", "-S", "-emit-llvm", "-fsyntax-only", "-o *", "--output *", "--output=*", "--", "-pipe",
    "-MD", "-MMD", "-MP", "-MF *", "-MT *", "-MQ *", "-MJ *", "-MF*", "-MT*", "-MQ*", "-MJ*",
    "-Wp,-MD,*", "-Wp,-MMD,*", "--serialize-diagnostics *", "-serialize-diagnostics *",
    "-index-store-path *", "-index-unit-output-path *", "-save-temps", "-save-temps=*",
    "-ftime-trace", "-ftime-trace=*", "-gen-cdb-fragment-path *", "-gen-reproducer",
    "-gen-reproducer=*", "-index-ignore-*", "-index-record-*", "-ftest-coverage",
    "-dependency-file *", "-sys-header-deps", "-main-file-name *",
    /* Caches, which only save time. */
    "-ivfsstatcache *", "-ivfsstatcache*", "-Winvalid-pch", "-fpch-*", "-fno-pch-*",
    "-Xclang -fno-pch-timestamp",
};

/* We offer neither debug info nor modules, but they add no code to a function. */
static const char *const debug_flags[] = {
    "-g", "-g*", "-fstandalone-debug", "-fno-standalone-debug", "-flimit-debug-info",
    "-fno-limit-debug-info", "-fdebug-macro", "-fdebug-types-section", "-fdebug-info-*",
    "-fdebug-default-version=*", "-fdebug-ranges-base-address", "-fsplit-dwarf-inlining",
    "-feliminate-unused-debug-*", "-fno-eliminate-unused-debug-*", "-debug-info-kind=*",
    "-dwarf-version=*",
};

static const char *const module_flags[] = {
    "-fmodules", "-fmodules-*", "-fmodule-map-file=*", "-fmodule-file=*", "-fcxx-modules",
    "-fimplicit-module-maps", "-fbuild-session-*",
};

/* The next word is another program's flag, or a value that may look like a file to compile. */
static const char *const opaque_pairs[] = {
    "-Xclang *", "-Xpreprocessor *", "-Xlinker *", "-Xassembler *", "-mllvm *", "-include *",
    "-gcc-toolchain *",
};

// clang-format on

static bool read_response_files(Arena *arena, const StringVec *words, const char *directory,
                                unsigned depth, Diagnostics *diags, StringVec *result,
                                StringVec *files) {
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        /* Darwin's linker has arguments such as @rpath, so only a file that exists counts. */
        if (word[0] != '@' || !file_is_regular(path_join(arena, directory, word + 1))) {
            vec_push(arena, result, word);
            continue;
        }
        vec_push(arena, files, path_join(arena, directory, word + 1));
        Text text = text_new(arena);
        StringVec inner = {0};
        if (!compile_read_source(directory, word + 1, diags, &text))
            return false;
        const char *flags = text.data + byte_order_mark_length(text.data, text.length);
        if (depth == RESPONSE_FILE_DEPTH_LIMIT || !words_split(arena, flags, &inner)) {
            diag_report(diags, DIAG_ERROR, (SourceLoc){.file = word + 1}, "%s",
                        depth == RESPONSE_FILE_DEPTH_LIMIT ? "response files nest too deeply"
                                                           : "a quotation is not closed");
            return false;
        }
        if (!read_response_files(arena, &inner, directory, depth + 1, diags, result, files))
            return false;
    }
    return true;
}

bool driver_read_response_files(Arena *arena, const StringVec *words, const char *directory,
                                Diagnostics *diags, StringVec *result, StringVec *files) {
    return read_response_files(arena, words, directory, 0, diags, result, files);
}

static bool is_droppable(const CompileJob *job, const char *flag) {
    const char *value;
    return words_match_any(module_flags, COUNT(module_flags), &flag, 1, &value) ||
           (!job->keeps_debug_info &&
            words_match_any(debug_flags, COUNT(debug_flags), &flag, 1, &value));
}

bool driver_select_flags(Arena *arena, const StringVec *words, CompileJob *job, StringVec *dropped,
                         StringVec *files, Diagnostics *diags) {
    StringVec all = {0};
    if (!driver_read_response_files(arena, words, job->directory, diags, &all, files))
        return false;
    for (size_t i = 0, taken; i < all.count; i += taken ? taken : 1) {
        const char *const *rest = all.items + i;
        const char *value;
        size_t count = all.count - i;
        taken = words_match_any(output_flags, COUNT(output_flags), rest, count, &value);
        if (taken || job_has_input(arena, job, rest[0]))
            continue;
        bool is_for_one_arch = count > 1 && string_starts_with(rest[0], "-Xarch_");
        taken = is_for_one_arch
                    ? 2
                    : words_match_any(opaque_pairs, COUNT(opaque_pairs), rest, count, &value);
        const char *flag = rest[is_for_one_arch];
        /* --coverage would also write over the notes that the build has made. */
        if (words_find_choice("--coverage|-coverage", rest[0], NULL))
            vec_push(arena, &job->flags, "-fprofile-arcs");
        else if ((taken && !is_for_one_arch) || !is_droppable(job, flag))
            strings_append(arena, &job->flags, rest, taken ? taken : 1);
        else if (!strings_contain(dropped, flag))
            vec_push(arena, dropped, flag);
    }
    return true;
}

/* Keeps what a command of the driver's, less its program, has in common with other files'. */
static void keep_shared_words(Arena *arena, const StringVec *command, StringVec *words) {
    static const char *const particular[] = {"-cc1", "-o *", "-main-file-name *"};
    const char *value;
    size_t end = command->count - 1; /* the input is last */
    for (size_t i = 1, taken; i < end; i += taken ? taken : 1) {
        taken = words_match_any(particular, COUNT(particular), command->items + i, end - i, &value);
        if (!taken && !flags_is_action(command->items[i]))
            vec_push(arena, words, command->items[i]);
    }
}

/* Under -### a driver's errors come between its version and the commands, which are indented.
 * Returns whether there are any. */
static bool report_driver_errors(Arena *arena, const char *driver, const CompileJob *job,
                                 const Text *said, Diagnostics *diags) {
    static const char mark[] = "error: ";
    SourceLoc loc = {.file = string_equal(job->path, "-") ? NULL : job->path};
    size_t reported = diags->list.count;
    char *lines = arena_strdup(arena, said->data);
    for (const char *line; (line = strsep(&lines, "\n"));)
        if (line[0] != ' ' && strstr(line, mark))
            diag_report(diags, DIAG_ERROR, loc, "%s rejects the flags: %s", path_name(driver),
                        strstr(line, mark) + strlen(mark));
    return diags->list.count > reported;
}

static bool ask_driver(Arena *arena, const StringVec *driver, const CompileJob *job,
                       Diagnostics *diags, StringVec *words) {
    StringVec command = {0};
    strings_append(arena, &command, driver->items, driver->count);
    vec_push(arena, &command, "-###");
    CompileJob known = *job;
    known.flags = (StringVec){0};
    for (size_t i = 0; i < job->flags.count; i++)
        if (!edition_flag_is_newer(job->flags.items[i]) ||
            (i && string_equal(job->flags.items[i - 1], "-Xclang")))
            vec_push(arena, &known.flags, job->flags.items[i]);
    ProcessResult answer;
    Diagnostics failure = diag_new(arena);
    bool has_answered = external_run(arena, &command, &known, OUTPUT_IR, &failure, &answer);
    const char *program = driver->items[build_command_find_compiler(driver)];
    if (report_driver_errors(arena, program, job, &answer.err, diags))
        return false;
    if (!has_answered) {
        diag_report(diags, DIAG_ERROR, failure.list.items->loc, "%s", failure.list.items->message);
        return false;
    }

    size_t found = 0;
    char *lines = answer.err.data;
    for (const char *line; (line = strsep(&lines, "\n"));) {
        StringVec step = {0};
        if (line[0] == ' ' && words_split(arena, line, &step) && step.count > 2 &&
            string_equal(step.items[1], "-cc1") && found++ == 0)
            keep_shared_words(arena, &step, words);
    }
    if (found != 1)
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path},
                    "these flags ask for %zu compilations, not one", found);
    return found == 1;
}

/* Another release's builtin headers may need builtins that libclang lacks. */
static void use_own_headers(Arena *arena, StringVec *words) {
    const char *folder = words_last_value(words, "-resource-dir *");
    const char *theirs = folder ? path_join(arena, folder, "include") : "";
    for (size_t i = 0; i < words->count; i++)
        if (string_equal(words->items[i], theirs))
            words->items[i] = installation_builtin_headers;
}

bool driver_expand(Arena *arena, Compiler *compiler, const CompileJob *job, Diagnostics *diags,
                   StringVec *words) {
    Diagnostics unwanted = diag_new(arena);
    const StringVec *driver = compiler ? external_command(compiler, job, &unwanted) : NULL;
    if (driver && ask_driver(arena, driver, job, &unwanted, words)) {
        use_own_headers(arena, words);
        return true;
    }
    const char *clang = process_find(arena, "clang", installation_llvm_programs);
    StringVec own = {0};
    vec_push(arena, &own, clang ? clang : "clang-22");
    *words = (StringVec){0};
    if (ask_driver(arena, &own, job, driver ? &(Diagnostics){.arena = arena} : diags, words))
        return true;
    for (size_t i = 0; driver && i < unwanted.list.count; i++)
        diag_report(diags, unwanted.list.items[i].kind, unwanted.list.items[i].loc, "%s",
                    unwanted.list.items[i].message);
    return false;
}
