#include "match/report.h"

#include <sys/param.h>

enum {
    GUESS_WINDOW = 4096, /* bytes of input */
    /* A guess is scored in hundredths of an edit; each line skipped adds one. */
    SCORE_PER_EDIT = 100,
    WORST_GUESS = 50 * SCORE_PER_EDIT,
};

static bool expects_match(const Event *event) {
    return event->directive->kind != DIRECTIVE_NOT;
}

static bool has_match(const Event *event) {
    return event->kind != EVENT_ABSENT && event->kind != EVENT_NOT_FOUND &&
           event->kind != EVENT_INVALID;
}

static Span skipped_text(const Event *event) {
    return (Span){event->searched.start, event->range.start};
}

static const char *describe_search(Arena *arena, const Event *event) {
    const Directive *directive = event->directive;
    Text text = text_new(arena);
    text_printf(&text, "%s: %s string %sfound in input", directive_name(arena, directive),
                expects_match(event) ? "expected" : "excluded", has_match(event) ? "" : "not ");
    if (directive->count > 1)
        text_printf(&text, " (%u out of %u)", event->repetition, directive->count);
    return text.data;
}

static const char *describe_wrong_line(Arena *arena, const Event *event) {
    const Directive *directive = event->directive;
    const char *fault = "is on the same line as previous match";
    if (directive->kind == DIRECTIVE_SAME)
        fault = "is not on the same line as the previous match";
    else if (matcher_count_line_breaks(skipped_text(event)))
        fault = "is not on the line after the previous match";
    return arena_printf(arena, "%s-%s: %s", directive->prefix, directive_suffix(directive->kind),
                        fault);
}

Problem report_headline(Arena *arena, const Event *event) {
    if (event->kind == EVENT_INVALID)
        return event->problems.items[0];
    return (Problem){event->directive->pattern.text.start, event->kind == EVENT_WRONG_LINE
                                                               ? describe_wrong_line(arena, event)
                                                               : describe_search(arena, event)};
}

static bool is_printable(char byte) {
    return byte >= ' ' && byte <= '~';
}

static void append_escaped(Text *out, Span text) {
    for (const char *at = text.start; at < text.end; at++) {
        if (*at == '\\' || *at == '"' || *at == '\t' || *at == '\n')
            text_printf(out, "\\%c", *at == '\t' ? 't' : *at == '\n' ? 'n' : *at);
        else if (is_printable(*at))
            text_append_char(out, *at);
        else
            text_printf(out, "\\%03o", (unsigned char)*at);
    }
}

const char *report_substitution(Arena *arena, Binding substitution) {
    bool needs_escapes = false;
    for (const char *at = substitution.text.start; at < substitution.text.end; at++)
        needs_escapes |= !is_printable(*at) || *at == '"';
    Text text = text_new(arena);
    text_append(&text, "with \"");
    append_escaped(&text, substitution.piece->text);
    text_append(&text, "\" equal to \"");
    (needs_escapes ? append_escaped : span_append)(&text, substitution.text);
    text_append(&text, needs_escapes ? "\" (escaped value)" : "\"");
    return text.data;
}

const char *report_capture(Arena *arena, Binding capture) {
    Span name = piece_defined_variable(capture.piece)->name;
    return arena_printf(arena, "captured var \"%.*s\"", SPAN_ARGUMENTS(name));
}

/* FileCheck compares the input with the pattern written as one regex, values left out. */
static Span spell_for_guess(Arena *arena, const Pattern *pattern) {
    if (pattern->count == 1 && pattern->pieces->kind == PIECE_TEXT)
        return pattern->text;
    Text text = text_new(arena);
    for (const Piece *piece = pattern->pieces; piece < pattern->pieces + pattern->count; piece++) {
        if (piece->kind == PIECE_BACKREFERENCE) {
            text_printf(&text, "\\%u", piece->group);
        } else if (piece->kind == PIECE_TEXT) {
            for (const char *at = piece->text.start; at < piece->text.end; at++) {
                text_append(&text, strchr("()^$|*+?.[]\\{}", *at) ? "\\" : "");
                text_append_char(&text, *at);
            }
        } else {
            text_append(&text, piece->group ? "(" : "");
            if (piece->regex)
                span_append(&text, piece->regex->source);
            text_append(&text, piece->group ? ")" : "");
        }
    }
    return span_of_text(&text);
}

const char *report_guess(Arena *arena, const Event *event) {
    if (has_match(event) || !expects_match(event))
        return NULL;
    Span wanted = spell_for_guess(arena, &event->directive->pattern), text = event->range;
    const char *best = NULL, *end = text.start + MIN(span_length(text), GUESS_WINDOW);
    size_t best_score = WORST_GUESS, lines = 0;
    for (const char *at = text.start; at < end; at++) {
        lines += *at == '\n';
        if (byte_is_blank(*at))
            continue;
        Span here = {at, at + MIN(span_length(wanted), (size_t)(text.end - at))};
        const char *newline = span_find_byte(here, '\n');
        here.end = newline ? newline : here.end;
        size_t edits = span_distance(here, wanted, best_score / SCORE_PER_EDIT + 1);
        if (edits * SCORE_PER_EDIT + lines < best_score) {
            best_score = edits * SCORE_PER_EDIT + lines;
            best = at;
        }
    }
    return best == text.start ? NULL : best;
}

typedef struct {
    Arena *arena;
    Source *input;
    Printer err;
} Reporter;

static void note(const Reporter *reporter, Span range, const char *message) {
    if (range.start)
        source_message(reporter->input, reporter->err, SEVERITY_NOTE, range, message);
}

static void print_search(const Reporter *reporter, const Event *event) {
    Arena *arena = reporter->arena;
    const Directive *directive = event->directive;
    Span start = span_at(event->range.start);
    for (size_t i = 0; i < event->problems.count; i++)
        source_message(directive->source, reporter->err, SEVERITY_ERROR,
                       span_at(event->problems.items[i].at), event->problems.items[i].message);
    if (!event->problems.count) {
        source_message(directive->source, reporter->err,
                       has_match(event) == expects_match(event) ? SEVERITY_REMARK : SEVERITY_ERROR,
                       span_at(directive->pattern.text.start), describe_search(arena, event));
        note(reporter, has_match(event) ? event->range : start,
             has_match(event) ? "found here" : "scanning from here");
    }
    for (size_t i = 0; i < event->substitutions.count; i++)
        note(reporter, start, report_substitution(arena, event->substitutions.items[i]));
    for (size_t i = 0; i < event->captures.count; i++)
        note(reporter, event->captures.items[i].text,
             report_capture(arena, event->captures.items[i]));
    note(reporter, span_at(report_guess(arena, event)), "possible intended match here");
    if (event->kind == EVENT_DISCARDED)
        note(reporter, event->overlapped, "match discarded, overlaps earlier DAG match here");
}

static void print_wrong_line(const Reporter *reporter, const Event *event) {
    Problem headline = report_headline(reporter->arena, event);
    source_message(event->directive->source, reporter->err, SEVERITY_ERROR, span_at(headline.at),
                   headline.message);
    Span skipped = skipped_text(event);
    note(reporter, span_at(skipped.end), "'next' match was here");
    note(reporter, span_at(skipped.start), "previous match ended here");
    if (event->directive->kind != DIRECTIVE_SAME && matcher_count_line_breaks(skipped)) {
        skipped.start = span_first_line(skipped).end;
        if (!span_take(&skipped, "\r\n") && !span_take(&skipped, "\n\r"))
            skipped.start++;
        note(reporter, span_at(skipped.start), "non-matching line after previous match is here");
    }
}

void report_print(const Outcome *outcome, const Settings *settings, Printer err) {
    Reporter reporter = {outcome->input->arena, outcome->input, err};
    bool shows_remarks = settings->verbose && settings->dump == DUMP_NEVER;
    for (size_t i = 0; i < outcome->events.count; i++) {
        const Event *event = &outcome->events.items[i];
        if (shows_remarks || (event_is_failure(event) && event->kind != EVENT_WRONG_LINE))
            print_search(&reporter, event);
        if (event->kind == EVENT_WRONG_LINE)
            print_wrong_line(&reporter, event);
    }
}
