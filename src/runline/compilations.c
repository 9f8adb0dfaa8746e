#include "runline/compilations.h"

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
        if (!is_argument && !words_find_choice("not|env", word, NULL))
            return words->count;
        *is_negated ^= string_equal(word, "not");
    }
    return at;
}

static bool reads_from(const SimpleCommand *command, const char *path) {
    for (size_t i = 0; i < command->redirects.count; i++)
        if (command->redirects.items[i].kind == REDIRECT_READ &&
            string_equal(command->redirects.items[i].file.text, path))
            return true;
    return false;
}

static bool has_any(const StringVec *words, const char *choices) {
    for (size_t i = 0; i < words->count; i++)
        if (words_find_choice(choices, words->items[i], NULL))
            return true;
    return false;
}

bool test_compilation_read(Arena *arena, const SimpleCommand *command, const char *path,
                           bool is_fed_the_test, TestCompilation *compilation) {
    StringVec words = command_words(arena, command);
    bool is_negated = false, reads_test = is_fed_the_test || reads_from(command, path);
    size_t program = find_program(&words, &is_negated);
    if (program == words.count)
        return false;
    compilation->uses_driver = !string_equal(words.items[program], "%clang_cc1");
    for (size_t i = program + 1; i < words.count; i++) {
        const char *word = words.items[i];
        if (string_equal(word, "-o"))
            i++;
        else if (string_equal(word, path))
            reads_test = true;
        else if (i == program + 1 && string_equal(word, "-cc1"))
            compilation->uses_driver = false;
        else if (!words_find_choice("-|-o-", word, NULL))
            vec_push(arena, &compilation->flags, word);
    }
    compilation->generates_code =
        reads_test && !is_negated &&
        (compilation->uses_driver ? !has_any(&compilation->flags, driver_other_actions)
                                  : has_any(&compilation->flags, cc1_code_actions));
    return true;
}

/* Such as `sh -c '%clang_cc1 ...'`, or a substitution that only a lit configuration defines. */
static bool may_hide_compilation(const SimpleCommand *command, const char *path) {
    bool has_compiler = command->words.items[0].text[0] == '%', has_test = false;
    for (size_t i = 0; i < command->words.count; i++) {
        has_compiler |= strstr(command->words.items[i].text, "%clang") != NULL;
        has_test |= strstr(command->words.items[i].text, path) != NULL;
    }
    return has_compiler && (has_test || reads_from(command, path));
}

static bool prints_file(const SimpleCommand *command, const char *path) {
    return command->words.count == 2 && string_equal(command->words.items[0].text, "cat") &&
           string_equal(command->words.items[1].text, path);
}

TestCompilations test_compilations(Arena *arena, const ScriptRequest *request, Diagnostics *diags) {
    TestCompilations found = {0};
    TestScript script;
    if (!memmem(request->source, request->length, "RUN:", strlen("RUN:")))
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
                                          k && prints_file(command - 1, request->path),
                                          &compilation))
                    vec_push(arena, &found, compilation);
                else if (may_hide_compilation(command, request->path))
                    diag_report(diags, DIAG_REFUSAL, run_line->loc,
                                "cannot tell with what flags this line compiles the file");
            }
        }
    }
    return found;
}
