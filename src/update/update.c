/* New lines move the code, and __LINE__ carries that into the IR. So the test is compiled and
 * rewritten until it stands still, and the last round's IR is what the result is tried on. */
#include "update/update.h"

#include "support/words.h"
#include "update/compile.h"
#include "update/compose.h"

enum { FORMAT = 1, MOST_ROUNDS = 5 };

static const char *const level_names[] = {[UPDATE_EXACT] = "exact", [UPDATE_ARC] = "arc"};

typedef struct {
    Arena *arena;          /* of the current round */
    UpdateRequest request; /* with its level and edition settled */
    UpdateLevel level;
    bool was_marked;
    Diagnostics *diags;
} Updater;

static bool read_setting(Updater *updater, const char *setting) {
    UpdateRequest *request = &updater->request;
    Span value = span_of(setting);
    if (span_take(&value, "format="))
        return string_equal(value.start, arena_printf(updater->arena, "%d", FORMAT));
    if (span_take(&value, "level=")) {
        request->level = request->level ? request->level : value.start;
        return words_find_choice("exact|arc", value.start, NULL);
    }
    if (!span_take(&value, "as="))
        return false;
    request->edition = request->edition ? request->edition : edition_find(value.start);
    return request->edition != NULL;
}

static bool read_mark(Updater *updater) {
    const char *mark = strstr(updater->request.source.data, UPDATE_MARK " format=");
    updater->was_marked = mark != NULL;
    if (!mark)
        return true;
    mark += strlen(UPDATE_MARK " ");
    char *rest = arena_strndup(updater->arena, mark, strcspn(mark, "\r\n"));
    for (const char *setting; (setting = strsep(&rest, " "));)
        if (*setting && !read_setting(updater, setting)) {
            diag_report(updater->diags, DIAG_ERROR, (SourceLoc){.file = updater->request.path},
                        "its checks were written with '%s', which this release does not know",
                        setting);
            return false;
        }
    return true;
}

static const char *spell_mark(const Updater *updater) {
    Text mark = text_new(updater->arena);
    text_printf(&mark, UPDATE_MARK " format=%d level=%s", FORMAT, level_names[updater->level]);
    if (updater->request.edition != edition_default())
        text_printf(&mark, " as=%s", updater->request.edition->name);
    return mark.data;
}

static bool give_own_prefix(const Updater *updater, const CheckedRuns *runs, const CheckedRun *run,
                            Text *source) {
    const char *prefix;
    size_t number = (size_t)(run - runs->list.items) + 1;
    do
        prefix = arena_printf(updater->arena, "CHECK%zu", number++);
    while (strstr(source->data, prefix));
    Text edited = text_new(updater->arena);
    if (!test_file_add_prefix(source, run, prefix, &edited)) {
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
static bool share_out(const Updater *updater, CheckedRuns *runs, Text *source, Sharing *sharing) {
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

static bool rewrite(Updater *updater, CheckedRuns *runs, Text source, Text *out) {
    Arena *arena = updater->arena;
    for (size_t i = 0; i < runs->list.count; i++)
        if (!run_compile(arena, &updater->request, &runs->list.items[i], updater->diags))
            return false;
    Sharing sharing;
    if (!share_out(updater, runs, &source, &sharing))
        return false;
    TestFile file = test_file_read(arena, &source, runs);
    if (!updater->was_marked && file.removed_count)
        diag_report(updater->diags, DIAG_NOTE, (SourceLoc){.file = updater->request.path},
                    "replacing %zu directive%s that update did not write", file.removed_count,
                    file.removed_count == 1 ? "" : "s");
    updater->was_marked = true;
    compose_test(&file, &sharing, spell_mark(updater), out);
    return true;
}

static bool all_pass(const Updater *updater, const CheckedRuns *runs) {
    for (size_t i = 0; i < runs->list.count; i++)
        if (!run_passes(updater->arena, &runs->list.items[i], updater->diags))
            return false;
    return true;
}

typedef enum { ROUND_FAILED, ROUND_CHANGED, ROUND_SETTLED } RoundEnd;

static RoundEnd run_round(Updater *updater, const Text *source, bool is_first, Text *updated) {
    size_t reported = updater->diags->list.count;
    CheckedRuns runs;
    if (!runs_find(updater->arena, &updater->request, source, updater->diags, &runs))
        return ROUND_FAILED;
    if (!is_first)
        updater->diags->list.count = reported; /* the same warnings as before */
    Text composed = text_new(updater->arena);
    if (!rewrite(updater, &runs, *source, &composed))
        return ROUND_FAILED;
    if (string_equal(source->data, composed.data))
        return all_pass(updater, &runs) ? ROUND_SETTLED : ROUND_FAILED;
    text_append_bytes(updated, composed.data, composed.length);
    return ROUND_CHANGED;
}

bool update_test(Arena *arena, const UpdateRequest *request, Diagnostics *diags, Text *updated) {
    SourceLoc whole_file = {.file = request->path};
    if (strlen(request->source.data) != request->source.length) {
        diag_report(diags, DIAG_ERROR, whole_file, "it holds a NUL byte, so it is not UTF-8 text");
        return false;
    }
    Updater updater = {arena, *request, .diags = diags};
    if (!read_mark(&updater))
        return false;
    if (updater.request.level && string_equal(updater.request.level, level_names[UPDATE_ARC]))
        updater.level = UPDATE_ARC;
    if (!updater.request.edition)
        updater.request.edition = edition_default();

    *updated = request->source;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        Text next = text_new(arena);
        updater.arena = arena_create();
        RoundEnd end = run_round(&updater, updated, round == 0, &next);
        arena_destroy(updater.arena);
        if (end != ROUND_CHANGED)
            return end == ROUND_SETTLED;
        *updated = next;
    }
    diag_report(diags, DIAG_REFUSAL, whole_file, "its IR changes whenever its checks are written");
    return false;
}
