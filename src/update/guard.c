#include "update/guard.h"

#include "match/span.h"
#include "update/compile.h"

#include <string.h>

CheckedOutputs runs_outputs(Arena *arena, const CheckedRuns *runs) {
    CheckedOutputs outputs = {0};
    for (size_t i = 0; i < runs->list.count; i++) {
        CheckedOutput checked = {runs->list.items[i].options, .output = text_new(arena)};
        text_append(&checked.output, runs->list.items[i].ir);
        vec_push(arena, &outputs, checked);
    }
    return outputs;
}

/* The old lines would match a call in a comment, and the fresh ones would leave it out. */
static void blank_commented_calls(Text *output) {
    for (Span rest = span_of_text(output); !span_is_empty(rest);) {
        Span line = span_take_line(&rest);
        const char *comment = span_trim_left(line).start;
        if (*comment == ';' && span_find(line, "call "))
            memset(output->data + (comment - output->data), ' ', (size_t)(line.end - comment));
    }
}

static MendResult try_mending(Arena *arena, const UpdateRequest *request, const CheckedRuns *runs,
                              Diagnostics *diags) {
    MendRequest mending = {request->path, request->source, runs_outputs(arena, runs),
                           .function = request->function};
    for (size_t i = 0; i < mending.outputs.count; i++)
        blank_commented_calls(&mending.outputs.items[i].output);
    return mend_checks(arena, &mending, diags);
}

/* What the source's own edits account for. If we cannot lower it, that is nothing. */
static MendResult changes_by_source(Arena *arena, UpdateRequest ours, CheckedRuns runs) {
    Diagnostics unheeded = diag_new(arena);
    runs.list.items = arena_copy(arena, runs.list.items, runs.list.count * sizeof(CheckedRun));
    for (size_t i = 0; i < runs.list.count; i++) {
        runs.list.items[i].lines = (Map){0};
        if (!run_compile(arena, &ours, &runs.list.items[i], &unheeded))
            return (MendResult){0};
    }
    return try_mending(arena, &ours, &runs, &unheeded);
}

static size_t count_changes(const MendResult *result, unsigned line) {
    size_t count = 0;
    for (size_t i = 0; i < result->ownership_changes.count; i++)
        count += result->ownership_changes.items[i] == line;
    return count;
}

bool guard_ownership(Arena *arena, const UpdateRequest *request, const Edition *described,
                     const CheckedRuns *runs, Diagnostics *diags) {
    Diagnostics said = diag_new(arena);
    MendResult seen = try_mending(arena, request, runs, &said);
    if (!seen.ownership_changes.count)
        return true;
    UpdateRequest ours = *request;
    ours.compiler = NULL;
    ours.edition = described;
    MendResult excused = changes_by_source(arena, ours, *runs);
    bool holds = true;
    for (const Diagnostic *one = said.list.items; one < said.list.items + said.list.count; one++) {
        if (count_changes(&seen, one->loc.line) <= count_changes(&excused, one->loc.line))
            continue;
        diag_report(diags, DIAG_WARNING, one->loc, "%s", one->message);
        holds = false;
    }
    if (!holds) {
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = request->path}, MEND_ACCEPT_ADVICE);
        diags->status = status_worst(diags->status, STATUS_FINDING);
    }
    return holds;
}
