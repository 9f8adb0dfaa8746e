/* The RUN lines are walked in order without being run, keeping track of which pipe or file holds
 * which compilation's IR. Any other command that writes a file makes its contents unknown. A
 * FileCheck command whose input is known is a run to update. One whose input is not keeps its
 * lines, so no run may write lines with its prefixes. */
#include "update/runs.h"

#include "compile/flags.h"
#include "match/settings.h"
#include "runline/compilations.h"
#include "support/file.h"
#include "support/words.h"

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    CompileJob test; /* with no flags */
    Map outputs;     /* a file -> the CompileJob whose IR it holds */
    CheckedRuns *runs;
    StringVec other_prefixes; /* of commands that check something else */
} Finder;

static void add_each_once(Arena *arena, StringVec *set, const StringVec *more) {
    for (size_t i = 0; i < more->count; i++)
        if (!strings_contain(set, more->items[i]))
            vec_push(arena, set, more->items[i]);
}

static const char *redirection(const SimpleCommand *command, RedirectKind kind, int stream) {
    for (size_t i = command->redirects.count; i-- > 0;)
        if (command->redirects.items[i].kind == kind &&
            command->redirects.items[i].stream == stream)
            return command->redirects.items[i].file.text;
    return NULL;
}

static bool mixes_in_errors(const SimpleCommand *command) {
    for (size_t i = 0; i < command->redirects.count; i++)
        if (command->redirects.items[i].kind == REDIRECT_COPY)
            return true;
    return false;
}

/* The file that a command writes; "-" is stdout. */
static const char *output_of(const StringVec *words, const SimpleCommand *command) {
    const char *output = words_last_value(words, "-o *");
    if (!output || string_equal(output, "-"))
        output = redirection(command, REDIRECT_WRITE, 1);
    return output ? output : "-";
}

/* The job of a command that compiles the test to IR text, or NULL. The compiler must be the one
 * that lit substitutes, with nothing before it that could change what it does. */
static const CompileJob *job_of(const Finder *finder, const SimpleCommand *command) {
    TestCompilation found = {0};
    if (!test_compilation_read(finder->arena, command, finder->test.path, false, &found) ||
        !string_equal(command->words.items[0].text, found.uses_driver ? "%clang" : "%clang_cc1") ||
        !found.generates_code || !strings_contain(&found.flags, "-emit-llvm") ||
        (found.uses_driver && !strings_contain(&found.flags, "-S")) || mixes_in_errors(command))
        return NULL;
    CompileJob *job = arena_copy(finder->arena, &finder->test, sizeof *job);
    job->dialect = found.uses_driver ? FLAGS_OF_DRIVER : FLAGS_OF_CC1;
    flags_append_without_actions(finder->arena, &found.flags, &job->flags);
    return job;
}

static bool leaves_names_open(const CompileJob *job) {
    return job->dialect == FLAGS_OF_DRIVER &&
           !strings_contain(&job->flags, "-fno-discard-value-names") &&
           !strings_contain(&job->flags, "-fdiscard-value-names");
}

static void read_check(Finder *finder, const SimpleCommand *command, const CompileJob *piped,
                       CheckedRun run) {
    Arena *arena = finder->arena;
    StringVec words = command_words(arena, command);
    Settings settings;
    Text complaints = text_new(arena);
    FilecheckRequest request = {.arguments = words.items, .argument_count = words.count};
    if (!settings_parse(&settings, &request, &complaints)) {
        diag_report(finder->diags, DIAG_ERROR, run.loc, "%s", complaints.data);
        return;
    }
    if (!settings.check_file || !string_equal(settings.check_file, finder->test.path))
        return;
    const char *input = string_equal(settings.input_file, "-")
                            ? redirection(command, REDIRECT_READ, 0)
                            : settings.input_file;
    const CompileJob *job = input ? map_get(&finder->outputs, input) : piped;
    add_each_once(arena, &finder->runs->all_prefixes, &settings.check_prefixes);
    if (!job) {
        diag_report(finder->diags, DIAG_WARNING, run.loc,
                    "this does not check the test's own IR, so its lines are left as they are");
        add_each_once(arena, &finder->other_prefixes, &settings.check_prefixes);
        return;
    }
    if (leaves_names_open(job))
        diag_report(finder->diags, DIAG_REFUSAL, run.loc,
                    "whether %%clang names its values depends on how it was built: add "
                    "-fno-discard-value-names");
    run.job = *job;
    run.options = settings_options(arena, &settings, &words);
    run.prefixes = settings.check_prefixes;
    run.has_default_prefix = settings.has_default_check_prefix;
    run.allows_unused_prefixes = settings.allow_unused_prefixes;
    run.scopes_variables = settings.enable_var_scope;
    vec_push(arena, &finder->runs->list, run);
    add_each_once(arena, &finder->runs->prefixes, &run.prefixes);
    add_each_once(arena, &finder->runs->comment_prefixes, &settings.comment_prefixes);
}

static void read_pipeline(Finder *finder, const Pipeline *pipeline, CheckedRun *next) {
    const CompileJob *piped = NULL;
    for (size_t i = 0; i < pipeline->commands.count; i++) {
        const SimpleCommand *command = &pipeline->commands.items[i];
        if (string_equal(command->words.items[0].text, "FileCheck")) {
            read_check(finder, command, piped, *next);
            next->occurrence++;
        }
        StringVec words = command_words(finder->arena, command);
        const char *output = output_of(&words, command);
        const CompileJob *job = job_of(finder, command);
        map_put(finder->arena, &finder->outputs, output, job);
        piped = string_equal(output, "-") ? job : NULL;
    }
}

static void refuse_shared_prefixes(const Finder *finder, const CheckedRun *run) {
    for (size_t i = 0; i < run->prefixes.count; i++)
        if (strings_contain(&finder->other_prefixes, run->prefixes.items[i]))
            diag_report(finder->diags, DIAG_REFUSAL, run->loc,
                        "cannot write %s lines: another RUN line checks them against something "
                        "other than the test's IR",
                        run->prefixes.items[i]);
}

bool runs_find(Arena *arena, const UpdateRequest *request, const Text *source, Diagnostics *diags,
               CheckedRuns *runs) {
    *runs = (CheckedRuns){0};
    vec_push(arena, &runs->all_prefixes, "CHECK");
    const char *path = file_real_path(arena, request->path); /* absolute, as under lit */
    Finder finder = {
        arena, diags, {path, .text = source->data, .length = source->length}, .runs = runs};
    ScriptRequest reading = {.name = request->path,
                             .path = path,
                             .source = source->data,
                             .length = source->length,
                             .temporary_path = arena_printf(arena, "%s.tmp", path),
                             .features = request->features,
                             .substitutions = request->substitutions,
                             .configured = request->configured};
    TestScript script;
    if (!script_read(arena, &reading, diags, &script))
        return false;
    for (size_t i = 0; i < script.run_lines.count; i++) {
        const RunLine *line = &script.run_lines.items[i];
        CheckedRun next = {.loc = line->loc, .command = i};
        for (size_t j = 0; j < line->line.count; j++)
            read_pipeline(&finder, &line->line.items[j], &next);
    }
    for (size_t i = 0; i < runs->list.count; i++)
        refuse_shared_prefixes(&finder, &runs->list.items[i]);
    if (!runs->list.count && diags->status == STATUS_OK)
        diag_report(diags, script.run_lines.count ? DIAG_REFUSAL : DIAG_ERROR,
                    (SourceLoc){.file = request->path},
                    "no RUN line gives this file's IR to FileCheck, as this would:\n"
                    "// RUN: %%clang_cc1 -triple x86_64-apple-macosx10.15 "
                    "-fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm -o - %%s | "
                    "FileCheck %%s");
    return diags->status == STATUS_OK;
}
