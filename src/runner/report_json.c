#include "runner/report.h"

#include "support/json.h"

static void set_text(Arena *arena, json_t *object, const char *key, const char *text) {
    if (*text)
        json_object_set_new(object, key, json_text(arena, text));
}

static json_t *entry_json(Arena *arena, const ReportEntry *entry) {
    const TestOutcome *result = &entry->result;
    json_t *object = json_object();
    set_text(arena, object, "file", entry->test->name);
    set_text(arena, object, "verdict", verdict_facts(result->verdict)->name);
    json_object_set_new(object, "seconds", json_real(result->seconds));
    set_text(arena, object, "edition", result->edition);
    set_text(arena, object, "reason", result->reason);
    if (result->line)
        json_object_set_new(object, "line", json_integer(result->line));
    set_text(arena, object, "command", result->command);
    set_text(arena, object, "output", result->output);
    set_text(arena, object, "warnings", result->warnings);
    set_text(arena, object, "mend", entry->mend);
    set_text(arena, object, "repeat", entry->repeat);
    return object;
}

static json_t *reasons_json(Arena *arena, const RankedReasons *reasons) {
    json_t *list = json_array();
    for (size_t i = 0; i < reasons->count; i++) {
        json_t *object = json_object();
        set_text(arena, object, "reason", reasons->items[i].reason);
        json_object_set_new(object, "count", json_integer((json_int_t)reasons->items[i].count));
        json_array_append_new(list, object);
    }
    return list;
}

void report_json(const Report *report, Text *out) {
    json_t *root = json_object(), *tests = json_array();
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        json_object_set_new(root, tally_name(tally),
                            json_integer((json_int_t)report->tallies[tally]));
    json_object_set_new(root, "seconds", json_real(report->seconds));
    for (size_t i = 0; i < report->entries.count; i++)
        json_array_append_new(tests, entry_json(out->arena, &report->entries.items[i]));
    json_object_set_new(root, "tests", tests);
    RankedReasons reasons = report_undecided_reasons(report);
    if (reasons.count)
        json_object_set_new(root, "undecided_reasons", reasons_json(out->arena, &reasons));
    json_append(out, root);
}
