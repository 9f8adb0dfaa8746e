#include "runner/report.h"

#include "support/terminal.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

static const Style tally_styles[] = {[TALLY_PASSED] = STYLE_GREEN,
                                     [TALLY_FAILED] = STYLE_RED,
                                     [TALLY_SKIPPED] = STYLE_DIM,
                                     [TALLY_UNDECIDED] = STYLE_YELLOW};

/* Tools know the test by its absolute path; the reader, by the name that they gave. */
static const char *with_short_names(Arena *arena, const Test *test, const char *text) {
    Text out = text_new(arena);
    for (const char *found; (found = strstr(text, test->path)); text = found + strlen(test->path)) {
        text_append_bytes(&out, text, (size_t)(found - text));
        text_append(&out, test->name);
    }
    text_append(&out, text);
    return out.data;
}

static const char *command_for(Arena *arena, const StringVec *start, const char *more,
                               const Test *test) {
    StringVec words = {0};
    strings_append(arena, &words, start->items, start->count);
    words_split(arena, more, &words);
    vec_push(arena, &words,
             *test->name == '-' ? arena_printf(arena, "./%s", test->name) : test->name);
    return words_join(arena, &words);
}

static const char *mend_command(const Report *report, const Test *test, const TestOutcome *result) {
    if (!verdict_facts(result->verdict)->status || !result->remedy || !report->mend_command.count)
        return "";
    return command_for(report->arena, &report->mend_command,
                       result->remedy == REMEDY_ACCEPT ? "--accept" : "", test);
}

const ReportEntry *report_add(Report *report, const Test *test, const TestOutcome *result) {
    Arena *arena = report->arena;
    const VerdictFacts *facts = verdict_facts(result->verdict);
    ReportEntry entry = {test, *result,
                         facts->status ? command_for(arena, &report->repeat_command, "", test) : "",
                         mend_command(report, test, result)};
    entry.result.command = arena_strdup(arena, result->command);
    entry.result.reason = arena_strdup(arena, result->reason);
    entry.result.edition = arena_strdup(arena, result->edition);
    entry.result.output = with_short_names(arena, test, result->output);
    entry.result.warnings = with_short_names(arena, test, result->warnings);
    vec_push(arena, &report->entries, entry);
    report->tallies[facts->tally]++;
    report->status = status_worst(report->status, facts->status);
    return &vec_last(&report->entries);
}

void report_entry_text(const ReportEntry *entry, bool colour, Text *out) {
    const TestOutcome *result = &entry->result;
    const VerdictFacts *facts = verdict_facts(result->verdict);
    text_append_styled(out, colour, tally_styles[facts->tally], facts->label);
    text_printf(out, ": %s", entry->test->name);
    text_printf(out, *result->reason ? " (%s)\n" : "%s\n", result->reason);
    if (facts->status == STATUS_OK)
        return;
    if (result->line) {
        const char *line =
            arena_printf(out->arena, "RUN at line %u: %s", result->line, result->command);
        text_append_styled(out, colour, STYLE_DIM, line);
        text_append_char(out, '\n');
    }
    text_append(out, result->output);
    if (!string_ends_with(out->data, "\n"))
        text_append_char(out, '\n');
    if (*entry->mend) {
        text_append_styled(out, colour, STYLE_DIM,
                           result->remedy == REMEDY_ACCEPT
                               ? "more than spelling has changed; if that is right, mend with:"
                               : "mend with:");
        text_printf(out, " %s\n", entry->mend);
    }
    text_append_styled(out, colour, STYLE_DIM, "repeat with:");
    text_printf(out, " %s\n\n", entry->repeat);
}

static int compare_reasons(const void *left, const void *right) {
    const RankedReason *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->reason, b->reason);
}

RankedReasons report_undecided_reasons(const Report *report) {
    RankedReasons reasons = {0};
    for (size_t i = 0; i < report->entries.count; i++) {
        const TestOutcome *result = &report->entries.items[i].result;
        if (result->verdict != VERDICT_UNDECIDED)
            continue;
        size_t index = 0;
        while (index < reasons.count && !string_equal(reasons.items[index].reason, result->reason))
            index++;
        if (index == reasons.count)
            vec_push(report->arena, &reasons, (RankedReason){.reason = result->reason});
        reasons.items[index].count++;
    }
    if (reasons.count)
        qsort(reasons.items, reasons.count, sizeof *reasons.items, compare_reasons);
    return reasons;
}

void report_summary_text(const Report *report, bool colour, Text *out) {
    RankedReasons reasons = report_undecided_reasons(report);
    if (reasons.count && report->entries.count > 1) {
        text_append(out, "Why tests are undecided:\n");
        for (size_t i = 0; i < reasons.count; i++)
            text_printf(out, "%6zu  %s\n", reasons.items[i].count, reasons.items[i].reason);
    }
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        size_t count = report->tallies[tally];
        if (tally == TALLY_UNDECIDED && !count)
            continue;
        text_append(out, tally ? ", " : "");
        text_append_styled(out, colour && count, tally_styles[tally],
                           arena_printf(out->arena, "%zu %s", count, tally_name(tally)));
    }
    text_append_char(out, '\n');
}
