/* New lines move the code, and __LINE__ carries that into the IR. So the test is compiled and
 * rewritten until it stands still, and the last round's IR is what the result is tried on. */
#include "update/update.h"

#include "update/compile.h"
#include "update/compose.h"
#include "update/fingerprints.h"
#include "update/first_format.h"
#include "update/mark.h"

enum { MOST_ROUNDS = 5 };

typedef struct {
    Arena *arena;          /* of the current round */
    UpdateRequest request; /* with its edition settled */
    UpdateLevel level;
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
    const char *prefix;
    size_t number = (size_t)(run - runs->list.items) + 1;
    do
        prefix = arena_printf(updater->arena, "CHECK%zu", number++);
    while (strstr(source->data, prefix));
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
    while ((*sharing = share_checks(arena, runs, updater->level)).needs_prefix) {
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
static bool all_pass(Arena *arena, const CheckedRuns *runs, const Text *source,
                     Diagnostics *diags) {
    for (size_t i = 0; i < runs->list.count; i++) {
        CheckedRun run = runs->list.items[i];
        run.job.text = source->data;
        run.job.length = source->length;
        if (!run_passes(arena, &run, diags))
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
        fingerprints_recognize(arena, mark.record, file);
    } else if (mark.format == MARK_WITHOUT_RECORD) {
        Diagnostics unheeded = diag_new(arena);
        bool is_current = mark.level == updater->level && all_pass(arena, runs, source, &unheeded);
        updater->needs_backup = first_format_recognize(arena, file, mark.level, is_current, fresh);
    } else {
        size_t count = test_file_strip(file);
        updater->needs_backup = count;
        if (count)
            diag_report(updater->diags, DIAG_NOTE, (SourceLoc){.file = updater->request.path},
                        "replacing %zu directive%s that update did not write", count,
                        count == 1 ? "" : "s");
    }
    return true;
}

static Text compose(const Updater *updater, const TestFile *file, const Sharing *sharing,
                    const CheckLines *fresh, WeaveMode mode) {
    Arena *arena = updater->arena;
    Weave weave = weave_lines(arena, file, fresh, mode);
    Text record = text_new(arena), composed = text_new(arena);
    for (size_t i = 0; i < weave.lines.count; i++)
        if (!weave.lines.items[i].is_left_out)
            fingerprints_append(&weave.lines.items[i].line, &record);
    Mark mark = {MARK_WITH_RECORD, updater->level, updater->request.edition, record.data};
    compose_test(&weave, sharing, mark_spell(arena, &mark), &composed);
    return composed;
}

static bool has_hand_written_lines(const TestFile *file) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (file->lines.items[i].directive && !file->lines.items[i].is_generated)
            return true;
    return false;
}

static bool rewrite(Updater *updater, CheckedRuns *runs, Text source, Text *out) {
    Arena *arena = updater->arena;
    for (size_t i = 0; i < runs->list.count; i++)
        if (!run_compile(arena, &updater->request, &runs->list.items[i], updater->diags))
            return false;
    Sharing sharing;
    if (!share_out(updater, runs, &source, &sharing))
        return false;
    CheckLines fresh = check_lines_of(arena, &sharing);
    TestFile file = test_file_read(arena, &source, runs);
    if (!recognize(updater, runs, &source, &fresh, &file))
        return false;
    *out = compose(updater, &file, &sharing, &fresh, WEAVE_BESIDE);
    updater->keeps_lines = has_hand_written_lines(&file);
    Diagnostics unheeded = diag_new(arena);
    if (updater->keeps_lines && !all_pass(arena, runs, out, &unheeded))
        *out = compose(updater, &file, &sharing, &fresh, WEAVE_INSTEAD);
    return true;
}

static bool confirm(const Updater *updater, const CheckedRuns *runs, const Text *source) {
    bool passes = all_pass(updater->arena, runs, source, updater->diags);
    if (!passes && updater->keeps_lines)
        diag_report(updater->diags, DIAG_NOTE, (SourceLoc){.file = updater->request.path},
                    "update never changes a hand-written directive: if one is the cause, mend or "
                    "delete it, and update again");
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
    if (request->level)
        update_level_find(request->level, &updater.level);
    if (!request->edition)
        updater.request.edition = mark.edition;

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
