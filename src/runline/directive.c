#include "runline/directive.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const keywords[] = {
    [LIT_RUN] = "RUN:",
    [LIT_DEFINE] = "DEFINE:",
    [LIT_REDEFINE] = "REDEFINE:",
    [LIT_REQUIRES] = "REQUIRES:",
    [LIT_UNSUPPORTED] = "UNSUPPORTED:",
    [LIT_XFAIL] = "XFAIL:",
    [LIT_ALLOW_RETRIES] = "ALLOW_RETRIES:",
};

const char *trimmed_copy(Arena *arena, const char *start, const char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return arena_strndup(arena, start, (size_t)(end - start));
}

/* Returns where the line's first keyword starts, or NULL. */
static const char *find_keyword(const char *line, const char *end, LitDirectiveKind *kind) {
    for (const char *at = line; (at = memchr(at, ':', (size_t)(end - at)));) {
        at++;
        size_t longest = 0; /* REDEFINE: ends as DEFINE: does */
        for (size_t i = 0; i < COUNT(keywords); i++) {
            size_t length = strlen(keywords[i]);
            if (length > longest && length <= (size_t)(at - line) &&
                memcmp(at - length, keywords[i], length) == 0) {
                longest = length;
                *kind = (LitDirectiveKind)i;
            }
        }
        if (longest)
            return at - longest;
    }
    return NULL;
}

/* Reads `%(line)`, `%(line+N)` or `%(line-N)`. Returns what follows it, or NULL. */
static const char *read_line_reference(const char *at, long long *offset) {
    static const char opening[] = "%(line";
    if (!string_starts_with(at, opening))
        return NULL;
    at += strlen(opening);
    *offset = 0;
    if (*at == ')')
        return at + 1;
    at += strspn(at, " ");
    if (*at != '+' && *at != '-')
        return NULL;
    const char *digits = at + 1 + strspn(at + 1, " ");
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || count > 9 || digits[count] != ')')
        return NULL;
    *offset = strtoll(digits, NULL, 10) * (*at == '-' ? -1 : 1);
    return digits + count + 1;
}

static void append_with_line_numbers(Text *out, const char *text, unsigned line) {
    while (*text) {
        long long offset;
        const char *after = read_line_reference(text, &offset);
        if (after) {
            text_printf(out, "%lld", line + offset);
        } else {
            after = strchrnul(text + 1, '%');
            text_append_bytes(out, text, (size_t)(after - text));
        }
        text = after;
    }
}

typedef struct {
    bool open; /* its last line ended in a backslash */
    size_t index;
    Text text;
} Continuation;

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    LitDirectives *directives;
    Continuation latest[COUNT(keywords)];
} Reader;

static bool is_definition(LitDirectiveKind kind) {
    return kind == LIT_DEFINE || kind == LIT_REDEFINE;
}

static bool is_in_script(LitDirectiveKind kind) {
    return kind == LIT_RUN || is_definition(kind);
}

static bool report_open(const Reader *reader, LitDirectiveKind kind) {
    diag_report(reader->diags, DIAG_ERROR,
                reader->directives->items[reader->latest[kind].index].loc,
                "this line ends in '\\', but no '%s' line continues it", keywords[kind]);
    return false;
}

/* A command keeps the spaces on both sides of a joint, a definition has one there, and a condition
 * keeps those before it. */
static void append_part(Continuation *current, LitDirectiveKind kind, const char *start,
                        const char *end, unsigned line) {
    Text *text = &current->text;
    if (current->open && kind == LIT_RUN)
        for (const char *at = start; at < end && (*at == ' ' || *at == '\t'); at++)
            text_append_char(text, *at);
    if (current->open && is_definition(kind)) {
        while (text->length && isspace((unsigned char)text->data[text->length - 1]))
            text_truncate(text, text->length - 1);
        text_append_char(text, ' ');
    }
    const char *part = trimmed_copy(text->arena, start, end);
    append_with_line_numbers(text, part, line);
    current->open = string_ends_with(part, "\\");
    text_truncate(text, text->length - current->open);
}

/* The text from `start` to `end` follows the keyword. */
static bool read_line(Reader *reader, LitDirectiveKind kind, SourceLoc loc, const char *start,
                      const char *end) {
    for (LitDirectiveKind other = 0; other < COUNT(keywords) && is_in_script(kind); other++)
        if (other != kind && is_in_script(other) && reader->latest[other].open)
            return report_open(reader, other);
    Continuation *current = &reader->latest[kind];
    if (current->open && is_definition(kind) && !*trimmed_copy(reader->arena, start, end))
        return report_open(reader, kind);
    if (!current->open) {
        *current =
            (Continuation){.index = reader->directives->count, .text = text_new(reader->arena)};
        vec_push(reader->arena, reader->directives, (LitDirective){.kind = kind, .loc = loc});
    }
    append_part(current, kind, start, end, loc.line);
    reader->directives->items[current->index].text = current->text.data;
    return true;
}

bool lit_directives_read(Arena *arena, const char *path, const char *source, size_t length,
                         Diagnostics *diags, LitDirectives *directives) {
    static const char end_marker[] = "END.";
    Reader reader = {.arena = arena, .diags = diags, .directives = directives};
    const char *limit = source + length;
    char line_end = memchr(source, '\n', length) ? '\n' : '\r';
    unsigned number = 1;
    for (const char *line = source, *end; line < limit; line = end + 1, number++) {
        end = memchr(line, line_end, (size_t)(limit - line));
        end = end ? end : limit;
        LitDirectiveKind kind = LIT_RUN;
        const char *keyword = find_keyword(line, end, &kind);
        const char *marker = memmem(line, (size_t)((keyword ? keyword : end) - line), end_marker,
                                    strlen(end_marker));
        if (marker && !*trimmed_copy(arena, marker + strlen(end_marker), end))
            break;
        if (marker || !keyword)
            continue;
        SourceLoc loc = {path, number, (unsigned)(keyword - line) + 1};
        if (!read_line(&reader, kind, loc, keyword + strlen(keywords[kind]), end))
            return false;
    }
    for (LitDirectiveKind kind = 0; kind < COUNT(keywords); kind++)
        if (reader.latest[kind].open)
            return report_open(&reader, kind);
    return true;
}
