#include "runline/compilations.h"

#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <fnmatch.h>
#include <string.h>

static const char cc1_code_actions[] =
    "-emit-llvm|-emit-llvm-bc|-emit-llvm-only|-emit-codegen-only|-emit-obj|-S";
static const char driver_other_actions[] =
    "-E|-M|-MM|-###|-fsyntax-only|--analyze|--precompile|-emit-ast|-rewrite-objc|-ccc-print-phases|"
    "-ccc-print-bindings|objective-c-header|objective-c++-header|c-header|c++-header";

static bool is_compiler(const char *word) {
    return words_find_choice("%clang_cc1|%clang|%clangxx|clang|clang++", path_name(word), NULL) ||
           fnmatch("clang-[0-9][0-9]", path_name(word), 0) == 0;
}

/* The position of the first word after `not` and `env` with their own arguments. */
static size_t find_program(const StringVec *words, bool *is_negated) {
    size_t at = 0;
    for (; at < words->count && !is_compiler(words->items[at]); at++) {
        const char *word = words->items[at];
        bool is_argument =
            at && (word[0] == '-' || strchr(word, '=') || string_equal(words->items[at - 1], "-u"));
        if (!is_argument && !words_find_choice("not|env", path_name(word), NULL))
            return words->count;
        *is_negated ^= string_equal(path_name(word), "not");
    }
    return at;
}

static bool names_file(Arena *arena, const char *word, const char *path) {
    return string_equal(word, path) ||
           (*word != '-' && string_equal(file_real_path(arena, word), file_real_path(arena, path)));
}

static bool reads_from(Arena *arena, const SimpleCommand *command, const char *path) {
    for (size_t i = 0; i < command->redirects.count; i++)
        if (command->redirects.items[i].kind == REDIRECT_READ &&
            names_file(arena, command->redirects.items[i].file.text, path))
            return true;
    return false;
}

static bool has_any(const StringVec *words, const char *choices) {
    for (size_t i = 0; i < words->count; i++)
        if (words_find_choice(choices, words->items[i], NULL))
            return true;
    return false;
}

/* Whether the compiler's input is no Objective-C, or is another source that anyone can judge. */
static bool has_known_input(const StringVec *words, size_t program) {
    for (size_t i = program + 1; i < words->count; i++) {
        const char *word = words->items[i], *extension = path_extension(word);
        if (string_equal(word, "-o"))
            i++;
        else if (words_find_choice("ir|.ll|.bc|.s|.o", *extension ? extension : word, NULL) ||
                 (words_find_choice(".m|.mm|.c|.cpp", extension, NULL) && file_is_regular(word)))
            return true;
    }
    return false;
}

bool test_compilation_read(Arena *arena, const SimpleCommand *command, const char *path,
                           bool is_fed_the_test, TestCompilation *compilation) {
    StringVec words = command_words(arena, command);
    bool is_negated = false, is_named = false,
         reads_test = is_fed_the_test || reads_from(arena, command, path);
    size_t program = find_program(&words, &is_negated);
    if (program == words.count)
        return false;
    compilation->uses_driver = !string_equal(words.items[program], "%clang_cc1");
    for (size_t i = program + 1; i < words.count; i++) {
        const char *word = words.items[i];
        /* The driver's -x bears only on the files after it. */
        if (string_equal(word, "-o") ||
            (is_named && compilation->uses_driver && string_equal(word, "-x")))
            i++;
        else if (names_file(arena, word, path) &&
                 !words_find_choice("-include|-imacros|-main-file-name", words.items[i - 1], NULL))
            is_named = true;
        else if (i == program + 1 && string_equal(word, "-cc1"))
            compilation->uses_driver = false;
        else if (!words_find_choice("-|-o-", word, NULL))
            vec_push(arena, &compilation->flags, word);
    }
    bool generates_code = !is_negated && (compilation->uses_driver
                                              ? !has_any(&compilation->flags, driver_other_actions)
                                              : has_any(&compilation->flags, cc1_code_actions));
    compilation->generates_code = generates_code && (reads_test || is_named);
    compilation->has_made_source =
        generates_code && !reads_test && !is_named && !has_known_input(&words, program);
    return true;
}

/* Such as `sh -c '%clang_cc1 ...'`, `xcrun clang ...`, or a substitution that nothing defines. */
static bool may_hide_compilation(Arena *arena, const SimpleCommand *command, const char *path) {
    StringVec words = command_words(arena, command);
    const char *line = arena_printf(arena, " %s ", strings_join(arena, &words, " "));
    bool has_compiler = words.items[0][0] == '%' ||
                        fnmatch("*@(%clang|[ /]clang?(++|-[0-9][0-9]) -| ?(-)cc1 | -fobjc-arc )*",
                                line, FNM_EXTMATCH) == 0;
    bool is_reader = words_find_choice("FileCheck|grep|echo", path_name(words.items[0]), NULL);
    return has_compiler && !is_reader &&
           (strstr(line, path_name(path)) || reads_from(arena, command, path));
}

static bool prints_file(Arena *arena, const SimpleCommand *command, const char *path) {
    return command->words.count == 2 && string_equal(command->words.items[0].text, "cat") &&
           names_file(arena, command->words.items[1].text, path);
}

TestCompilations test_compilations(Arena *arena, const ScriptRequest *request, Diagnostics *diags) {
    TestCompilations found = {0};
    TestScript script;
    if (!request->configured && !memmem(request->source, request->length, "RUN:", strlen("RUN:")))
        return found;
    script_read(arena, request, diags, &script);
    for (size_t i = 0; i < script.run_lines.count; i++) {
        const RunLine *run_line = &script.run_lines.items[i];
        for (size_t j = 0; j < run_line->line.count; j++) {
            const Pipeline *pipeline = &run_line->line.items[j];
            for (size_t k = 0; k < pipeline->commands.count; k++) {
                const SimpleCommand *command = &pipeline->commands.items[k];
                TestCompilation compilation = {.loc = run_line->loc};
                if (test_compilation_read(arena, command, request->path,
                                          k && prints_file(arena, command - 1, request->path),
                                          &compilation))
                    vec_push(arena, &found, compilation);
                else if (may_hide_compilation(arena, command, request->path))
                    diag_report(diags, DIAG_REFUSAL, run_line->loc,
                                "cannot tell with what flags this line compiles the file");
                if (compilation.has_made_source)
                    diag_report(diags, DIAG_REFUSAL, run_line->loc,
                                "this line compiles a source that the test makes as it runs");
            }
        }
    }
    return found;
}
