#include "match/source.h"

#include "match/lanes.h"

enum { TAB_STOP = 8 };

static const struct {
    const char *label, *ink;
} severities[] = {
    [SEVERITY_ERROR] = {"error: ", INK_RED},
    [SEVERITY_WARNING] = {"warning: ", INK_MAGENTA},
    [SEVERITY_NOTE] = {"note: ", INK_GREY},
    [SEVERITY_REMARK] = {"remark: ", INK_BLUE},
};

void printer_ink(Printer printer, const char *ink) {
    if (printer.colour)
        text_append(printer.text, ink);
}

Source *source_new(Arena *arena, const char *name, Span text) {
    return ARENA_BOX(arena, Source, .arena = arena, .name = name, .text = text);
}

static bool needs_look(const char *at) {
    return *at == '\t' || *at == '\r' || (*at == ' ' && byte_is_blank(at[1]));
}

/* The next byte that may have to change or go. A byte must follow `end`. */
static const char *skip_canonical(const char *at, const char *end) {
    for (; end - at >= LANE_COUNT; at += LANE_COUNT) {
        Lanes here = lanes_at(at), next = lanes_at(at + 1);
        unsigned first = lanes_first(
            lanes_equal(here, '\t') | lanes_equal(here, '\r') |
            (lanes_equal(here, ' ') & (lanes_equal(next, ' ') | lanes_equal(next, '\t'))));
        if (first < LANE_COUNT)
            return at + first;
    }
    while (at < end && !needs_look(at))
        at++;
    return at;
}

Source *source_canonical(const char *name, Text *text, bool keep_blanks) {
    char *out = text->data;
    for (const char *in = text->data, *end = in + text->length; in < end; in++) {
        size_t length = (size_t)(skip_canonical(in, end) - in);
        if (out != in)
            memmove(out, in, length);
        out += length;
        in += length;
        bool folds = !keep_blanks && byte_is_blank(*in);
        if (in < end && (folds ? !byte_is_blank(in[1]) : *in != '\r' || in[1] != '\n'))
            *out++ = (char)(folds ? ' ' : *in);
    }
    text_truncate(text, (size_t)(out - text->data));
    return source_new(text->arena, name, span_of_text(text));
}

size_t source_line_count(Source *source) {
    if (!source->line_starts.count) {
        vec_push(source->arena, &source->line_starts, source->text.start);
        Span rest = source->text;
        for (const char *newline; (newline = span_find_byte(rest, '\n'));) {
            rest.start = newline + 1;
            vec_push(source->arena, &source->line_starts, rest.start);
        }
    }
    return source->line_starts.count;
}

Span source_line(Source *source, size_t number) {
    bool is_last = number == source_line_count(source);
    const char **starts = source->line_starts.items;
    return (Span){starts[number - 1], is_last ? source->text.end : starts[number] - 1};
}

Position source_position(Source *source, const char *at) {
    size_t low = 0, high = source_line_count(source);
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (source->line_starts.items[middle] <= at)
            low = middle;
        else
            high = middle;
    }
    /* A lone CR restarts the column, though not the line. */
    const char *start = source->line_starts.items[low];
    const char *carriage_return = memrchr(start, '\r', (size_t)(at - start));
    return (Position){low + 1, (size_t)(at - (carriage_return ? carriage_return + 1 : start)) + 1};
}

void source_headline(Source *source, Printer printer, Severity severity, const char *at,
                     const char *message) {
    Position position = source_position(source, at);
    printer_ink(printer, INK_BOLD);
    text_printf(printer.text, "%s:%zu:%zu: ", source->name, position.line, position.column);
    printer_ink(printer, INK_RESET);
    printer_ink(printer, severities[severity].ink);
    text_append(printer.text, severities[severity].label);
    printer_ink(printer, INK_RESET INK_BOLD);
    text_printf(printer.text, "%s\n", message);
    printer_ink(printer, INK_RESET);
}

static size_t width_at(char byte, size_t column) {
    return byte == '\t' ? TAB_STOP - column % TAB_STOP : 1;
}

static void print_line(Text *out, Span line) {
    size_t column = 0;
    for (const char *at = line.start; at < line.end; at++)
        for (size_t width = width_at(*at, column); width; width--, column++)
            text_append_char(out, (char)(*at == '\t' ? ' ' : *at));
    text_append_char(out, '\n');
}

static void print_marker(Text *out, Span line, Span range) {
    size_t column = 0;
    for (const char *at = line.start; at <= range.start || (at < range.end && at < line.end);
         at++) {
        const char *mark = at < range.start ? " " : at == range.start ? "^" : "~";
        for (size_t width = at < line.end ? width_at(*at, column) : 1; width; width--, column++)
            text_append(out, mark);
    }
    text_append_char(out, '\n');
}

static bool is_ascii(Span span) {
    for (const char *at = span.start; at < span.end; at++)
        if (*at & 0x80)
            return false;
    return true;
}

void source_message(Source *source, Printer printer, Severity severity, Span range,
                    const char *message) {
    source_headline(source, printer, severity, range.start, message);
    const char *start = range.start - (source_position(source, range.start).column - 1);
    Span line = span_first_line((Span){start, source->text.end});
    print_line(printer.text, line);
    /* The width of other characters is unknown, and a misplaced marker misleads. */
    if (!is_ascii(line))
        return;
    printer_ink(printer, INK_GREEN);
    print_marker(printer.text, line, range);
    printer_ink(printer, INK_RESET);
}
