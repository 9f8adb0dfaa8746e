#include "support/diag.h"

#include "support/file.h"

#include <string.h>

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

static Text *new_source(Diagnostics *diags, const char *file) {
    Text *source = ARENA_NEW(diags->arena, Text);
    *source = text_new(diags->arena);
    map_put(diags->arena, &diags->sources, file, source);
    return source;
}

void diag_add_source(Diagnostics *diags, const char *file, const char *bytes, size_t length) {
    text_append_bytes(new_source(diags, file), bytes, length);
}

/* Returns NULL when the file cannot be read or is shorter than that. */
static const char *find_line(Diagnostics *diags, SourceLoc loc) {
    Text *source = map_get(&diags->sources, loc.file);
    if (!source) {
        source = new_source(diags, loc.file);
        if (file_is_regular(loc.file))
            file_read(loc.file, source);
    }
    const char *line = source->data, *end = source->data + source->length;
    for (unsigned number = 1; number < loc.line; number++) {
        line = memchr(line, '\n', (size_t)(end - line));
        if (!line)
            return NULL;
        line++;
    }
    return line < end ? line : NULL;
}

static void quote_source(Diagnostics *diags, SourceLoc loc, bool colour, Text *out) {
    const char *line = find_line(diags, loc);
    if (!line)
        return;
    size_t length = strcspn(line, "\r\n");
    text_append_bytes(out, line, length);
    text_append_char(out, '\n');
    for (size_t i = 0; i + 1 < loc.column && i < length; i++) {
        bool continues_character = ((unsigned char)line[i] & 0xC0) == 0x80;
        if (!continues_character)
            text_append_char(out, line[i] == '\t' ? '\t' : ' ');
    }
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
