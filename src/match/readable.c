#include "match/readable.h"

#include "match/nearest.h"
#include "match/report.h"
#include "support/utf8.h"

#include <sys/param.h>

enum {
    MOST_FAILURES = 3,
    GUTTER = 6,
    WIDEST_QUOTE = 150,
    QUOTE_LEAD = 60,                     /* bytes kept before the mark when a line is cut */
    MOST_COMPARISONS = 50 * 1000 * 1000, /* of a pattern's byte with a line's */
};

typedef struct {
    Arena *arena;
    Source *input;
    Printer out;
    const Event *event;
    Template *template;
} Explainer;

static size_t line_number(Source *source, const char *at) {
    return source_position(source, at).line;
}

/* Quotes a line, or the part of a long one that is near `focus`. Returns that part. */
static Span quote(Printer out, Source *source, size_t number, const char *focus) {
    Span whole = source_line(source, number), part = whole;
    if (span_length(whole) > WIDEST_QUOTE && focus && focus - whole.start > QUOTE_LEAD)
        part.start = focus - QUOTE_LEAD;
    part.end = part.start + MIN(span_length(part), WIDEST_QUOTE);
    text_printf(out.text, "%*zu |%s", GUTTER, number, part.start > whole.start ? "<" : " ");
    for (const char *at = part.start; at < part.end; at++)
        text_append_char(out.text, (char)((unsigned char)*at < ' ' ? ' ' : *at));
    text_append(out.text, part.end < whole.end ? "...\n" : "\n");
    return part;
}

static void quote_marked(Printer out, Source *source, Span range, const char *remark) {
    Span part = quote(out, source, line_number(source, range.start), range.start);
    range = (Span){MIN(range.start, part.end), MIN(range.end, part.end)};
    text_printf(out.text, "%*s | %*s", GUTTER, "", (int)utf8_count(part.start, range.start), "");
    printer_ink(out, INK_RED);
    text_append_char(out.text, '^');
    for (size_t i = utf8_count(range.start, range.end); i > 1; i--)
        text_append_char(out.text, '~');
    text_printf(out.text, " %s", remark);
    printer_ink(out, INK_RESET);
    text_append_char(out.text, '\n');
}

static void print_values(const Explainer *explainer) {
    const BindingVec *values = &explainer->event->substitutions;
    Map shown = {0};
    for (size_t i = 0; i < values->count; i++) {
        const char *value = report_substitution(explainer->arena, values->items[i]);
        if (!map_get(&shown, value))
            text_printf(explainer->out.text, "%*s = %s\n", GUTTER, "", value);
        map_put(explainer->arena, &shown, value, value);
    }
}

static void note(const Explainer *explainer, const char *at, const char *message) {
    source_headline(explainer->input, explainer->out, SEVERITY_NOTE, at, message);
}

/* The part of a line that the search could see. */
static Span searched_part(const Explainer *explainer, size_t number) {
    Span line = source_line(explainer->input, number), searched = explainer->event->searched;
    return (Span){MAX(line.start, searched.start), MIN(line.end, searched.end)};
}

static void show_difference(const Explainer *explainer, size_t number, const char *message) {
    Span line = searched_part(explainer, number);
    Deviation difference = template_compare(explainer->template, line);
    const char *remark = "differs in a regex, or in where the match may start or end";
    if (explainer->event->directive->kind == DIRECTIVE_EMPTY)
        remark = "expected an empty line";
    else if (!difference.expected && explainer->event->directive->kind == DIRECTIVE_DAG)
        remark = "taken by an earlier -DAG, or differs in a regex";
    else if (difference.expected && !*difference.expected)
        remark = "not expected";
    else if (difference.expected)
        remark = arena_printf(explainer->arena, "expected \"%s\"", difference.expected);
    Span marked = difference.expected ? difference.found : span_trim(line);
    note(explainer, marked.start, message);
    if (number > 1)
        quote(explainer->out, explainer->input, number - 1, NULL);
    quote_marked(explainer->out, explainer->input, marked, remark);
}

/* The first of the searched lines that needs the fewest edits, and fewer than `edits`; or 0. */
static size_t find_nearest(const Explainer *explainer, size_t edits) {
    Span searched = explainer->event->searched;
    size_t nearest = 0, comparisons = 0, last = line_number(explainer->input, searched.end);
    size_t weight = template_weight(explainer->template);
    for (size_t number = line_number(explainer->input, searched.start);
         number <= last && edits && comparisons < MOST_COMPARISONS; number++) {
        Span line = searched_part(explainer, number);
        size_t distance = template_distance(explainer->template, line);
        comparisons += span_length(line) * (weight + 1);
        if (distance < edits && !span_is_empty(line)) {
            edits = distance;
            nearest = number;
        }
    }
    return nearest;
}

/* The line on which a -NEXT, -SAME or -EMPTY had to match, or 0. */
static size_t required_line(const Explainer *explainer) {
    const Event *event = explainer->event;
    if (!directive_is_adjacent(event->directive->kind))
        return 0;
    size_t number = line_number(explainer->input, event->searched.start) +
                    (event->directive->kind != DIRECTIVE_SAME);
    bool exists = number <= line_number(explainer->input, event->searched.end) &&
                  source_line(explainer->input, number).start < explainer->input->text.end;
    return exists ? number : 0;
}

static void show_elsewhere(const Explainer *explainer, const char *at, const char *message) {
    note(explainer, at, message);
    quote(explainer->out, explainer->input, line_number(explainer->input, at), at);
}

static void explain_miss(const Explainer *explainer) {
    const Event *event = explainer->event;
    size_t required = required_line(explainer);
    /* A line is near if at least half of the pattern is in it. */
    size_t edits = template_weight(explainer->template) / 2 + 1;
    if (required) {
        show_difference(explainer, required, "this line had to match");
        edits = MIN(edits,
                    template_distance(explainer->template, searched_part(explainer, required)) / 2);
    }
    size_t nearest = event->kind == EVENT_WRONG_LINE ? 0 : find_nearest(explainer, edits);
    if (event->kind == EVENT_WRONG_LINE)
        show_elsewhere(explainer, event->range.start, "the pattern matches here instead");
    else if (nearest && required)
        show_elsewhere(explainer, searched_part(explainer, nearest).start, "this line is nearer");
    else if (nearest)
        show_difference(explainer, nearest, "the nearest line");
    else if (!required)
        show_elsewhere(explainer, event->searched.start,
                       "the search began here, and no line after it comes near");
}

static void explain(Explainer *explainer, const Settings *settings) {
    const Event *event = explainer->event;
    Source *checks = event->directive->source;
    Problem headline = report_headline(explainer->arena, event);
    source_headline(checks, explainer->out, SEVERITY_ERROR, headline.at, headline.message);
    quote(explainer->out, checks, line_number(checks, headline.at), headline.at);
    print_values(explainer);
    if (event->kind == EVENT_EXCLUDED) {
        note(explainer, event->range.start, "found here");
        quote_marked(explainer->out, explainer->input, event->range, "must not appear");
    } else if (event->kind != EVENT_INVALID) {
        explainer->template = template_new(explainer->arena, event, settings->ignore_case);
        explain_miss(explainer);
    }
}

void readable_print(const Outcome *outcome, const Settings *settings, Printer err) {
    Explainer explainer = {.arena = outcome->input->arena, .input = outcome->input, .out = err};
    size_t failures = 0;
    for (size_t i = 0; i < outcome->events.count; i++) {
        explainer.event = &outcome->events.items[i];
        if (event_is_failure(explainer.event) && ++failures <= MOST_FAILURES)
            explain(&explainer, settings);
    }
    if (failures > MOST_FAILURES)
        text_printf(err.text, "... and %zu more\n", failures - MOST_FAILURES);
}
