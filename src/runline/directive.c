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

static bool ends_directives(Arena *arena, const char *line, const char *end) {
    static const char marker[] = "END.";
    const char *found = memmem(line, (size_t)(end - line), marker, strlen(marker));
    return found && !*trimmed_copy(arena, found + strlen(marker), end);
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

/* If the text ends in a backslash, puts one space in its place. */
static bool open_continuation(Text *text) {
    if (!string_ends_with(text->data, "\\"))
        return false;
    size_t length = text->length - 1;
    while (length && isspace((unsigned char)text->data[length - 1]))
        length--;
    text_truncate(text, length);
    text_append_char(text, ' ');
    return true;
}

typedef struct {
    bool open; /* its last line ended in a backslash */
    size_t index;
    Text text;
} Continuation;

bool lit_directives_read(Arena *arena, const char *path, const char *source, size_t length,
                         Diagnostics *diags, LitDirectives *directives) {
    Continuation latest[COUNT(keywords)] = {0};
    const char *limit = source + length;
    char line_end = memchr(source, '\n', length) ? '\n' : '\r';
    unsigned number = 1;
    for (const char *line = source, *end; line < limit; line = end + 1, number++) {
        end = memchr(line, line_end, (size_t)(limit - line));
        end = end ? end : limit;
        LitDirectiveKind kind;
        const char *keyword = find_keyword(line, end, &kind);
        if (!keyword && ends_directives(arena, line, end))
            break;
        if (!keyword)
            continue;
        Continuation *current = &latest[kind];
        if (!current->open) {
            *current = (Continuation){.index = directives->count, .text = text_new(arena)};
            SourceLoc loc = {path, number, (unsigned)(keyword - line) + 1};
            vec_push(arena, directives, (LitDirective){.kind = kind, .loc = loc});
        }
        const char *text = trimmed_copy(arena, keyword + strlen(keywords[kind]), end);
        append_with_line_numbers(&current->text, text, number);
        current->open = open_continuation(&current->text);
        directives->items[current->index].text = current->text.data;
    }
    for (size_t kind = 0; kind < COUNT(keywords); kind++)
        if (latest[kind].open) {
            diag_report(diags, DIAG_ERROR, directives->items[latest[kind].index].loc,
                        "this line ends in '\\', but no '%s' line continues it", keywords[kind]);
            return false;
        }
    return true;
}
