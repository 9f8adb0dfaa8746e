/* New lines move the code, and __LINE__ carries that into the IR. So the test is compiled and
 * rewritten until it stands still, and the last round's IR is what the result is tried on. */
#include "update/update.h"

#include "update/compile.h"
#include "update/compose.h"
#include "update/fingerprints.h"
#include "update/first_format.h"
#include "update/guard.h"
#include "update/mark.h"

enum { MOST_ROUNDS = 5 };

typedef struct {
    Arena *arena;          /* of the current round */
    UpdateRequest request; /* with its edition settled */
    UpdateLevel level;
    UpdateScope scope;
    const Edition *described; /* by the lines that are there; NULL once nothing need be guarded */
    bool needs_backup;
    bool keeps_lines; /* that a person wrote */
    Diagnostics *diags;
} Updater;

/* lit is not asked again, so what it made of the RUN line gets the prefix too. */
static bool add_prefix_to_configured(UpdateRequest *request, CheckedRun run, const char *prefix) {
    Arena *arena = request->source.arena;
    ConfiguredScript *script = arena_copy(arena, request->configured, sizeof *script);
    script->commands = (StringVec){0};
    strings_append(arena, &script->commands, request->configured->commands.items,
                   request->configured->commands.count);
    Text line = text_new(arena), edited = text_new(arena);
    text_printf(&line, "RUN: %s", script->commands.items[run.command]);
    run.loc.line = 1;
    if (run.command < script->preamble_count || !test_file_add_prefix(&line, &run, prefix, &edited))
        return false;
    script->commands.items[run.command] = edited.data + strlen("RUN: ");
    request->configured = script;
    return true;
}

static bool give_own_prefix(Updater *updater, const CheckedRuns *runs, const CheckedRun *run,
                            Text *source) {
    const char *prefix =
        test_file_new_prefix(updater->arena, source, (size_t)(run - runs->list.items) + 1);
    Text edited = text_new(updater->arena);
    if (!test_file_add_prefix(source, run, prefix, &edited) ||
        (updater->request.configured &&
         !add_prefix_to_configured(&updater->request, *run, prefix))) {
        diag_report(updater->diags, DIAG_REFUSAL, run->loc,
                    "this run's IR differs from the others': give it a check prefix of its own");
        return false;
    }
    diag_report(updater->diags, DIAG_NOTE, run->loc,
                "this run's IR differs from the others', so it gets the prefix %s", prefix);
    *source = edited;
    return true;
}

/* Shares out the checks, adding to the source's RUN lines the prefixes that this takes. */
static bool share_out(Updater *updater, CheckedRuns *runs, Text *source, Sharing *sharing) {
    Arena *arena = updater->arena;
    while ((*sharing = share_checks(arena, runs, updater->level, &updater->scope)).needs_prefix) {
        CheckedRuns compiled = *runs;
        Diagnostics repeated = diag_new(arena);
        if (!give_own_prefix(updater, runs, sharing->needs_prefix, source))
            return false;
        runs_find(arena, &updater->request, source, &repeated, runs);
        for (size_t i = 0; i < runs->list.count; i++) {
            runs->list.items[i].ir = compiled.list.items[i].ir;
            runs->list.items[i].lines = compiled.list.items[i].lines;
        }
    }
    return true;
}

/* Whether the checks in `source` match the IR that the runs already have. */
static bool all_pass(const CheckedRuns *runs, const Text *source, Diagnostics *diags) {
    for (size_t i = 0; i < runs->list.count; i++) {
        CheckedRun run = runs->list.items[i];
        run.job.text = source->data;
        run.job.length = source->length;
        if (!run_passes(&run, diags))
            return false;
    }
    return true;
}

/* Finds the lines that are to be replaced. A file without a mark is handed over whole. */
static bool recognize(Updater *updater, const CheckedRuns *runs, const Text *source,
                      const CheckLines *fresh, TestFile *file) {
    Arena *arena = updater->arena;
    Mark mark;
    if (!mark_read(arena, updater->request.path, source, updater->diags, &mark))
        return false;
    if (mark.format == MARK_WITH_RECORD) {
        fingerprints_recognize(mark.record, file);
    } else if (mark.format == MARK_WITHOUT_RECORD) {
        Diagnostics unheeded = diag_new(arena);
        bool is_current = mark.level == updater->level && all_pass(runs, source, &unheeded);
        updater->needs_backup = first_format_recognize(arena, file, mark.level, is_current, fresh);
    }
    const UpdateRequest *request = &updater->request;
    if (mark.format == MARK_ABSENT || (request->replaces && request->function && mark.is_partial)) {
        size_t count = test_file_strip(arena, file, request->function);
        updater->needs_backup |= count > 0;
        if (count)
            diag_report(updater->diags, DIAG_NOTE, (SourceLoc){.file = request->path},
                        "replacing %zu directive%s that update did not write", count,
                        count == 1 ? "" : "s");
    }
    return true;
}

/* Notes the functions that a partial file has generated lines for. */
static void find_subjects(Updater *updater, const CheckedRuns *runs, const Text *source) {
    Arena *arena = updater->arena;
    Mark mark;
    updater->scope.subjects = (Map){0};
    if (!updater->scope.is_partial ||
        !mark_read(arena, updater->request.path, source, updater->diags, &mark) || !mark.record)
        return;
    TestFile file = test_file_read(arena, source, runs);
    fingerprints_recognize(mark.record, &file);
    for (size_t i = 0; i < file.lines.count; i++)
        if (file.lines.items[i].is_generated)
            map_put(arena, &updater->scope.subjects,
                    check_line_subject(file.lines.items[i].directive), updater);
}

/* Generated lines outside the scope stay as a person's do. Returns their part of the record. */
static const char *narrow_to_scope(const Updater *updater, TestFile *file, CheckLines *fresh) {
    Text record = text_new(updater->arena);
    if (!updater->scope.function)
        return record.data;
    for (size_t i = 0; i < file->lines.count; i++) {
        TestLine *line = &file->lines.items[i];
        if (line->is_generated &&
            !scope_has(&updater->scope, check_line_subject(line->directive))) {
            fingerprints_append(line->directive, &record);
            line->is_generated = false;
        }
    }
    CheckLines all = *fresh;
    *fresh = (CheckLines){0};
    for (size_t i = 0; i < all.count; i++)
        if (scope_has(&updater->scope, check_line_subject(&all.items[i])))
            vec_push(updater->arena, fresh, all.items[i]);
    return record.data;
}

static Text compose(const Updater *updater, const Weave *weave, const Sharing *sharing,
                    const char *kept_record) {
    Arena *arena = updater->arena;
    Text record = text_new(arena), composed = text_new(arena);
    text_append(&record, kept_record);
    for (size_t i = 0; i < weave->lines.count; i++)
        if (!weave->lines.items[i].is_left_out)
            fingerprints_append(&weave->lines.items[i].line, &record);
    Mark mark = {MARK_WITH_RECORD, updater->level, updater->request.edition, record.data,
                 updater->scope.is_partial};
    compose_test(weave, sharing, mark_spell(arena, &mark), &composed);
    return composed;
}

static bool has_hand_written_lines(const TestFile *file) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (file->lines.items[i].directive && !file->lines.items[i].is_generated)
            return true;
    return false;
}

static bool has_function(const Updater *updater, const CheckLines *fresh) {
    for (size_t i = 0; i < fresh->count; i++)
        if (*fresh->items[i].label)
            return true;
    diag_report(updater->diags, DIAG_ERROR, (SourceLoc){.file = updater->request.path},
                "it defines no function named '%s'", updater->scope.function);
    return false;
}

/* The generated lines are fresh, so what still fails is a person's. Its messages count lines of the
 * new text. */
static bool mend_rest(const Updater *updater, const CheckedRuns *runs, Text *text) {
    const UpdateRequest *request = &updater->request;
    MendRequest mending = {"<updated>", *text, runs_outputs(updater->arena, runs),
                           .accepts = request->accepts};
    diag_add_source(updater->diags, mending.path, text->data, text->length);
    MendResult result = mend_checks(updater->arena, &mending, updater->diags);
    if (result.status != STATUS_OK) {
        diag_report(updater->diags, DIAG_NOTE, (SourceLoc){.file = request->path},
                    "that is a line of yours, as it would stand among the refreshed ones");
        updater->diags->status = result.status;
    }
    *text = result.text;
    return result.status == STATUS_OK;
}

static bool rewrite(Updater *updater, CheckedRuns *runs, Text source, Text *out) {
    Arena *arena = updater->arena;
    const UpdateRequest *request = &updater->request;
    for (size_t i = 0; i < runs->list.count; i++)
        if (!run_compile(arena, request, &runs->list.items[i], updater->diags))
            return false;
    if (updater->described &&
        !guard_ownership(arena, request, updater->described, runs, updater->diags))
        return false;
    updater->described = NULL;
    find_subjects(updater, runs, &source);
    Sharing sharing;
    if (!share_out(updater, runs, &source, &sharing))
        return false;
    CheckLines fresh = check_lines_of(arena, &sharing);
    TestFile file = test_file_read(arena, &source, runs);
    if (!recognize(updater, runs, &source, &fresh, &file))
        return false;
    updater->keeps_lines = has_hand_written_lines(&file);
    const char *kept_record = narrow_to_scope(updater, &file, &fresh);
    if (request->function && !has_function(updater, &fresh))
        return false;
    Diagnostics unheeded = diag_new(arena);
    for (WeaveMode mode = WEAVE_BESIDE; mode <= WEAVE_INSTEAD; mode++) {
        Weave weave = weave_lines(arena, &file, &fresh, mode);
        *out = compose(updater, &weave, &sharing, kept_record);
        if (!updater->keeps_lines || all_pass(runs, out, &unheeded))
            return true;
    }
    return request->replaces || request->function || mend_rest(updater, runs, out);
}

/* The source with its directives for other functions left out. */
static Text only_function(const Updater *updater, const CheckedRuns *runs, const Text *source) {
    TestFile file = test_file_read(updater->arena, source, runs);
    Text text = text_new(updater->arena);
    for (size_t i = 0; i < file.lines.count; i++) {
        const TestLine *line = &file.lines.items[i];
        bool stays =
            !line->directive || scope_has(&updater->scope, check_line_subject(line->directive));
        text_printf(&text, "%s\n", stays ? line->text : "");
    }
    return text;
}

static bool confirm(const Updater *updater, const CheckedRuns *runs, const Text *source) {
    SourceLoc whole_file = {.file = updater->request.path};
    Diagnostics unheeded = diag_new(updater->arena);
    if (updater->scope.function && !all_pass(runs, source, &unheeded)) {
        Text part = only_function(updater, runs, source);
        bool passes = all_pass(runs, &part, updater->diags);
        if (passes)
            diag_report(updater->diags, DIAG_NOTE, whole_file, "lines outside %s need updating too",
                        updater->scope.function);
        return passes;
    }
    bool passes = all_pass(runs, source, updater->diags);
    if (!passes && updater->keeps_lines)
        diag_report(updater->diags, DIAG_NOTE, whole_file,
                    "--replace changes no directive of yours in a file with the mark: if one is "
                    "the cause, update without it");
    return passes;
}

typedef enum { ROUND_FAILED, ROUND_CHANGED, ROUND_SETTLED } RoundEnd;

static RoundEnd run_round(Updater *updater, const Text *source, bool is_first, Text *updated) {
    size_t reported = updater->diags->list.count;
    CheckedRuns runs;
    if (!runs_find(updater->arena, &updater->request, source, updater->diags, &runs))
        return ROUND_FAILED;
    if (!is_first)
        updater->diags->list.count = reported; /* the same warnings as before */
    Text composed;
    if (!rewrite(updater, &runs, *source, &composed))
        return ROUND_FAILED;
    if (string_equal(source->data, composed.data))
        return confirm(updater, &runs, source) ? ROUND_SETTLED : ROUND_FAILED;
    text_append_bytes(updated, composed.data, composed.length);
    return ROUND_CHANGED;
}

static bool has_directive(const Text *source, const StringVec *prefixes) {
    StringVec comments = {(const char *[]){"COM", "RUN"}, 2, 2};
    for (Span rest = span_of_text(source); !span_is_empty(rest);)
        if (directive_find(span_take_line(&rest), prefixes, &comments).start)
            return true;
    return false;
}

bool update_is_for_mending(Arena *arena, const UpdateRequest *request) {
    const Text *source = &request->source;
    if (request->replaces || mark_is_in(source) || strlen(source->data) != source->length)
        return false;
    Diagnostics unheeded = diag_new(arena);
    CheckedRuns runs;
    if (runs_find(arena, request, source, &unheeded, &runs))
        return has_directive(source, &runs.prefixes);
    return strstr(source->data, "RUN:") && has_directive(source, &runs.all_prefixes);
}

bool update_test(Arena *arena, const UpdateRequest *request, Diagnostics *diags,
                 UpdateResult *result) {
    SourceLoc whole_file = {.file = request->path};
    if (strlen(request->source.data) != request->source.length) {
        diag_report(diags, DIAG_ERROR, whole_file, "it holds a NUL byte, so it is not UTF-8 text");
        return false;
    }
    Mark mark;
    if (!mark_read(arena, request->path, &request->source, diags, &mark))
        return false;
    Updater updater = {arena, *request, mark.level, .diags = diags};
    updater.scope = (UpdateScope){
        request->function, .is_partial = mark.is_partial || (request->function && !mark.format)};
    if (request->level)
        update_level_find(request->level, &updater.level);
    if (!request->edition)
        updater.request.edition = mark.edition;
    if (mark.format && !request->accepts && !request->replaces &&
        (request->compiler || updater.request.edition != mark.edition))
        updater.described = mark.edition;

    *result = (UpdateResult){.text = request->source};
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        Text next = text_new(arena);
        updater.arena = arena_create();
        RoundEnd end = run_round(&updater, &result->text, round == 0, &next);
        arena_destroy(updater.arena);
        if (end != ROUND_CHANGED)
            return end == ROUND_SETTLED;
        *result = (UpdateResult){next, updater.needs_backup};
    }
    diag_report(diags, DIAG_REFUSAL, whole_file, "its IR changes whenever its checks are written");
    return false;
}
