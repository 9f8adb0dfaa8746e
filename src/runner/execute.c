/* A test's RUN lines run in order, in one shell, until one fails. The worker's captured output
 * is emptied before each line and opens with that line's number and text, so the parent can tell
 * where a test was even if its worker crashed or timed out. XFAIL turns a failure into an
 * expected one only if the failure was really judged. Each of ALLOW_RETRIES's attempts starts
 * from a copy of the first shell. */
#include "runner/execute.h"

#include "match/filecheck.h"
#include "runline/script.h"
#include "runner/capture.h"
#include "runner/dialect.h"
#include "runner/environment.h"
#include "runner/mend.h"
#include "runner/plan.h"
#include "runner/search_path.h"
#include "runner/shell.h"
#include "runner/stand_in.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"
#include "update/mark.h"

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

/* Gives the outcome a reason, and returns false, unless there are commands. */
static bool read_script(const Shell *shell, const Text *source, TestScript *script,
                        TestOutcome *result) {
    Arena *arena = shell->arena;
    const Test *test = shell->test;
    ScriptRequest request = {
        .name = test->name,
        .path = test->path,
        .source = source->data,
        .length = source->length,
        .temporary_path = arena_printf(arena, "%s/%s.tmp", shell->scratch, path_name(test->path)),
        .features = shell->suite->features,
    };
    for (size_t i = 0; i < shell->suite->substitutions.count; i++)
        vec_push(arena, &request.substitutions, shell->suite->substitutions.items[i]);
    stand_ins_add_substitutions(shell, &request.substitutions);
    Diagnostics diags = diag_new(arena);
    bool is_read = test->plan ? plan_read_script(shell, &diags, script)
                              : script_read(arena, &request, &diags, script);
    if (!is_read) {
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

static StringVec environment_of(const Shell *shell) {
    static const char *const temporary_names[] = {"TMPDIR", "TMP", "TEMP", "TEMPDIR"};
    Arena *arena = shell->arena;
    const TestSuite *suite = shell->suite;
    StringVec environment = shell->test->plan ? shell->test->plan->environment : suite->environment;
    for (size_t i = 0; i < COUNT(temporary_names); i++)
        environment_change(arena, &environment,
                           arena_printf(arena, "%s=%s", temporary_names[i], shell->scratch));
    if (suite->driver.count) {
        const char *path = search_path_arrange(arena, suite, environment_get(&environment, "PATH"),
                                               suite->has_other_llvm ? shell->stand_ins : NULL);
        environment_change(arena, &environment, arena_printf(arena, "PATH=%s", path));
    }
    return environment;
}

static void prepare_shell(Shell *shell, const Text *source, const TestScript *script) {
    Arena *arena = shell->arena;
    CommandUses checks = script_uses_of(arena, script, "FileCheck");
    for (size_t i = 0; i < checks.count; i++)
        filecheck_collect_prefixes(arena, checks.items[i].items, checks.items[i].count,
                                   &shell->prefixes);
    shell->source = source->data;
    shell->edition = shell->suite->edition;
    if (!shell->edition)
        shell->edition = dialect_edition(arena, source, &shell->prefixes);
    shell->expected_to_fail = script->expected_to_fail;
    const TestPlan *plan = shell->test->plan;
    shell->pipefail = !plan || plan->pipefail;
    shell->directory = plan ? plan->directory : shell->scratch;
    shell->environment = environment_of(shell);
    shell->file_mask = umask(0);
    umask(shell->file_mask);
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
    if (result->verdict == VERDICT_FAIL && string_starts_with(reason, "FileCheck "))
        result->remedy = shell->remedy;
}

static void expect_failure(const Shell *shell, TestOutcome *result) {
    bool is_judged =
        !shell->halt_reason || (shell->halt_verdict == VERDICT_FAIL && !shell->is_unresolved);
    if (result->verdict == VERDICT_PASS) {
        result->verdict = VERDICT_UNEXPECTED_PASS;
        result->reason = "it passed, but XFAIL says that it fails";
    } else if (is_judged) {
        result->verdict = VERDICT_EXPECTED_FAILURE;
    }
}

/* Works on a copy of the shell, so that each attempt starts alike. */
static TestOutcome attempt(Shell *start, const TestScript *script, TestOutcome result) {
    Shell shell = *start;
    result.verdict = VERDICT_PASS;
    for (size_t i = 0; i < script->run_lines.count && result.verdict == VERDICT_PASS; i++) {
        start_transcript(&script->run_lines.items[i]);
        shell.source_rejected = false;
        shell.remedy = REMEDY_NONE;
        if (shell.capture) {
            shell.capture->line = script->run_lines.items[i].loc.line;
            shell.capture->occurrence = 0;
        }
        CommandLine line = capture_use_draft(&shell, &script->run_lines.items[i].line);
        const char *failure = shell_run(&shell, &line);
        if (failure)
            record_failure(&shell, failure, &result);
    }
    if (shell.capture) {
        shell.capture->omits_features = shell.omits_features;
        shell.capture->is_expected_to_fail = script->expected_to_fail;
    }
    start->has_stand_ins = shell.has_stand_ins;
    result.warnings = strings_join(shell.arena, &shell.warnings, "");
    result.edition = shell.lowered ? shell.edition->name : "";
    if (script->expected_to_fail)
        expect_failure(&shell, &result);
    return result;
}

static TestOutcome run_script(Shell *shell, const Text *source) {
    TestOutcome blank = test_outcome_new(VERDICT_ERROR, "");
    TestScript script = {0};
    bool readable = read_script(shell, source, &script, &blank);
    if (script.skip_reason)
        return test_outcome_new(VERDICT_SKIP, script.skip_reason);
    if (!readable)
        return blank;
    prepare_shell(shell, source, &script);
    TestOutcome result = attempt(shell, &script, blank);
    for (unsigned i = 0; i < script.retries && (result.verdict == VERDICT_FAIL ||
                                                result.verdict == VERDICT_EXPECTED_FAILURE);
         i++)
        result = attempt(shell, &script, blank);
    return result;
}

/* Our own reading of the RUN lines only serves to choose the edition. */
static TestOutcome have_lit_run(Shell *shell, const Text *source) {
    const Test *test = shell->test;
    ScriptRequest request = {.name = test->name,
                             .path = test->path,
                             .source = source->data,
                             .length = source->length,
                             .temporary_path = shell->scratch};
    Diagnostics ignored = diag_new(shell->arena);
    TestScript script;
    script_read(shell->arena, &request, &ignored, &script);
    prepare_shell(shell, source, &script);
    return plan_have_lit_run(shell);
}

static bool is_old_by_its_lines(const Shell *shell, const TestOutcome *result) {
    return (result->verdict == VERDICT_FAIL || result->verdict == VERDICT_UNDECIDED) &&
           *result->edition && !shell->suite->edition && shell->edition != edition_default();
}

TestOutcome execute_test(Arena *arena, const TestSuite *suite, const Test *test,
                         const char *scratch, Capture *capture) {
    Shell shell = {.arena = arena,
                   .capture = capture,
                   .suite = suite,
                   .test = test,
                   .scratch = scratch,
                   .stand_ins = arena_printf(arena, "%s-bin", scratch)};
    const TestPlan *plan = test->plan;
    if (plan && plan->kind == PLAN_DECIDED)
        return plan->outcome;
    Text source = text_new(arena);
    bool is_read = file_read(test->path, &source);
    TestOutcome result;
    if (plan && plan->kind == PLAN_LIT_RUNS_IT)
        result = have_lit_run(&shell, &source);
    else if (is_read)
        result = run_script(&shell, &source);
    else
        result = test_outcome_new(VERDICT_ERROR,
                                  arena_printf(arena, "cannot read it: %s", file_read_error()));
    if (shell.has_stand_ins)
        scratch_folder_remove(shell.stand_ins);
    /* Under a configuration, a second run would write over the files that the first has left. */
    if (!capture && is_old_by_its_lines(&shell, &result) && !mark_is_in(&source))
        result.remedy =
            plan ? REMEDY_NONE : mend_remedy_of_old_test(arena, suite, test, scratch, &source);
    return result;
}
