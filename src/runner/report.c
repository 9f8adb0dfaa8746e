#include "runner/report.h"

#include "support/terminal.h"
#include "support/words.h"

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

static const char *repeat_command(const Report *report, const Test *test) {
    StringVec words = {0};
    strings_append(report->arena, &words, report->repeat_command.items,
                   report->repeat_command.count);
    vec_push(report->arena, &words,
             *test->name == '-' ? arena_printf(report->arena, "./%s", test->name) : test->name);
    return words_join(report->arena, &words);
}

const ReportEntry *report_add(Report *report, const Test *test, const TestOutcome *result) {
    Arena *arena = report->arena;
    const VerdictFacts *facts = verdict_facts(result->verdict);
    ReportEntry entry = {test, *result, facts->status ? repeat_command(report, test) : ""};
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
    text_append_styled(out, colour, STYLE_DIM, "repeat with:");
    text_printf(out, " %s\n\n", entry->repeat);
}

void report_summary_text(const Report *report, bool colour, Text *out) {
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
