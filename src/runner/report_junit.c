#include "runner/report.h"

#include "support/path.h"
#include "support/utf8.h"

#include <string.h>

static bool is_barred_from_xml(uint32_t code_point) {
    return code_point < ' ' ? code_point != '\t' && code_point != '\n' && code_point != '\r'
                            : code_point == 0xfffe || code_point == 0xffff;
}

/* The length of the sequence that sets a colour here, or 0. */
static size_t colour_length(const char *at) {
    if (!string_starts_with(at, "\033["))
        return 0;
    size_t length = 2 + strspn(at + 2, "0123456789;");
    return at[length] == 'm' ? length + 1 : 0;
}

const char *report_printable(Arena *arena, const char *text) {
    Text out = text_new(arena);
    while (*text) {
        size_t colour = colour_length(text);
        if (!colour)
            text_append_char(&out, *text);
        text += colour ? colour : 1;
    }
    return utf8_sanitize(arena, out.data, is_barred_from_xml);
}

static const char *escaped(Arena *arena, const char *text, const char *special) {
    Text out = text_new(arena);
    for (const char *at = report_printable(arena, text); *at; at++)
        if (strchr(special, *at))
            text_printf(&out, "&#%d;", *at);
        else
            text_append_char(&out, *at);
    return out.data;
}

static const char *as_content(Arena *arena, const char *text) {
    return escaped(arena, text, "<>&\r");
}

static const char *as_attribute(Arena *arena, const char *text) {
    return escaped(arena, text, "<>&\"\t\n\r");
}

/* An undecided test is an <error>: it has not passed, and nothing was found wrong with it. */
static const char *const elements[] = {
    [TALLY_FAILED] = "failure", [TALLY_SKIPPED] = "skipped", [TALLY_UNDECIDED] = "error"};

static void append_case(const ReportEntry *entry, Text *out) {
    Arena *arena = out->arena;
    const char *name = entry->test->name;
    const VerdictFacts *facts = verdict_facts(entry->result.verdict);
    text_printf(out, "    <testcase classname=\"%s\" name=\"%s\" file=\"%s\" time=\"%.3f\"",
                as_attribute(arena, path_directory(arena, name)),
                as_attribute(arena, path_name(name)), as_attribute(arena, name),
                entry->result.seconds);
    const char *element = elements[facts->tally];
    if (!element) {
        text_append(out, "/>\n");
        return;
    }
    text_printf(out, ">\n      <%s message=\"%s\"", element,
                as_attribute(arena, entry->result.reason));
    if (facts->tally == TALLY_SKIPPED) {
        text_append(out, "/>");
    } else {
        Text details = text_new(arena);
        report_entry_text(entry, false, &details);
        text_printf(out, " type=\"%s\">%s</%s>", facts->name, as_content(arena, details.data),
                    element);
    }
    text_append(out, "\n    </testcase>\n");
}

void report_junit(const Report *report, Text *out) {
    text_printf(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                "  <testsuite name=\"arcrepro\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\" time=\"%.3f\">\n",
                report->entries.count, report->tallies[TALLY_FAILED],
                report->tallies[TALLY_UNDECIDED], report->tallies[TALLY_SKIPPED], report->seconds);
    for (size_t i = 0; i < report->entries.count; i++)
        append_case(&report->entries.items[i], out);
    text_append(out, "  </testsuite>\n</testsuites>\n");
}
