#include "runner/execute.h"

#include "match/filecheck.h"
#include "runline/script.h"
#include "runner/dialect.h"
#include "runner/environment.h"
#include "runner/shell.h"
#include "support/file.h"
#include "support/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A transcript is `LINE COMMAND`, a newline, and then what the command printed. */
static void start_transcript(const RunLine *run_line) {
    if (ftruncate(STDERR_FILENO, 0) == 0)
        fprintf(stderr, "%u %s\n", run_line->loc.line, run_line->written);
}

void execute_read_transcript(const Text *transcript, TestOutcome *result) {
    char *text = arena_strndup(transcript->arena, transcript->data, transcript->length);
    for (char *at = text; (at = memchr(at, '\0', transcript->length - (size_t)(at - text)));)
        *at = '?';
    char *command;
    result->line = (unsigned)strtoul(text, &command, 10);
    result->output = text;
    if (result->line && *command == ' ') {
        command++;
        result->command = strsep(&command, "\n");
        result->output = command ? command : "";
    }
}

static bool read_script(Arena *arena, const Shell *shell, Text *source, TestScript *script,
                        TestOutcome *result) {
    const Test *test = shell->test;
    if (!file_read(test->path, source)) {
        result->reason = arena_printf(arena, "cannot read it: %s", file_read_error());
        return false;
    }
    ScriptRequest request = {
        .name = test->name,
        .path = test->path,
        .source = source->data,
        .length = source->length,
        .temporary_path = arena_printf(arena, "%s/%s.tmp", shell->scratch, path_name(test->path)),
        .features = shell->suite->features,
        .substitutions = shell->suite->substitutions,
    };
    Diagnostics diags = diag_new(arena);
    if (!script_read(arena, &request, &diags, script)) {
        Text rendered = text_new(arena);
        diag_render(&diags, shell->suite->colour, &rendered);
        result->output = rendered.data;
        result->reason = "its RUN lines cannot be read";
        return false;
    }
    if (script->run_lines.count)
        return true;
    result->reason =
        text_is_utf16(source) ? "it is in UTF-16; save it as UTF-8" : "it has no RUN line";
    return false;
}

static void prepare_shell(Shell *shell, const Text *source, const TestScript *script) {
    Arena *arena = shell->arena;
    CommandUses checks = script_uses_of(arena, script, "FileCheck");
    for (size_t i = 0; i < checks.count; i++)
        filecheck_collect_prefixes(arena, checks.items[i].items, checks.items[i].count,
                                   &shell->prefixes);
    shell->edition = shell->suite->edition;
    if (!shell->edition)
        shell->edition = dialect_edition(arena, source, &shell->prefixes);
    shell->expected_to_fail = script->expected_to_fail;
    shell->directory = shell->scratch;
    shell->environment = shell->suite->environment;
    environment_change(arena, &shell->environment,
                       arena_printf(arena, "TMPDIR=%s", shell->scratch));
}

static void record_failure(const Shell *shell, const char *reason, TestOutcome *result) {
    Text transcript = text_new(shell->arena);
    anonymous_file_read(STDERR_FILENO, &transcript);
    text_append(&transcript, shell->refusal ? shell->refusal : "");
    execute_read_transcript(&transcript, result);
    result->reason = reason;
    if (shell->halt_reason)
        result->verdict = shell->halt_verdict;
    else
        result->verdict = shell->source_rejected ? VERDICT_ERROR : VERDICT_FAIL;
}

/* Takes a copy of the shell, so that each attempt starts alike. */
static TestOutcome attempt(Shell shell, const TestScript *script, TestOutcome result) {
    mode_t usual_mask = umask(0);
    umask(usual_mask);
    result.verdict = VERDICT_PASS;
    for (size_t i = 0; i < script->run_lines.count && result.verdict == VERDICT_PASS; i++) {
        start_transcript(&script->run_lines.items[i]);
        shell.source_rejected = false;
        const char *failure = shell_run(&shell, &script->run_lines.items[i].line);
        if (failure)
            record_failure(&shell, failure, &result);
    }
    umask(usual_mask);
    result.warnings = strings_join(shell.arena, &shell.warnings, "");
    result.edition = shell.lowered ? shell.edition->name : "";
    return result;
}

static void expect_failure(TestOutcome *result) {
    if (result->verdict == VERDICT_PASS) {
        result->verdict = VERDICT_UNEXPECTED_PASS;
        result->reason = "it passed, but XFAIL says that it fails";
    } else if (result->verdict != VERDICT_UNDECIDED) {
        result->verdict = VERDICT_EXPECTED_FAILURE;
    }
}

TestOutcome execute_test(Arena *arena, const TestSuite *suite, const Test *test,
                         const char *scratch) {
    TestOutcome blank = test_outcome_new(VERDICT_ERROR, "");
    Shell shell = {.arena = arena, .suite = suite, .test = test, .scratch = scratch};
    Text source = text_new(arena);
    TestScript script = {0};
    bool readable = read_script(arena, &shell, &source, &script, &blank);
    if (script.skip_reason)
        return test_outcome_new(VERDICT_SKIP, script.skip_reason);
    if (!readable)
        return blank;
    prepare_shell(&shell, &source, &script);
    TestOutcome result = attempt(shell, &script, blank);
    for (unsigned i = 0; i < script.retries && result.verdict == VERDICT_FAIL; i++)
        result = attempt(shell, &script, blank);
    if (script.expected_to_fail)
        expect_failure(&result);
    return result;
}
