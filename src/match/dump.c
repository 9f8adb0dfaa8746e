/* Each event becomes annotations: a marker over its range, and a note for each of its variables
 * and problems. An annotation is cut into one row for each input line that it covers, and the
 * rows are sorted by line. The filter then picks lines, with their context, and one pass prints
 * each picked line above its rows, and an ellipsis for the others. */
#include "match/dump.h"

#include "match/report.h"

#include <stdlib.h>
#include <sys/param.h>

enum { ELLIPSIS_LINES = 3, GUTTER_PADDING = 3 };

typedef struct {
    char lead;
    const char *ink, *note;
    bool is_error, is_good_match;
} Marker;

static const Marker markers[] = {
    [EVENT_FOUND] = {'^', INK_GREEN, NULL, false, true},
    [EVENT_ABSENT] = {'X', INK_GREEN, NULL, false, false},
    [EVENT_DISCARDED] = {'!', INK_CYAN, "discard: overlaps earlier match", false, false},
    [EVENT_NOT_FOUND] = {'X', INK_RED, "error: no match found", true, false},
    [EVENT_EXCLUDED] = {'!', INK_RED, "error: no match expected", true, false},
    [EVENT_WRONG_LINE] = {'!', INK_RED, "error: match on wrong line", true, false},
    [EVENT_INVALID] = {'X', INK_RED, "error: match failed for invalid pattern", true, false},
};

static const Marker guess_marker = {'?', INK_MAGENTA, "possible intended match", true, false};

/* Marks a range of the input, which may cover many lines. */
typedef struct {
    const Directive *directive;
    size_t ordinal; /* among the directive's annotations */
    const char *label;
    Marker marker;
    Position start, end;
} Annotation;

/* An annotation's share of one line. */
typedef struct {
    const Annotation *annotation;
    size_t line;
} Row;

typedef struct {
    Arena *arena;
    Source *input;
    const Settings *settings;
    Printer out;
    VEC(Annotation) annotations;
    Map totals;    /* a directive's place -> how many annotations it has */
    VEC(Row) rows; /* by line, then in the order of the events */
    size_t line_count;
    int gutter;
} Dump;

static void annotate(Dump *dump, const Event *event, Marker marker, Span range) {
    size_t *total = map_get_pointer(&dump->totals, event->directive->pattern.text.start);
    if (!total) {
        total = ARENA_NEW(dump->arena, size_t);
        map_put_pointer(dump->arena, &dump->totals, event->directive->pattern.text.start, total);
    }
    vec_push(dump->arena, &dump->annotations,
             (Annotation){.directive = event->directive,
                          .ordinal = (*total)++,
                          .marker = marker,
                          .start = source_position(dump->input, range.start),
                          .end = source_position(dump->input, range.end)});
}

static void add_note(Dump *dump, const Event *event, Span range, const char *note) {
    Marker marker = markers[event->kind];
    marker.note = note;
    if (span_is_empty(range))
        marker.lead = ' ';
    annotate(dump, event, marker, range);
}

static void add_event(Dump *dump, const Event *event) {
    Arena *arena = dump->arena;
    annotate(dump, event, markers[event->kind], event->range);
    if (event->kind == EVENT_WRONG_LINE && !dump->settings->verbose)
        return;
    Span start = span_at(event->range.start);
    for (size_t i = 0; i < event->problems.count; i++)
        add_note(dump, event, start, event->problems.items[i].message);
    for (size_t i = 0; i < event->substitutions.count; i++)
        add_note(dump, event, start, report_substitution(arena, event->substitutions.items[i]));
    for (size_t i = 0; i < event->captures.count; i++)
        add_note(dump, event, event->captures.items[i].text,
                 report_capture(arena, event->captures.items[i]));
    const char *guess = report_guess(arena, event);
    if (guess)
        annotate(dump, event, guess_marker, span_at(guess));
}

static const char *label_of(Dump *dump, const Annotation *annotation) {
    const Directive *directive = annotation->directive;
    Text label = text_new(dump->arena);
    text_printf(&label, "%s:", directive_abbreviation(directive));
    if (directive->implicit)
        text_printf(&label, "imp%u", directive->implicit);
    else
        text_printf(&label, "%zu",
                    source_position(directive->source, directive->pattern.text.start).line);
    if (*(const size_t *)map_get_pointer(&dump->totals, directive->pattern.text.start) > 1)
        text_printf(&label, "'%zu", annotation->ordinal);
    return label.data;
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->annotation > b->annotation) - (a->annotation < b->annotation);
}

static void lay_out(Dump *dump) {
    dump->line_count = source_line_count(dump->input);
    dump->line_count -= span_is_empty(source_line(dump->input, dump->line_count));
    size_t widest = strlen(arena_printf(dump->arena, "%zu", dump->line_count));
    for (size_t i = 0; i < dump->annotations.count; i++) {
        Annotation *annotation = &dump->annotations.items[i];
        annotation->label = label_of(dump, annotation);
        widest = MAX(widest, strlen(annotation->label));
        Position start = annotation->start, end = annotation->end;
        size_t last = end.line - (end.line > start.line && end.column == 1);
        for (size_t line = start.line; line <= last; line++)
            vec_push(dump->arena, &dump->rows, (Row){annotation, line});
        dump->line_count = MAX(dump->line_count, last);
    }
    dump->gutter = (int)widest + GUTTER_PADDING;
    if (dump->rows.count)
        qsort(dump->rows.items, dump->rows.count, sizeof(Row), compare_rows);
}

static bool passes_filter(DumpFilter filter, Row row) {
    bool is_first = row.line == row.annotation->start.line;
    return filter == FILTER_ANNOTATION_FULL ||
           (is_first && (filter == FILTER_ANNOTATION || row.annotation->marker.is_error));
}

/* For each line, whether the filter and its context ask for it. */
static bool *choose_lines(const Dump *dump) {
    bool *chosen = ARENA_ARRAY(dump->arena, bool, dump->line_count + 1);
    DumpFilter filter = dump->settings->dump_filter;
    size_t context = dump->settings->dump_context, next = 1;
    if (filter == FILTER_ALL)
        return memset(chosen, true, dump->line_count + 1);
    for (size_t i = 0; i < dump->rows.count; i++) {
        Row row = dump->rows.items[i];
        if (!passes_filter(filter, row))
            continue;
        next = MAX(next, row.line - MIN(row.line, context));
        for (; next <= MIN(row.line + context, dump->line_count); next++)
            chosen[next] = true;
    }
    return chosen;
}

/* Whether the row marks a column of its line. */
static bool covers(Row row, size_t column) {
    Position start = row.annotation->start, end = row.annotation->end;
    if (row.line == start.line && column <= start.column)
        return column == start.column;
    return row.line < end.line || column < end.column;
}

static bool is_matched(const Row *rows, size_t count, size_t column) {
    for (size_t i = 0; i < count; i++)
        if (rows[i].annotation->marker.is_good_match && covers(rows[i], column))
            return true;
    return false;
}

/* A space stands for the newline. Under -v, text that nothing matched gets a background. */
static size_t print_line(const Dump *dump, size_t number, const Row *rows, size_t count) {
    Printer out = dump->out;
    Span line = source_line(dump->input, number);
    size_t width = span_length(line) + (line.end < dump->input->text.end);
    printer_ink(out, INK_GREY);
    text_printf(out.text, "%*zu: ", dump->gutter, number);
    printer_ink(out, INK_RESET INK_BOLD);
    bool shades = out.colour && dump->settings->verbose, was_matched = false;
    printer_ink(out, shades ? INK_ON_CYAN : "");
    for (size_t i = 0; i < width; i++) {
        if (shades && is_matched(rows, count, i + 1) != was_matched) {
            was_matched = !was_matched;
            printer_ink(out, was_matched ? INK_RESET : INK_ON_CYAN);
        }
        text_append_char(out.text, (char)(i < span_length(line) ? line.start[i] : ' '));
    }
    printer_ink(out, INK_RESET);
    text_append_char(out.text, '\n');
    return width;
}

static void print_row(const Dump *dump, Row row, size_t width) {
    const Annotation *annotation = row.annotation;
    bool is_first = row.line == annotation->start.line;
    Text *text = dump->out.text;
    size_t column = is_first ? annotation->start.column : 1;
    printer_ink(dump->out, annotation->marker.ink);
    text_printf(text, "%-*s  %*c", dump->gutter, annotation->label, (int)column,
                is_first ? annotation->marker.lead : '~');
    for (column++; column <= width && covers(row, column); column++)
        text_append_char(text, '~');
    if (is_first && annotation->marker.note)
        text_printf(text, "%*s %s", (int)(MAX(width + 1, column) - column), "",
                    annotation->marker.note);
    text_append_char(text, '\n');
    printer_ink(dump->out, INK_RESET);
}

/* Moves `row` past the rows of lines before `line`. */
static size_t skip_rows(const Dump *dump, size_t row, size_t line) {
    while (row < dump->rows.count && dump->rows.items[row].line < line)
        row++;
    return row;
}

static void print_lines(const Dump *dump, size_t line, size_t end, size_t row) {
    for (; line < end; line++) {
        size_t next = skip_rows(dump, row, line + 1);
        size_t width =
            print_line(dump, line, next > row ? &dump->rows.items[row] : NULL, next - row);
        for (; row < next; row++)
            print_row(dump, dump->rows.items[row], width);
    }
}

static void print_ellipsis(const Dump *dump) {
    for (int i = 0; i < ELLIPSIS_LINES; i++) {
        printer_ink(dump->out, INK_GREY);
        text_printf(dump->out.text, "%*s", dump->gutter, ".");
        printer_ink(dump->out, INK_RESET);
        text_append_char(dump->out.text, '\n');
    }
}

void dump_print(const Outcome *outcome, const Settings *settings, Printer err) {
    Dump dump = {
        .arena = outcome->input->arena, .input = outcome->input, .settings = settings, .out = err};
    for (size_t i = 0; i < outcome->events.count; i++)
        add_event(&dump, &outcome->events.items[i]);
    lay_out(&dump);
    text_printf(err.text,
                "\nInput file: %s\nCheck file: %s\n\n"
                "-dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n",
                outcome->input->name, settings->check_file);
    printer_ink(err, INK_BOLD INK_RESET);
    const bool *chosen = choose_lines(&dump);
    for (size_t line = 1, end = 1, row = 0; line <= dump.line_count; line = end) {
        while (end <= dump.line_count && chosen[end] == chosen[line])
            end++;
        size_t next = skip_rows(&dump, row, end);
        /* An ellipsis is used only where it saves room. */
        if (chosen[line] || end - line + next - row <= ELLIPSIS_LINES)
            print_lines(&dump, line, end, row);
        else
            print_ellipsis(&dump);
        row = next;
    }
    text_append(err.text, ">>>>>>\n");
}

void dump_print_help(Printer out) {
    static const struct {
        const char *sign, *meaning;
    } legend[] = {
        {"L:", "input line L; a space at its end stands for the newline"},
        {"T:L", "the directive of kind T on line L of the check file"},
        {"T:impI", "the I-th --implicit-check-not pattern"},
        {"T:L'N", "that directive's annotation N, counting from 0"},
        {"^~~", "a good match (with -v)"},
        {"!~~", "a match that is excluded, on the wrong line, or discarded (with -vv)"},
        {"X~~", "text that was searched without a match"},
        {"?", "a guess at what the pattern was meant to match"},
        {"...", "lines that -dump-input-filter and -dump-input-context leave out"},
        {"colors", "green success, red error, magenta guess, cyan discarded or unmatched"},
    };
    text_append(out.text, "The following description was requested by -dump-input=help to\n"
                          "explain the marks in the input dump. -v and -vv add more of them.\n\n");
    for (size_t i = 0; i < COUNT(legend); i++) {
        text_append(out.text, "  - ");
        printer_ink(out, INK_BOLD);
        text_printf(out.text, "%-7s", legend[i].sign);
        printer_ink(out, INK_RESET);
        text_printf(out.text, "%s\n", legend[i].meaning);
    }
}
