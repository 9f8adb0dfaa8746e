#include "cli/check_options.h"
#include "compile/overwrite.h"
#include "runner/discover.h"
#include "runner/history.h"
#include "runner/plan.h"
#include "runner/report.h"
#include "runner/run.h"
#include "runner/stand_in.h"
#include "runner/suite.h"
#include "support/clock.h"
#include "support/pool.h"
#include "support/progress.h"
#include "support/terminal.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const CheckOptions *options;
    Report report;
    Progress progress;
    int history_error; /* an errno */
} Check;

static bool compile_filter(const char *pattern, regex_t *filter, Diagnostics *diags) {
    int error = regcomp(filter, pattern ? pattern : "", REG_EXTENDED | REG_NOSUB);
    if (error) {
        char message[128];
        regerror(error, filter, message, sizeof message);
        diag_report(diags, DIAG_ERROR, NO_LOC, "--filter '%s': %s", pattern, message);
    }
    return !error;
}

static TestList select_tests(Arena *arena, const CheckOptions *options, LitLibrary *lit,
                             Diagnostics *diags) {
    TestList found = options->without_config ? discover_tests(arena, &options->paths, diags)
                                             : lit_library_discover(lit, &options->paths);
    TestList selected = {0};
    regex_t filter;
    if (diags->status != STATUS_OK || !compile_filter(options->filter, &filter, diags))
        return selected;
    size_t matched = 0;
    for (size_t i = 0; i < found.count; i++) {
        const Test *test = &found.items[i];
        if (regexec(&filter, test->name, 0, NULL, 0) != 0)
            continue;
        bool in_shard = matched++ % options->shard_count == options->shard - 1;
        if (in_shard && (!options->rerun_failed || history_has_failed(arena, test)))
            vec_push(arena, &selected, *test);
    }
    regfree(&filter);
    if (!found.count)
        diag_report(diags, DIAG_ERROR, NO_LOC, "no tests were found in %s",
                    strings_join(arena, &options->paths, ", "));
    else if (!selected.count)
        diag_report(diags, DIAG_ERROR, NO_LOC, "no tests are selected, of the %zu found%s",
                    found.count, options->rerun_failed ? "; none failed when last run" : "");
    return selected;
}

static bool may_write_junit(Arena *arena, const char *junit, const TestList *tests,
                            Diagnostics *diags) {
    OverwriteQuery query = {arena, .outputs = {&junit, 1, 1}, .is_xml_report = true};
    for (size_t i = 0; i < tests->count; i++)
        vec_push(arena, &query.inputs, tests->items[i].path);
    return overwrite_is_safe(&query, diags);
}

static bool show_result(void *context, const Test *test, const TestOutcome *result) {
    Check *check = context;
    const CheckOptions *options = check->options;
    const ReportEntry *entry = report_add(&check->report, test, result);
    const VerdictFacts *facts = verdict_facts(result->verdict);
    Text text = text_new(arena_create());
    if (!history_record(text.arena, test, facts->tally == TALLY_FAILED))
        check->history_error = errno;
    if (!options->json && (options->verbose || facts->status != STATUS_OK))
        report_entry_text(entry, options->suite.colour, &text);
    if (text.length || *result->warnings)
        progress_clear(&check->progress);
    fputs(entry->result.warnings, stderr);
    bool written = !text.length || command_write("-", &text) == STATUS_OK;
    arena_destroy(text.arena);
    progress_advance(&check->progress, test->name);
    return written;
}

static void note_chosen_edition(const Report *report, Diagnostics *diags) {
    const ReportEntry *first = NULL;
    size_t others = 0;
    for (size_t i = 0; i < report->entries.count; i++) {
        const ReportEntry *entry = &report->entries.items[i];
        const char *edition = entry->result.edition;
        if (*edition && !string_equal(edition, edition_default()->name)) {
            others += first != NULL;
            first = first ? first : entry;
        }
    }
    if (first)
        diag_report(diags, DIAG_NOTE, NO_LOC, "chose edition %s for %s%s, going by the CHECK lines",
                    first->result.edition, first->test->name,
                    others ? arena_printf(diags->arena, " and %zu more", others) : "");
}

static Status conclude(Arena *arena, const Check *check, Diagnostics *diags) {
    const CheckOptions *options = check->options;
    if (!options->suite.edition)
        note_chosen_edition(&check->report, diags);
    if (check->history_error)
        diag_report(diags, DIAG_WARNING, NO_LOC, "cannot note failures for --rerun-failed: %s",
                    strerror(check->history_error));
    Status status = check->report.status;
    if (check->report.tallies[TALLY_SKIPPED] == check->report.entries.count) {
        diag_report(diags, DIAG_NOTE, NO_LOC, "nothing was judged: every test was skipped%s",
                    options->verbose || options->json ? "" : ", and -v says why");
        status = STATUS_UNDECIDED;
    }
    status = status_worst(status, command_report(diags));
    if (options->junit) {
        Text xml = text_new(arena);
        report_junit(&check->report, &xml);
        status = status_worst(status, command_write(options->junit, &xml));
    }
    Text closing = text_new(arena);
    if (options->json)
        report_json(&check->report, &closing);
    else
        report_summary_text(&check->report, options->suite.colour, &closing);
    return status_worst(status, command_write("-", &closing));
}

/* A limit on some group of tests is kept by holding the whole run to it. */
static void obey_plans(const CheckOptions *options, RunRequest *request) {
    if (!request->worker_count)
        request->worker_count = pool_processor_count();
    for (size_t i = 0; i < request->tests->count; i++) {
        const TestPlan *plan = request->tests->items[i].plan;
        if (plan && plan->most_at_once && plan->most_at_once < request->worker_count)
            request->worker_count = plan->most_at_once;
        if (plan && plan->timeout && !options->has_timeout)
            request->timeout = plan->timeout;
    }
}

static Status run_selected(Arena *arena, const CheckOptions *options, const TestList *tests,
                           Diagnostics *diags) {
    Check check = {.options = options,
                   .report = {.arena = arena,
                              .repeat_command = options->repeat_command,
                              .mend_command = options->mend_command},
                   .progress = progress_start(tests->count)};
    RunRequest request = {.suite = &options->suite,
                          .tests = tests,
                          .worker_count = options->worker_count,
                          .timeout = options->timeout,
                          .context = &check,
                          .report = show_result};
    obey_plans(options, &request);
    double started = clock_seconds();
    bool complete = run_tests(&request, diags);
    check.report.seconds = clock_seconds() - started;
    progress_clear(&check.progress);
    if (complete)
        return conclude(arena, &check, diags);
    command_report(diags);
    return STATUS_ERROR;
}

static int run(Arena *arena, int argc, char **argv) {
    if (argc > 1 && string_equal(argv[1], STAND_IN_OPTION))
        return stand_in_main(arena, (const char *const *)argv + 2, (size_t)argc - 2);
    CheckOptions options;
    Status status;
    if (!check_options_parse(arena, argc, argv, &options, &status))
        return status;
    options.suite.colour = !options.json && terminal_has_colour(STDOUT_FILENO);
    Diagnostics diags = diag_new(arena);
    if (!suite_complete(arena, &options.suite, options.side.compiler, options.timeout, &diags))
        return command_report(&diags);

    LitLibrary *lit = lit_library_new(arena, &options.lit, &options.suite, &diags);
    TestList tests = select_tests(arena, &options, lit, &diags);
    if (tests.count && (!options.junit || may_write_junit(arena, options.junit, &tests, &diags))) {
        lit_library_plan(lit, &tests);
        status = run_selected(arena, &options, &tests, &diags);
    } else {
        status = command_report(&diags);
    }
    lit_library_close(lit);
    return status;
}

const Command check_command = {
    .name = "check",
    .summary = "Run lit tests, with our lowering as %clang_cc1 and our matcher as FileCheck.",
    .usage = "[OPTIONS] PATH...",
    .examples = "  arcrepro check corpus\n"
                "  arcrepro check test/CodeGenObjC --filter arc- --with clang-22\n"
                "  arcrepro check test --shard 1/4 --junit results.xml\n",
    .run = run,
};
