#include "support/diag.h"

#include "support/file.h"
#include "support/utf8.h"

#include <ctype.h>
#include <string.h>

/* Of a longer line, only the bytes on either side of the caret are quoted. */
enum { LONGEST_QUOTATION = 400, CONTEXT = 50 };

typedef struct {
    Text text;
    StringVec lines; /* as far as any has been asked for */
} Source;

static const struct {
    const char *label, *colour;
    Status status;
} kinds[] = {
    [DIAG_NOTE] = {"note", "\033[1;36m", STATUS_OK},
    [DIAG_WARNING] = {"warning", "\033[1;35m", STATUS_OK},
    [DIAG_ERROR] = {"error", "\033[1;31m", STATUS_ERROR},
    [DIAG_REFUSAL] = {"error", "\033[1;31m", STATUS_UNDECIDED},
};

Diagnostics diag_new(Arena *arena) {
    return (Diagnostics){.arena = arena};
}

void diag_report(Diagnostics *diags, DiagKind kind, SourceLoc loc, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(diags->arena, format, arguments);
    va_end(arguments);
    if (loc.file)
        loc.file = arena_strdup(diags->arena, loc.file);
    vec_push(diags->arena, &diags->list, (Diagnostic){kind, loc, message});
    diags->status = status_worst(diags->status, kinds[kind].status);
}

static Source *new_source(Diagnostics *diags, const char *file) {
    Source *source = ARENA_BOX(diags->arena, Source, .text = text_new(diags->arena));
    map_put(diags->arena, &diags->sources, file, source);
    return source;
}

void diag_add_source(Diagnostics *diags, const char *file, const char *bytes, size_t length) {
    text_append_bytes(&new_source(diags, file)->text, bytes, length);
}

/* Returns NULL when the file cannot be read or is shorter than that. */
static const char *find_line(Diagnostics *diags, SourceLoc loc) {
    Source *source = map_get(&diags->sources, loc.file);
    if (!source) {
        source = new_source(diags, loc.file);
        if (file_is_regular(loc.file))
            file_read(loc.file, &source->text);
    }
    const char *end = source->text.data + source->text.length;
    if (!source->lines.count)
        vec_push(diags->arena, &source->lines, source->text.data);
    while (source->lines.count < loc.line) {
        const char *last = vec_last(&source->lines);
        const char *newline = memchr(last, '\n', (size_t)(end - last));
        if (!newline)
            return NULL;
        vec_push(diags->arena, &source->lines, newline + 1);
    }
    const char *line = source->lines.items[loc.line - 1];
    return line < end ? line : NULL;
}

/* The first at or after `offset`. */
static size_t character_boundary(const char *line, size_t length, size_t offset) {
    const char *at = line;
    while (at < line + offset)
        utf8_take(&at, line + length);
    return (size_t)(at - line);
}

unsigned diag_utf16_column(Diagnostics *diags, SourceLoc loc) {
    enum { FIRST_OF_TWO_UNITS = 0x10000 };
    const char *line = loc.line && loc.column ? find_line(diags, loc) : NULL;
    if (!line)
        return loc.column;
    size_t length = strnlen(line, loc.column - 1);
    unsigned column = loc.column - (unsigned)length;
    for (const char *at = line + byte_order_mark_length(line, length); at < line + length;) {
        uint32_t code_point = utf8_take(&at, line + length);
        column += code_point >= FIRST_OF_TWO_UNITS && code_point != UTF8_MALFORMED ? 2 : 1;
    }
    return column;
}

static void quote_source(Diagnostics *diags, SourceLoc loc, bool colour, Text *out) {
    const char *line = find_line(diags, loc);
    if (!line)
        return;
    size_t length = strcspn(line, "\r\n"), caret = loc.column ? loc.column - 1 : 0;
    caret = caret < length ? caret : length;
    size_t start = byte_order_mark_length(line, length), end = length;
    bool is_cut = length > LONGEST_QUOTATION, is_cut_before = is_cut && caret > start + CONTEXT;
    if (is_cut_before)
        start = character_boundary(line, length, caret - CONTEXT);
    if (is_cut && caret + CONTEXT < length)
        end = character_boundary(line, length, caret + CONTEXT);

    text_append(out, is_cut_before ? "..." : "");
    /* A terminal would obey a control character. */
    for (size_t i = start; i < end; i++)
        text_append_char(out, iscntrl((unsigned char)line[i]) && line[i] != '\t' ? '?' : line[i]);
    text_printf(out, "%s\n%s", end < length ? "..." : "", is_cut_before ? "   " : "");
    for (const char *at = line + start; at < line + caret;)
        text_append_char(out, utf8_take(&at, line + length) == '\t' ? '\t' : ' ');
    text_append(out, colour ? "\033[1;32m^\033[0m\n" : "^\n");
}

void diag_render(Diagnostics *diags, bool colour, Text *out) {
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diagnostic *diagnostic = &diags->list.items[i];
        SourceLoc loc = diagnostic->loc;
        bool has_position = loc.file && loc.line;
        text_append(out, loc.file ? loc.file : "arcrepro");
        if (has_position)
            text_printf(out, ":%u:%u", loc.line, loc.column);
        text_printf(out, ": %s%s:%s %s\n", colour ? kinds[diagnostic->kind].colour : "",
                    kinds[diagnostic->kind].label, colour ? "\033[0m" : "", diagnostic->message);
        if (has_position)
            quote_source(diags, loc, colour, out);
    }
}
