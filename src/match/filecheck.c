#include "match/filecheck.h"

#include "match/defines.h"
#include "match/dump.h"
#include "match/lint.h"
#include "match/readable.h"
#include "match/report.h"
#include "support/file.h"
#include "support/path.h"

enum { EXIT_MATCH = 0, EXIT_MISMATCH = 1, EXIT_BAD_OPTIONS = 1, EXIT_BAD_FILES = 2 };

typedef struct {
    Arena *arena; /* freed when the run ends */
    const FilecheckRequest *request;
    FilecheckResult *result;
    Settings settings;
    Printer err;
    Variables variables;
    RegexCache regexes;
    bool stdin_is_spent;
} Run;

static bool read_file(Run *run, const char *path, Text *contents) {
    const FilecheckRequest *request = run->request;
    if (string_equal(path, "-") && request->input) {
        text_append_bytes(contents, request->input,
                          run->stdin_is_spent ? 0 : request->input_length);
        run->stdin_is_spent = true;
        return true;
    }
    return file_read(path_join(run->arena, request->directory, path), contents);
}

static Source *load(Run *run, const char *role, const char *path) {
    Text contents = text_new(run->arena);
    const Text *checks = string_equal(role, "check") ? run->request->checks : NULL;
    if (checks) {
        text_append_bytes(&contents, checks->data, checks->length);
    } else if (!read_file(run, path, &contents)) {
        text_printf(run->err.text, "Could not open %s file '%s': %s\n", role, path,
                    file_read_error());
        return NULL;
    }
    if (run->request->edit_input && string_equal(role, "input"))
        run->request->edit_input(run->request->context, &contents);
    const char *name = string_equal(path, "-") ? "<stdin>" : path;
    if (text_is_utf16(&contents) && !run->settings.no_warnings)
        text_printf(&run->result->warnings, "%s: warning: it is in UTF-16; save it as UTF-8\n",
                    name);
    return source_canonical(name, &contents, run->settings.strict_whitespace);
}

static int reject_empty_input(Run *run, const Source *input) {
    Text *err = run->err.text;
    text_printf(err, "FileCheck error: '%s' is empty.\nFileCheck command line: ", input->name);
    for (size_t i = 0; i < run->request->argument_count; i++)
        text_printf(err, " %s", run->request->arguments[i]);
    text_append_char(err, '\n');
    return EXIT_BAD_FILES;
}

static int check_input(Run *run, const Script *script) {
    const Settings *settings = &run->settings;
    Source *input = load(run, "input", settings->input_file);
    if (!input)
        return EXIT_BAD_FILES;
    if (span_is_empty(input->text) && !settings->allow_empty)
        return reject_empty_input(run, input);
    Outcome outcome = matcher_run(script, input, settings, &run->variables);
    if (settings->readable && outcome.failed)
        readable_print(&outcome, settings, run->err);
    else
        report_print(&outcome, settings, run->err);
    if (outcome.gave_up)
        return EXIT_BAD_FILES;
    if (settings->dump == DUMP_ALWAYS || (settings->dump == DUMP_FAIL && outcome.failed))
        dump_print(&outcome, settings, run->err);
    return outcome.failed ? EXIT_MISMATCH : EXIT_MATCH;
}

/* Returns whether there is nothing that --strict objects to. */
static bool warn(Run *run, const Script *script) {
    const Settings *settings = &run->settings;
    if (settings->no_warnings && !settings->strict)
        return true;
    ProblemVec problems =
        lint_script(script, settings, &run->variables, run->request->prefixes_in_use);
    Printer printer =
        settings->strict ? run->err : (Printer){&run->result->warnings, settings->colour};
    for (size_t i = 0; i < problems.count; i++)
        source_message(script->source, printer,
                       settings->strict ? SEVERITY_ERROR : SEVERITY_WARNING,
                       span_at(problems.items[i].at), problems.items[i].message);
    return !settings->strict || !problems.count;
}

static int check_files(Run *run) {
    const Settings *settings = &run->settings;
    if (!defines_check_shape(&settings->definitions, run->err.text) ||
        !settings_check_prefixes(settings, run->err.text))
        return EXIT_BAD_FILES;
    Source *checks = load(run, "check", settings->check_file);
    if (!checks || !defines_apply(&settings->definitions, &run->variables, run->err))
        return EXIT_BAD_FILES;
    PatternContext patterns = {
        .arena = run->arena, .variables = &run->variables, .regexes = &run->regexes};
    Script script;
    int status = script_parse(&script, checks, settings, &patterns, run->err);
    if (!status)
        status = check_input(run, &script);
    return warn(run, &script) || status ? status : EXIT_MISMATCH;
}

static int dispatch(Run *run) {
    Settings *settings = &run->settings;
    Text *out = &run->result->out, *err = &run->result->err;
    if (!settings_parse(settings, run->request, err))
        return EXIT_BAD_OPTIONS;
    run->err = (Printer){err, settings->colour};
    run->regexes.ignore_case = settings->ignore_case;
    if (settings->help) {
        settings_print_help(path_name(run->request->arguments[0]), out);
    } else if (settings->version) {
        text_append(out, "arcrepro-filecheck, a stand-in for FileCheck of LLVM version 22\n");
    } else if (settings->dump == DUMP_HELP) {
        dump_print_help((Printer){out, settings->colour});
    } else if (!settings->check_file) {
        text_append(err, "<check-file> not specified\n");
        return EXIT_BAD_FILES;
    } else {
        return check_files(run);
    }
    return EXIT_MATCH;
}

FilecheckResult filecheck_run(Arena *arena, const FilecheckRequest *request) {
    FilecheckResult result = {
        .out = text_new(arena), .err = text_new(arena), .warnings = text_new(arena)};
    Arena *scratch = arena_create();
    Run run = {.arena = scratch,
               .request = request,
               .result = &result,
               .variables.arena = scratch,
               .regexes.arena = scratch};
    result.status = dispatch(&run);
    /* Each limit's message names it in these words. */
    result.is_past_limit = result.status == EXIT_BAD_FILES && strstr(result.err.data, "the limit");
    arena_destroy(scratch);
    return result;
}

void filecheck_collect_prefixes(Arena *arena, const char *const *arguments, size_t argument_count,
                                StringVec *prefixes) {
    FilecheckRequest request = {.arguments = arguments, .argument_count = argument_count};
    Settings settings;
    Text complaints = text_new(arena);
    settings_parse(&settings, &request, &complaints);
    strings_append(arena, prefixes, settings.check_prefixes.items, settings.check_prefixes.count);
    strings_append(arena, prefixes, settings.comment_prefixes.items,
                   settings.comment_prefixes.count);
}
