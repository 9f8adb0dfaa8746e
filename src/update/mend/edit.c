#include "update/mend/edit.h"

typedef struct {
    Text text;
    const char *ending;
    bool is_line_open;
} Editor;

static void start_line(Editor *editor) {
    if (editor->is_line_open)
        text_append(&editor->text, editor->ending);
    editor->is_line_open = true;
}

/* What stands before a directive, without the comment that the directive opens. */
static Span code_before(Span lead) {
    Span code = span_trim_right(lead);
    if (span_length(code) && strchr(";#", code.end[-1]) && !span_find(code, "//"))
        code.end--;
    while (span_length(code) > 1 && code.end[-1] == '/' && code.end[-2] == '/')
        code.end -= span_length(code) > 2 && code.end[-3] == '/' ? 1 : 2;
    return span_trim_right(code);
}

/* Opens a comment on a line of its own, as the directive's line does. */
static void append_opening(Text *text, Span lead) {
    if (written_is_comment_opening(lead)) {
        span_append(text, lead);
        return;
    }
    span_append(text, (Span){lead.start, span_trim_left(lead).start});
    text_append(text, span_find(lead, "//") ? "// " : span_find_byte(lead, ';') ? "; " : "# ");
}

/* A pattern that its author has lined up with others keeps its column. */
static void append_directive(Text *text, const WrittenCheck *check, const MendedLine *line,
                             size_t count) {
    DirectiveKind kind = count > 1 ? DIRECTIVE_COUNT : line->kind;
    bool is_literal = check->directive.is_literal && !line->is_gained;
    size_t start = text->length;
    if (kind == check->directive.kind && count == check->directive.count &&
        is_literal == check->directive.is_literal && string_equal(line->prefix, check->prefix)) {
        span_append(text, (Span){check->name.start, check->pattern.start});
    } else {
        const char *suffix = directive_suffix(kind);
        text_printf(text, "%s%s%s", line->prefix, *suffix ? "-" : "", suffix);
        if (count > 1)
            text_printf(text, "-%zu", count);
        text_append(text, is_literal ? "{LITERAL}:" : ":");
        size_t column = (size_t)(check->pattern.start - check->name.start);
        do
            text_append(text, *line->pattern ? " " : "");
        while (*line->pattern && text->length - start < column);
    }
    text_append(text, line->pattern);
}

/* How many plain lines from this one on are the same. */
static size_t count_repeats(const MendedLine *line, const MendedLine *end) {
    size_t count = 1;
    while (line + count < end && line->kind == DIRECTIVE_PLAIN && line[count].kind == line->kind &&
           line[count].is_gained == line->is_gained &&
           string_equal(line[count].prefix, line->prefix) &&
           string_equal(line[count].pattern, line->pattern))
        count++;
    return count;
}

/* Returns whether anything is left of the line. */
static bool edit_line(Editor *editor, const WrittenLine *written, const MendedLines *lines) {
    const WrittenCheck *check = written->check;
    Text *text = &editor->text;
    bool has_lead = false;
    const MendedLine *end = lines->items + lines->count;
    for (const MendedLine *line = lines->items; line < end;) {
        size_t count = count_repeats(line, end);
        bool is_own = !line->is_gained && !has_lead;
        start_line(editor);
        if (is_own)
            span_append(text, check->lead);
        else
            append_opening(text, check->lead);
        append_directive(text, check, line, count);
        if (is_own)
            span_append(text, (Span){check->pattern.end, written->text.end});
        has_lead |= is_own;
        line += count;
    }
    if (!has_lead && !written_is_comment_opening(check->lead)) {
        start_line(editor);
        span_append(text, code_before(check->lead));
    }
    return editor->is_line_open;
}

Text edit_test(Arena *arena, const WrittenTest *test, const Map *merged, bool only_in_scope) {
    Editor editor = {text_new(arena), .ending = test->ending};
    span_append(&editor.text, test->byte_order_mark);
    for (size_t i = 0; i < test->lines.count; i++) {
        const WrittenLine *line = &test->lines.items[i];
        const MendedLines *lines = line->check && (line->check->is_in_scope || !only_in_scope)
                                       ? map_get_pointer(merged, line->check)
                                       : NULL;
        editor.is_line_open = false;
        if (!lines)
            span_append(&editor.text, line->text);
        if (!lines || edit_line(&editor, line, lines))
            span_append(&editor.text, line->ending);
    }
    return editor.text;
}
