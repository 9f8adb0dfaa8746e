#include "update/listing.h"

#include "ir/spelling.h"
#include "match/span.h"
#include "support/map.h"

static const char *without_comment(Arena *arena, const char *line) {
    const char *end = line;
    while (*end && *end != ';')
        end = *end == '"' ? spelling_skip_quoted(end) : end + 1;
    Span code = span_trim(span_first_line((Span){line, end}));
    return arena_strndup(arena, code.start, span_length(code));
}

static void add_token(Arena *arena, ListingLine *line, ListingTokenKind kind, Span text) {
    vec_push(arena, &line->tokens,
             (ListingToken){kind, arena_strndup(arena, text.start, span_length(text))});
}

/* Numbered types and values are spelled alike, but only a type is followed by a star. */
static bool names_type(const Map *types, Span name) {
    return byte_is_digit(*name.start) ? *name.end == '*'
                                      : map_get_bytes(types, name.start, span_length(name)) != NULL;
}

static void cut_into_tokens(Arena *arena, const Map *types, ListingLine *line) {
    const char *pending = line->text;
    if (line->is_label) {
        pending = spelling_skip_name(line->text);
        add_token(arena, line, TOKEN_LOCAL, (Span){line->text, pending});
    }
    for (const char *at = pending; *at;) {
        char sigil = *at;
        at = sigil == '"' ? spelling_skip_quoted(at) : at + 1;
        bool is_number = (sigil == '#' || sigil == '!') && byte_is_digit(*at);
        if (!is_number && sigil != '%' && sigil != '@')
            continue;
        Span name = {at, spelling_skip_name(at)};
        at = name.end;
        if (span_is_empty(name) || (sigil == '%' && names_type(types, name)))
            continue;
        add_token(arena, line, TOKEN_TEXT, (Span){pending, name.start});
        if (is_number)
            add_token(arena, line, TOKEN_REGEX, span_of("[0-9]+"));
        else
            add_token(arena, line, sigil == '%' ? TOKEN_LOCAL : TOKEN_GLOBAL, name);
        pending = at;
    }
    add_token(arena, line, TOKEN_TEXT, span_of(pending));
}

static ListingLine read_line(Arena *arena, const Map *types, const char *raw) {
    ListingLine line = {.text = without_comment(arena, raw)};
    line.is_comment = !*line.text && strchr(raw, ';');
    line.is_label = string_equal(spelling_skip_name(line.text), ":");
    cut_into_tokens(arena, types, &line);
    const ListingToken *tokens = line.tokens.items;
    if (line.is_label)
        line.defined = tokens[0].text;
    else if (line.tokens.count > 2 && strlen(tokens[0].text) == 1 &&
             string_starts_with(tokens[2].text, " = "))
        line.defined = tokens[1].text;
    return line;
}

static ListingFunction *begin_function(Arena *arena, Listing *listing, const char *head) {
    const char *name = strchr(head, '@') + 1;
    const char *spelling = arena_strndup(arena, name, (size_t)(spelling_skip_name(name) - name));
    vec_push(arena, &listing->functions,
             (ListingFunction){.spelling = spelling, .symbol = spelling_unquote(arena, spelling)});
    return &vec_last(&listing->functions);
}

Listing listing_read(Arena *arena, const char *ir) {
    Listing listing = {0};
    Map types = {0};
    ListingFunction *open = NULL;
    char *rest = arena_strdup(arena, ir);
    for (const char *raw; (raw = strsep(&rest, "\n"));) {
        if (!open && string_starts_with(raw, "define ") && strchr(raw, '@'))
            open = begin_function(arena, &listing, raw);
        if (open) {
            vec_push(arena, &open->lines, read_line(arena, &types, raw));
            open = *raw == '}' ? NULL : open;
        } else if (*raw == '%') {
            /* Types may mention later ones, and have nothing else to set aside. */
            ListingLine type = {.text = without_comment(arena, raw)};
            add_token(arena, &type, TOKEN_TEXT, span_of(type.text));
            vec_push(arena, &listing.data, type);
            map_put_bytes(arena, &types, raw + 1, (size_t)(spelling_skip_name(raw + 1) - raw - 1),
                          raw);
        } else if (*raw == '@') {
            vec_push(arena, &listing.data, read_line(arena, &types, raw));
        }
    }
    return listing;
}

bool listing_has_opcode(const ListingLine *line, const char *opcode) {
    Span rest = span_of(line->text);
    if (line->defined && !line->is_label)
        rest.start += strlen(line->defined) + strlen("% = ");
    if (!span_take(&rest, "tail ") && !span_take(&rest, "notail "))
        span_take(&rest, "musttail ");
    return span_take(&rest, opcode) && span_take(&rest, " ");
}

size_t listing_callee(const ListingLine *line) {
    if (!listing_has_opcode(line, "call") && !listing_has_opcode(line, "invoke"))
        return 0;
    for (size_t i = 1; i + 1 < line->tokens.count; i++) {
        const char *after = line->tokens.items[i + 1].text;
        /* With typed pointers, a callee may stand inside a cast. */
        if (line->tokens.items[i].kind != TOKEN_TEXT &&
            (*after == '(' || string_starts_with(after, " to ")))
            return i;
    }
    return 0;
}

size_t listing_stem_length(const char *name) {
    size_t length = strlen(name);
    while (length && byte_is_digit(name[length - 1]))
        length--;
    return length;
}
