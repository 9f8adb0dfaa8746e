#include "frontend/shared_headers/preamble.h"

#include "frontend/libclang/tokens.h"
#include "support/c_token.h"
#include "support/words.h"

#include <ctype.h>
#include <string.h>

/* Lines joined by a backslash, or by its trigraph, might hide where a comment or directive ends. */
static bool may_join_lines(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bool is_trigraph = text[i] == '?' && text[i + 1] == '?' && text[i + 2] == '/';
        if (is_trigraph ||
            (text[i] == '\\' && strchr("\r\n", text[i + 1 + strspn(text + i + 1, " \t\f\v")])))
            return true;
    }
    return false;
}

static bool leaves_comment_open(const char *line) {
    for (const char *open = strstr(line, "/*"); open; open = strstr(open + 1, "/*"))
        if (!strstr(open + 2, "*/"))
            return true;
    return false;
}

static bool add_word(Arena *arena, Preamble *preamble, const TokenVec *tokens, size_t index) {
    const char *word = index < tokens->count ? tokens->items[index].text : "";
    if (!isalpha((unsigned char)*word) && *word != '_')
        return false;
    vec_push(arena, &preamble->words, word);
    return true;
}

/* The index of the `)` of a question that no macro can answer differently, or 0. */
static size_t skip_question(const TokenVec *tokens, size_t index) {
    const char *name = tokens->items[index].text;
    bool is_literal = index + 2 < tokens->count && strchr("<\"", *tokens->items[index + 2].text);
    if (!words_find_choice("__has_feature|__has_extension", name, NULL) &&
        !(string_equal(name, "__has_include") && is_literal))
        return 0;
    while (index < tokens->count && !token_is(tokens, index, ")"))
        index++;
    return index < tokens->count ? index : 0;
}

static bool read_condition(Arena *arena, Preamble *preamble, const TokenVec *tokens) {
    for (size_t i = 2; i < tokens->count; i++) {
        const char *text = tokens->items[i].text;
        if (token_is(tokens, i, "/"))
            return token_is(tokens, i + 1, "/") &&
                   tokens->items[i + 1].offset == tokens->items[i].offset + 1;
        if (string_equal(text, "defined")) {
            i += token_is(tokens, i + 1, "(") ? 2 : 1;
            if (!add_word(arena, preamble, tokens, i))
                return false;
        } else if (!isdigit((unsigned char)*text) && text[strspn(text, "!&|()")]) {
            i = skip_question(tokens, i);
            if (!i)
                return false;
        }
    }
    return true;
}

static bool read_include(Arena *arena, Preamble *preamble, const char *line, size_t offset,
                         const TokenVec *tokens) {
    const char *open = tokens->count > 2 ? line + tokens->items[2].offset : "";
    const char *close =
        *open == '<' || *open == '"' ? strchr(open + 1, *open == '<' ? '>' : '"') : NULL;
    if (!close)
        return false;
    int length = (int)(close + 1 - open);
    vec_push(arena, &preamble->includes,
             (PreambleInclude){
                 .directive = arena_printf(arena, "#%s %.*s", tokens->items[1].text, length, open),
                 .name = arena_strndup(arena, open + 1, length - 2),
                 .is_import = token_is(tokens, 1, "import"),
                 .is_quoted = *open == '"',
                 .offset = offset,
                 .name_offset = offset + (size_t)(open - line),
                 .word_count = preamble->words.count,
             });
    return true;
}

static bool read_directive(Arena *arena, Preamble *preamble, const char *line, size_t offset) {
    TokenVec tokens = tokens_from_text(arena, line);
    if (tokens.count < 2 || strchr(line, '\\') || leaves_comment_open(line))
        return false;
    const char *name = tokens.items[1].text;
    if (words_find_choice("import|include", name, NULL))
        return read_include(arena, preamble, line, offset, &tokens);
    if (words_find_choice("define|undef|ifdef|ifndef", name, NULL))
        return add_word(arena, preamble, &tokens, 2);
    if (words_find_choice("if|elif", name, NULL))
        return read_condition(arena, preamble, &tokens);
    if (string_equal(name, "pragma"))
        return token_is(&tokens, 2, "once") || token_is(&tokens, 2, "mark");
    return words_find_choice("else|endif|error", name, NULL);
}

Preamble preamble_read(Arena *arena, const char *text, size_t length) {
    Preamble preamble = {0};
    const char *next = text + byte_order_mark_length(text, length);
    while (*(next += strspn(next, " \t\f\v\r\n"))) {
        bool is_directive = *next == '#';
        size_t taken = is_directive ? strcspn(next, "\r\n") : c_comment_length(next);
        if (!taken || may_join_lines(next, taken))
            return preamble;
        /* A NUL ends the line for us, but not for clang. */
        if (is_directive && ((!next[taken] && next + taken != text + length) ||
                             !read_directive(arena, &preamble, arena_strndup(arena, next, taken),
                                             (size_t)(next - text))))
            return preamble;
        next += taken;
    }
    preamble.is_whole = next == text + length;
    return preamble;
}
