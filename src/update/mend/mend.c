/* Mending is an alignment of a test's directives with the lines of the new output, followed by the
 * least edit of each pair. For each FileCheck command that reads the test:
 *
 *     respell.c     rewrites its patterns in the output's dialect, as i8* to ptr
 *     align.c       finds the line that each directive means, by the cost of fitting it there
 *                   (fit.c); walk.c does so for a section that passes
 *     revise.c      decides what becomes of lines that have gone, come or moved
 *     rephrase.c    applies each fit's edits, and keeps variables on their values
 *     negative.c    keeps each -NOT able to match
 *     draft.c       makes sure that FileCheck will match each line where it is meant to
 *
 * Then names.c names the values, merge.c reconciles the commands that share a prefix, and edit.c
 * writes the text, which has to pass.
 *
 * The test is mended in the same way whether or not changes are accepted. Each step remarks on
 * what it does that bears on ownership, and the remarks decide whether the text is given out. */
#include "update/mend/mend.h"

#include "update/mend/align.h"
#include "update/mend/edit.h"
#include "update/mend/names.h"
#include "update/mend/negative.h"
#include "update/mend/reorder.h"
#include "update/mend/revise.h"
#include "update/test_file.h"

#include <stdlib.h>

enum { MOST_REORDERINGS = 200, MOST_NEW_PREFIXES = 6 };

typedef struct {
    Arena *arena;
    MendRequest *request; /* with the prefixes that runs have been given */
    Diagnostics *diags;
    const bool *passes; /* each output, as the test is written */
    WrittenTest test;
    MendRuns runs;
    VEC(Remark) remarks;
} Mender;

static FilecheckResult run_matcher(Arena *arena, const StringVec *options, const Text *output,
                                   const char *path, const Text *source) {
    StringVec words = {0};
    strings_append(arena, &words, (const char *[]){"FileCheck", *path == '-' ? "<test>" : path}, 2);
    strings_append(arena, &words, options->items, options->count);
    return filecheck_run(arena, &(FilecheckRequest){.arguments = words.items,
                                                    .argument_count = words.count,
                                                    .input = output->data,
                                                    .input_length = output->length,
                                                    .checks = source,
                                                    .style = REPORT_READABLE});
}

bool checked_output_passes(Arena *arena, const CheckedOutput *checked, const char *path,
                           const Text *source, Text *complaint) {
    FilecheckResult result = run_matcher(arena, &checked->options, &checked->output, path, source);
    if (result.status && complaint)
        text_append(complaint, result.err.data);
    return !result.status;
}

/* Tells each expectation what it matched in the earlier output, if the test passed on that. */
static void recall(const Mender *mender, MendRun *run, const CheckedOutput *checked) {
    if (!checked->earlier_output)
        return;
    WrittenTest test = mender->test;
    MendRun *earlier = mend_run_new(mender->arena, mender->request, &test, &checked->options,
                                    checked->earlier_output);
    Expectation *start = earlier->expectations.items;
    if (!align_exactly(earlier, (Section){start, start + earlier->expectations.count,
                                          earlier->output.source->text}))
        return;
    for (size_t i = 0; i < run->expectations.count; i++)
        if (start[i].place.kind)
            run->expectations.items[i].earlier_match = mend_run_line(earlier, start[i].place.line);
}

static MendRun *new_run(Mender *mender, size_t index) {
    const CheckedOutput *checked = &mender->request->outputs.items[index];
    MendRun *run = mend_run_new(mender->arena, mender->request, &mender->test, &checked->options,
                                &checked->output);
    if (!mender->passes[index]) {
        recall(mender, run, checked);
        align_anchors(run);
    }
    return run;
}

static void put_functions_in_order(Mender *mender) {
    unsigned count = 0;
    for (size_t i = 0; i < mender->request->outputs.count && !mender->request->function; i++) {
        for (const WrittenCheck *moved;
             !mender->passes[i] && count < MOST_REORDERINGS &&
             (moved = reorder_one_function(new_run(mender, i), &mender->test));
             count++)
            vec_push(mender->arena, &mender->remarks,
                     (Remark){REMARK_LOSS, moved,
                              "this function comes elsewhere in the output now, and its lines "
                              "have to move"});
    }
}

static void collect_remarks(Mender *mender, const MendRun *run) {
    for (size_t i = 0; i < run->remarks.count; i++)
        vec_push(mender->arena, &mender->remarks, run->remarks.items[i]);
}

typedef struct {
    Text whole;    /* with every directive mended */
    Text in_scope; /* with those that the request allows */
} Drafts;

static Drafts draft_test(Mender *mender, bool is_thrifty) {
    Arena *arena = mender->arena;
    const MendRequest *request = mender->request;
    mender->test = written_test_read(arena, &request->source);
    mender->remarks.count = 0;
    put_functions_in_order(mender);
    MendRuns runs = {0};
    Map *new_values = ARENA_NEW(arena, Map);
    for (size_t i = 0; i < request->outputs.count; i++) {
        MendRun *run = new_run(mender, i);
        run->is_thrifty = is_thrifty;
        run->new_values = new_values;
        revise_run(run);
        vec_push(arena, &runs, run);
    }
    mender->runs = runs;
    names_settle(arena, &runs, &request->source);
    Map merged = merge_drafts(arena, &runs, &mender->test);
    for (size_t i = 0; i < runs.count; i++)
        collect_remarks(mender, runs.items[i]);
    return (Drafts){edit_test(arena, &mender->test, &merged, false),
                    edit_test(arena, &mender->test, &merged, true)};
}

/* Gives one new prefix to the runs that lack it, on their RUN lines. Returns whether there were
 * any, and that could be done. */
static bool add_prefix(Arena *arena, Mender *mender) {
    MendRequest next = *mender->request;
    next.outputs.items =
        arena_copy(arena, next.outputs.items, next.outputs.count * sizeof(CheckedOutput));
    const char *prefix = test_file_new_prefix(arena, &next.source, 2);
    for (size_t i = 0; i < mender->runs.count; i++) {
        const MendRun *run = mender->runs.items[i];
        CheckedOutput *checked = &next.outputs.items[i];
        if (!run->lacks_prefix)
            continue;
        CheckedRun command = {.loc.line = checked->line,
                              .occurrence = checked->occurrence,
                              .has_default_prefix = run->settings.has_default_check_prefix};
        Text edited = text_new(arena);
        if (!checked->line || !test_file_add_prefix(&next.source, &command, prefix, &edited))
            return false;
        next.source = edited;
        StringVec options = {0};
        strings_append(arena, &options, checked->options.items, checked->options.count);
        vec_push(arena, &options,
                 arena_printf(arena, "--check-prefixes=%s%s",
                              command.has_default_prefix ? "CHECK," : "", prefix));
        checked->options = options;
    }
    if (next.source.data == mender->request->source.data)
        return false;
    diag_report(mender->diags, DIAG_NOTE, (SourceLoc){.file = next.path},
                "RUN lines that share directives differ now, so some get the prefix %s", prefix);
    *mender->request = next;
    return true;
}

static size_t count_lines(const Text *text) {
    size_t count = 0;
    for (Span rest = span_of_text(text); !span_is_empty(rest); span_take_line(&rest))
        count++;
    return count;
}

static bool grows_by_over_a_tenth(const Text *old, const Text *new) {
    size_t before = count_lines(old), after = count_lines(new);
    return after > before + 1 && 10 * after > 11 * before;
}

static int compare_remarks(const void *left, const void *right) {
    const Remark *a = left, *b = right;
    unsigned first = a->check ? a->check->line : 0, second = b->check ? b->check->line : 0;
    return first != second ? (first > second) - (first < second) : strcmp(a->message, b->message);
}

static bool is_finding(const Remark *remark) {
    return remark->kind == REMARK_OWNERSHIP || remark->kind == REMARK_VALUE;
}

static Status report_remark(const Mender *mender, const Remark *remark) {
    const WrittenCheck *check = remark->check;
    SourceLoc loc = {.file = mender->request->path};
    if (check && !mender->request->has_moved_code) {
        loc.line = check->line;
        loc.column = (unsigned)(check->pattern.start - check->lead.start) + 1;
    }
    bool needs_consent = is_finding(remark) || remark->kind == REMARK_LOSS;
    if (remark->kind == REMARK_NOTE || (needs_consent && mender->request->accepts)) {
        diag_report(mender->diags, DIAG_NOTE, loc, "%s%s", needs_consent ? "accepted: " : "",
                    remark->message);
        return STATUS_OK;
    }
    if (remark->kind == REMARK_WARNING || is_finding(remark)) {
        const char *heading =
            remark->kind == REMARK_VALUE ? "change of value: " : "change of ownership: ";
        diag_report(mender->diags, DIAG_WARNING, loc, "%s%s", needs_consent ? heading : "",
                    remark->message);
        return needs_consent ? STATUS_FINDING : STATUS_OK;
    }
    diag_report(mender->diags, DIAG_REFUSAL, loc, "cannot mend %s%s: %s",
                check ? "this line" : "it", needs_consent ? " without --accept" : "",
                remark->message);
    return STATUS_UNDECIDED;
}

static void report_remarks(Arena *arena, Mender *mender, MendResult *result) {
    Remark *remarks = mender->remarks.items;
    if (mender->remarks.count)
        qsort(remarks, mender->remarks.count, sizeof *remarks, compare_remarks);
    for (const Remark *remark = remarks; remark < remarks + mender->remarks.count; remark++) {
        if ((remark > remarks && !compare_remarks(remark, remark - 1)) ||
            (remark->check && mender->request->function && !remark->check->is_in_scope))
            continue;
        result->status = status_worst(result->status, report_remark(mender, remark));
        result->needs_consent |= is_finding(remark) || remark->kind == REMARK_LOSS;
        if (is_finding(remark) || (remark->kind == REMARK_STUCK && remark->check))
            vec_push(arena, &result->ownership_changes, remark->check->line);
    }
    if (result->status == STATUS_FINDING)
        diag_report(mender->diags, DIAG_NOTE, (SourceLoc){.file = mender->request->path},
                    MEND_ACCEPT_ADVICE);
}

static Status confirm(const Mender *mender, const Text *text) {
    const MendRequest *request = mender->request;
    Text complaint = text_new(mender->arena);
    for (size_t i = 0; i < request->outputs.count; i++) {
        if (checked_output_passes(mender->arena, &request->outputs.items[i], "<mended>", text,
                                  &complaint))
            continue;
        diag_report(mender->diags, DIAG_REFUSAL, (SourceLoc){.file = request->path},
                    "cannot mend it: its lines would still fail:\n%s", complaint.data);
        return STATUS_UNDECIDED;
    }
    return STATUS_OK;
}

static bool has_lines_in_scope(const Mender *mender) {
    for (size_t i = 0; i < mender->test.lines.count; i++)
        if (mender->test.lines.items[i].check && mender->test.lines.items[i].check->is_in_scope)
            return true;
    diag_report(mender->diags, DIAG_ERROR, (SourceLoc){.file = mender->request->path},
                "it has no directive for a function named '%s'", mender->request->function);
    return false;
}

static void mend_failing(Arena *arena, Mender *mender, MendResult *result) {
    const MendRequest *request = mender->request;
    Drafts drafts = draft_test(mender, false);
    for (unsigned i = 0; i < MOST_NEW_PREFIXES && !request->function && add_prefix(arena, mender);
         i++)
        drafts = draft_test(mender, false);
    if (grows_by_over_a_tenth(&request->source, &drafts.in_scope))
        drafts = draft_test(mender, true);
    report_remarks(arena, mender, result);
    if (request->function && !has_lines_in_scope(mender))
        result->status = STATUS_ERROR;
    if (result->status == STATUS_OK && !strstr(drafts.whole.data, "@LINE"))
        result->status = confirm(mender, &drafts.whole);
    if (result->status != STATUS_OK)
        return;
    result->outputs = request->outputs;
    result->text = text_new(arena);
    text_append(&result->text, drafts.in_scope.data);
    if (!string_equal(drafts.in_scope.data, drafts.whole.data))
        diag_report(mender->diags, DIAG_NOTE, (SourceLoc){.file = request->path},
                    "lines outside %s need mending too", request->function);
}

static void warn_of_passing(Arena *arena, Mender *mender, MendResult *result) {
    mender->test = written_test_read(mender->arena, &mender->request->source);
    for (size_t i = 0; i < mender->request->outputs.count; i++) {
        MendRun *run = new_run(mender, i);
        negative_warn_of_directives(run);
        negative_warn_of_options(run);
        collect_remarks(mender, run);
    }
    report_remarks(arena, mender, result);
}

MendResult mend_checks(Arena *arena, const MendRequest *request, Diagnostics *diags) {
    Arena *scratch = arena_create();
    bool *passes = ARENA_ARRAY(scratch, bool, request->outputs.count), all_pass = true;
    MendResult result = {.text = request->source, .outputs = request->outputs};
    for (size_t i = 0; i < request->outputs.count && result.status == STATUS_OK; i++) {
        const CheckedOutput *checked = &request->outputs.items[i];
        FilecheckResult verdict = run_matcher(scratch, &checked->options, &checked->output,
                                              request->path, &request->source);
        all_pass &= passes[i] = !verdict.status;
        if (verdict.status > 1) {
            diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = request->path},
                        "cannot mend it: FileCheck gives no verdict:\n%s", verdict.err.data);
            result.status = STATUS_UNDECIDED;
        }
    }
    MendRequest own = *request;
    Mender mender = {scratch, &own, diags, .passes = passes};
    if (result.status == STATUS_OK)
        (all_pass ? warn_of_passing : mend_failing)(arena, &mender, &result);
    arena_destroy(scratch);
    return result;
}
