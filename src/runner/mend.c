/* Lines that come and go move the code, and __LINE__ and [[@LINE]] carry that into what is checked.
 * So the mended text is run in its turn, as a draft in a folder of its own, and mended again until
 * it passes. */
#include "runner/mend.h"

#include "match/settings.h"
#include "runner/capture.h"
#include "runner/dialect.h"
#include "runner/execute.h"
#include "runner/omissions.h"
#include "runner/plan.h"
#include "support/file.h"
#include "support/path.h"
#include "update/mark.h"

#include <errno.h>
#include <string.h>

enum { MOST_ROUNDS = 4, LONGEST_TRIED_OUTPUT = 512 * 1024 };

typedef struct {
    Arena *arena;
    const TestSuite *suite;
    const Test *test;
    const char *scratch;
    unsigned run_count;
    Diagnostics diags;
} Mending;

/* `draft` stands for the test's text, unless it is NULL. */
static TestOutcome run_captured(Mending *mending, const TestSuite *suite, const Text *draft,
                                Capture *capture) {
    Arena *arena = mending->arena;
    const char *scratch = arena_printf(arena, "%s/%u", mending->scratch, ++mending->run_count);
    const char *folder = arena_printf(arena, "%s-draft", scratch);
    *capture =
        (Capture){.draft = draft ? path_join(arena, folder, path_name(mending->test->path)) : NULL};
    if (!file_make_folders(arena, scratch) ||
        (draft && !(file_make_folders(arena, folder) &&
                    file_create(capture->draft, draft->data, draft->length))))
        return test_outcome_new(VERDICT_ERROR, arena_printf(arena, "cannot write to %s: %s",
                                                            mending->scratch, strerror(errno)));
    return execute_test(arena, suite, mending->test, scratch, capture);
}

/* Our lowering, in the edition that the directives are written for, may still pass them. */
static void add_earlier_outputs(Mending *mending, MendRequest *request) {
    Arena *arena = mending->arena;
    CheckedOutputs *outputs = &request->outputs;
    StringVec prefixes = {0};
    bool fails = false;
    for (size_t i = 0; i < outputs->count; i++) {
        Settings settings = settings_of_options(arena, &outputs->items[i].options);
        strings_append(arena, &prefixes, settings.check_prefixes.items,
                       settings.check_prefixes.count);
        fails |= !checked_output_passes(arena, &outputs->items[i], "", &request->source, NULL);
    }
    TestSuite ours = *mending->suite;
    ours.edition = dialect_edition(arena, &request->source, &prefixes);
    if (!fails || !strstr(request->source.data, "%clang") ||
        (!ours.driver.count && ours.edition == mending->suite->edition))
        return;
    ours.driver = ours.cc1 = (StringVec){0};
    Capture earlier;
    run_captured(mending, &ours, NULL, &earlier);
    for (size_t i = 0; i < earlier.outputs.count && i < outputs->count; i++)
        outputs->items[i].earlier_output = &earlier.outputs.items[i].output;
}

/* Returns whether the RUN lines have given something to mend against. */
static bool check_run(Mending *mending, const TestOutcome *outcome, const Capture *capture) {
    SourceLoc loc = {mending->test->name, capture->draft ? 0 : outcome->line, 1};
    Diagnostics *diags = &mending->diags;
    bool is_refusal =
        capture->draft || outcome->verdict == VERDICT_SKIP || outcome->verdict == VERDICT_UNDECIDED;
    if (capture->is_expected_to_fail)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = loc.file},
                    "XFAIL says that it fails, so it is left as it is");
    else if (outcome->verdict != VERDICT_PASS)
        diag_report(diags, is_refusal ? DIAG_REFUSAL : DIAG_ERROR, loc, "cannot mend it: %s%s%s%s",
                    capture->draft ? "with its new lines, " : "", outcome->reason,
                    *outcome->output ? "\n" : "", outcome->output);
    else if (!capture->outputs.count)
        diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = loc.file},
                    "cannot mend it: no RUN line runs FileCheck on its directives%s",
                    mending->test->plan && mending->test->plan->kind == PLAN_LIT_RUNS_IT
                        ? " in lit's internal shell; --no-config goes without its configuration"
                        : "");
    else
        return true;
    if (outcome->verdict == VERDICT_UNDECIDED && *outcome->edition)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = loc.file},
                    "--with clang-22 mends it against that compiler's output");
    return false;
}

/* Leaves the mended text as the request's source, and returns the status. */
static Status run_rounds(Mending *mending, MendRequest *request) {
    Diagnostics *diags = &mending->diags;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        Capture capture;
        TestOutcome outcome =
            run_captured(mending, mending->suite, round ? &request->source : NULL, &capture);
        if (!check_run(mending, &outcome, &capture))
            return diags->status;
        /* A configuration's plan has the RUN lines as they were, without any new prefix. */
        for (size_t i = 0; i < request->outputs.count && i < capture.outputs.count; i++)
            capture.outputs.items[i].options = request->outputs.items[i].options;
        request->outputs = capture.outputs;
        request->has_moved_code = round > 0;
        if (!round)
            add_earlier_outputs(mending, request);
        size_t reported = diags->list.count;
        MendResult result = mend_checks(mending->arena, request, diags);
        if (result.status != STATUS_OK || string_equal(result.text.data, request->source.data)) {
            if (round && result.status == STATUS_OK)
                diags->list.count = reported; /* the same warnings as before */
            return result.status;
        }
        if (*outcome.edition &&
            omissions_are_edited(&request->source, &result.text, capture.omits_features)) {
            diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = request->path},
                        "cannot mend it: it checks what our output leaves out; use --with");
            return STATUS_UNDECIDED;
        }
        request->source = result.text;
        request->outputs = result.outputs;
    }
    diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = request->path},
                "cannot mend it: its output changes whenever its lines do");
    return STATUS_UNDECIDED;
}

TestOutcome mend_test(Arena *arena, const TestSuite *suite, const Test *test, const char *scratch,
                      MendRequest request) {
    static const Verdict verdicts[] = {[STATUS_OK] = VERDICT_PASS,
                                       [STATUS_FINDING] = VERDICT_FAIL,
                                       [STATUS_ERROR] = VERDICT_ERROR,
                                       [STATUS_UNDECIDED] = VERDICT_UNDECIDED};
    Mending mending = {arena, suite, test, scratch, .diags = diag_new(arena)};
    const char *original = request.source.data;
    Status status = run_rounds(&mending, &request);
    TestOutcome outcome = test_outcome_new(verdicts[status], "");
    if (status == STATUS_OK && !string_equal(original, request.source.data))
        outcome.mended = request.source.data;
    Text messages = text_new(arena);
    diag_render(&mending.diags, suite->colour, &messages);
    outcome.output = messages.data;
    return outcome;
}

static Remedy try_mending(Arena *arena, const Text *source, CheckedOutputs outputs) {
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.items[i].output.length > LONGEST_TRIED_OUTPUT)
            return REMEDY_NONE;
    MendRequest request = {"", *source, outputs, .accepts = true, .is_hurried = true};
    Diagnostics unheeded = diag_new(arena);
    MendResult result = mend_checks(arena, &request, &unheeded);
    if (result.status != STATUS_OK || string_equal(result.text.data, source->data))
        return REMEDY_NONE;
    return result.needs_consent ? REMEDY_ACCEPT : REMEDY_UPDATE;
}

Remedy mend_remedy(Arena *arena, const Text *source, CheckedOutput failed, bool is_our_lowering) {
    if (is_our_lowering && mark_is_in(source))
        return REMEDY_UPDATE;
    return try_mending(arena, source, (CheckedOutputs){&failed, 1, 1});
}

Remedy mend_remedy_of_old_test(Arena *arena, const TestSuite *suite, const Test *test,
                               const char *scratch, const Text *source) {
    TestSuite current = *suite;
    current.edition = edition_default();
    Capture capture;
    TestOutcome outcome =
        run_captured(&(Mending){arena, suite, test, .scratch = path_join(arena, scratch, ".mend")},
                     &current, NULL, &capture);
    return outcome.verdict == VERDICT_PASS ? try_mending(arena, source, capture.outputs)
                                           : REMEDY_NONE;
}
