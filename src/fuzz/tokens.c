#include "fuzz/tokens.h"

#include "support/c_token.h"

#include <string.h>

static const char *skip_gap(const char *at) {
    for (const char *before = NULL; at != before;) {
        before = at;
        at += strspn(at, " \t\r\n\f\v");
        at += c_comment_length(at);
    }
    return at;
}

/* A quote that is left open, as in `#error don't`, reaches only to the end of its line. */
static const char *skip_quoted(const char *at) {
    size_t length = c_token_length(at);
    return at +
           (memchr(at, '\n', length) && c_line_length(at) < length ? c_line_length(at) : length);
}

static const char *skip_directive(const char *at) {
    while (*at && *at != '\n') {
        const char *after = *at == '"' ? skip_quoted(at) : at + c_comment_length(at);
        at = after > at ? after : at + (at[0] == '\\' && at[1] ? 2 : 1);
    }
    return at;
}

static const char *skip_token(const char *at, bool starts_line) {
    if (*at == '#' && starts_line)
        return skip_directive(at);
    if (*at == '"' || *at == '\'')
        return skip_quoted(at);
    at += *at == '@' && c_is_word_character(at[1]);
    return at + c_token_length(at);
}

bool token_is(const Tokens *tokens, size_t index, const char *choices) {
    if (index >= tokens->count)
        return false;
    SourceToken token = tokens->items[index];
    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (length == token.end - token.start &&
            memcmp(choices, tokens->source + token.start, length) == 0)
            return true;
    }
    return false;
}

bool token_is_directive(const Tokens *tokens, size_t index) {
    return tokens->items[index].starts_line && tokens->source[tokens->items[index].start] == '#';
}

/* The token that would close this one, or NULL. */
static const char *closer_of(const Tokens *tokens, size_t index) {
    if (token_is(tokens, index, "@protocol"))
        return token_is(tokens, index + 1, "(") || token_is(tokens, index + 2, "; ,") ? NULL
                                                                                      : "@end";
    return token_is(tokens, index, "(")                            ? ")"
           : token_is(tokens, index, "[")                          ? "]"
           : token_is(tokens, index, "{")                          ? "}"
           : token_is(tokens, index, "@interface @implementation") ? "@end"
                                                                   : NULL;
}

static void match_brackets(Arena *arena, Tokens *tokens) {
    VEC(size_t) open = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        if (closer_of(tokens, i))
            vec_push(arena, &open, i);
        else if (open.count && token_is(tokens, i, closer_of(tokens, vec_last(&open))))
            tokens->items[open.items[--open.count]].last = i;
    }
}

Tokens tokens_scan(Arena *arena, const char *source) {
    Tokens tokens = {.source = source};
    for (const char *end = source, *start; *(start = skip_gap(end));) {
        bool starts_line = !tokens.count || memchr(end, '\n', (size_t)(start - end));
        end = skip_token(start, starts_line);
        vec_push(arena, &tokens,
                 (SourceToken){(size_t)(start - source), (size_t)(end - source), tokens.count,
                               starts_line});
    }
    match_brackets(arena, &tokens);
    return tokens;
}

static bool closes_nothing(const Tokens *tokens, size_t index) {
    if (token_is(tokens, index, "@end"))
        return !token_is(tokens, index - 1, "; }") && !token_is_directive(tokens, index - 1);
    return token_is(tokens, index, "}") && token_is(tokens, index - 1, "{");
}

const char *tokens_uncommented(Arena *arena, const Tokens *tokens) {
    Text text = text_new(arena);
    for (size_t i = 0; i < tokens->count; i++) {
        SourceToken token = tokens->items[i];
        if (i && token.start > tokens->items[i - 1].end)
            text_append_char(&text, token.starts_line && !closes_nothing(tokens, i) ? '\n' : ' ');
        text_append_bytes(&text, tokens->source + token.start, token.end - token.start);
    }
    text_append_char(&text, '\n');
    return text.data;
}
