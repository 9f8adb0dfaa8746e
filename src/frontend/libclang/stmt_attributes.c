#include "frontend/libclang/stmt_attributes.h"

#include <string.h>

/* --- Finding the tokens --- */

typedef void Locator(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

/* The tokens from one cursor's start up to the other's, if one file has them in that order. */
static TokenVec tokens_before(Importer *im, Locator *locate, CXCursor first, CXCursor next,
                              CXFile *file) {
    CXFile next_file;
    unsigned start, end;
    locate(clang_getRangeStart(clang_getCursorExtent(first)), file, NULL, NULL, &start);
    locate(clang_getRangeStart(clang_getCursorExtent(next)), &next_file, NULL, NULL, &end);
    if (!*file || !clang_File_isEqual(*file, next_file) || start >= end)
        return (TokenVec){0};
    TokenVec tokens = tokens_between(im->scratch, im->source,
                                     clang_getLocationForOffset(im->source, *file, start),
                                     clang_getLocationForOffset(im->source, *file, end));
    while (tokens.count && vec_last(&tokens).offset >= end)
        tokens.count--;
    return tokens;
}

/* What the token stands for if it is the use of a macro without parameters; else itself. */
static TokenVec expand(Importer *im, CXFile file, SpelledToken *token) {
    CXCursor use =
        clang_getCursor(im->source, clang_getLocationForOffset(im->source, file, token->offset));
    CXCursor macro = clang_getCursorReferenced(use);
    if (use.kind != CXCursor_MacroExpansion || macro.kind != CXCursor_MacroDefinition ||
        clang_Cursor_isMacroFunctionLike(macro) ||
        !string_equal(cursor_name(im->scratch, macro), token->text))
        return (TokenVec){.items = token, .count = 1};
    CXSourceRange extent = clang_getCursorExtent(macro);
    TokenVec definition = tokens_between(im->scratch, im->source, clang_getRangeStart(extent),
                                         clang_getRangeEnd(extent));
    return definition.count
               ? (TokenVec){.items = definition.items + 1, .count = definition.count - 1}
               : (TokenVec){.items = token, .count = 1};
}

/* Appends the tokens, with each _Pragma written as a #pragma. */
static void append_tokens(Arena *arena, TokenVec *all, TokenVec more) {
    for (size_t i = 0; i < more.count; i++) {
        if (token_is(&more, i, "_Pragma") && token_is(&more, i + 3, ")") &&
            *more.items[i + 2].text == '"') {
            const char *quoted = more.items[i + 2].text;
            const char *text =
                arena_printf(arena, "#pragma %.*s", (int)strlen(quoted) - 2, quoted + 1);
            append_tokens(arena, all, tokens_from_text(arena, text));
            i += 3;
        } else {
            vec_push(arena, all, more.items[i]);
        }
    }
}

static TokenVec attribute_tokens(Importer *im, CXCursor attributed, CXCursor body) {
    CXFile file;
    TokenVec written = tokens_before(im, clang_getFileLocation, attributed, body, &file);
    if (!written.count) /* one macro has both */
        written = tokens_before(im, clang_getSpellingLocation, attributed, body, &file);
    TokenVec expanded = {0}, tokens = {0};
    for (size_t i = 0; i < written.count; i++) {
        TokenVec meaning = expand(im, file, &written.items[i]);
        for (size_t j = 0; j < meaning.count; j++)
            vec_push(im->scratch, &expanded, meaning.items[j]);
    }
    append_tokens(im->scratch, &tokens, expanded);
    return tokens;
}

/* --- Reading them --- */

typedef struct {
    TokenVec tokens;
    size_t next;
    StmtAttributes *attributes;
    const char *unknown; /* the attribute or hint that stopped the reading, or NULL */
} Reader;

static const char *peek(const Reader *reader) {
    return reader->next < reader->tokens.count ? reader->tokens.items[reader->next].text : "";
}

static bool accept(Reader *reader, const char *text) {
    bool is_next = token_is(&reader->tokens, reader->next, text);
    reader->next += is_next;
    return is_next;
}

static bool accept_twice(Reader *reader, const char *text) {
    return token_is(&reader->tokens, reader->next + 1, text) && accept(reader, text) &&
           accept(reader, text);
}

/* An attribute's name may be wrapped in double underscores. */
static bool accept_name(Reader *reader, const char *name) {
    const char *text = peek(reader);
    bool is_wrapped = string_starts_with(text, "__") && string_starts_with(text + 2, name) &&
                      string_equal(text + 2 + strlen(name), "__");
    return accept(reader, is_wrapped ? text : name);
}

static bool stop_at_unknown(Reader *reader) {
    reader->unknown = peek(reader);
    return false;
}

static bool read_attribute(Reader *reader) {
    StmtAttributes *attributes = reader->attributes;
    if ((accept(reader, "clang") || accept_name(reader, "gnu")) && !accept(reader, "::") &&
        !accept_twice(reader, ":"))
        return false;
    if (accept_name(reader, "likely"))
        attributes->likelihood = LIKELY;
    else if (accept_name(reader, "unlikely"))
        attributes->likelihood = UNLIKELY;
    else if (accept_name(reader, "nomerge"))
        attributes->no_merge = true;
    else if (accept_name(reader, "musttail"))
        attributes->must_tail = true;
    else if (accept_name(reader, "noinline"))
        attributes->no_inline = true;
    else if (accept_name(reader, "always_inline"))
        attributes->always_inline = true;
    else if (!accept_name(reader, "fallthrough") && !accept_name(reader, "suppress"))
        return stop_at_unknown(reader);
    return true;
}

static bool read_attribute_list(Reader *reader, const char *closer) {
    do {
        if (!read_attribute(reader))
            return false;
    } while (accept(reader, ","));
    return accept_twice(reader, closer);
}

static bool read_count(Reader *reader, unsigned *count) {
    bool is_enclosed = accept(reader, "(");
    const char *digits = peek(reader);
    bool is_octal = digits[0] == '0' && digits[1];
    return !is_octal && string_to_unsigned(digits, count) && accept(reader, digits) &&
           (!is_enclosed || accept(reader, ")"));
}

static bool read_state(Reader *reader, Hint *hint) {
    if (!accept(reader, "("))
        return false;
    if (accept(reader, "enable"))
        *hint = HINT_ENABLE;
    else if (accept(reader, "disable"))
        *hint = HINT_DISABLE;
    else if (accept(reader, "full"))
        *hint = HINT_FULL;
    else
        return stop_at_unknown(reader);
    return accept(reader, ")");
}

static bool read_loop_hint(Reader *reader) {
    LoopHints *hints = &reader->attributes->loop;
    const struct {
        const char *name;
        Hint *state;
        unsigned *count;
    } options[] = {
        {"unroll", &hints->unroll, NULL},
        {"vectorize", &hints->vectorize, NULL},
        {"interleave", &hints->interleave, NULL},
        {"distribute", &hints->distribute, NULL},
        {"unroll_count", NULL, &hints->unroll_count},
        {"vectorize_width", NULL, &hints->vector_width},
        {"interleave_count", NULL, &hints->interleave_count},
    };
    for (size_t i = 0; i < COUNT(options); i++)
        if (accept(reader, options[i].name))
            return options[i].state ? read_state(reader, options[i].state)
                                    : read_count(reader, options[i].count);
    return stop_at_unknown(reader);
}

static bool is_at_pragma_end(const Reader *reader) {
    const char *text = peek(reader);
    return !*text || *text == '#' || *text == '[' || string_starts_with(text, "__attribute");
}

/* Unrolling zero times or once is not unrolling. */
static bool read_unroll(Reader *reader) {
    LoopHints *hints = &reader->attributes->loop;
    unsigned count = 0;
    if (is_at_pragma_end(reader))
        hints->unroll = HINT_ENABLE;
    else if (!read_count(reader, &count))
        return false;
    else if (count <= 1)
        hints->unroll = HINT_DISABLE;
    else
        hints->unroll_count = count;
    return true;
}

static bool read_pragma(Reader *reader) {
    if (!accept(reader, "clang")) {
        accept(reader, "GCC");
        if (!accept(reader, "nounroll"))
            return accept(reader, "unroll") ? read_unroll(reader) : stop_at_unknown(reader);
        reader->attributes->loop.unroll = HINT_DISABLE;
        return true;
    }
    bool is_read = accept(reader, "loop");
    while (is_read && !is_at_pragma_end(reader))
        is_read = read_loop_hint(reader);
    return is_read;
}

static bool read_group(Reader *reader) {
    if (accept(reader, "#"))
        return accept(reader, "pragma") && read_pragma(reader);
    if (accept(reader, "__attribute__") || accept(reader, "__attribute"))
        return accept_twice(reader, "(") && read_attribute_list(reader, ")");
    return accept_twice(reader, "[") && read_attribute_list(reader, "]");
}

/* However macros spell it, an empty statement that opens with `fallthrough` has no effect. */
static bool is_fallthrough(Importer *im, CXCursor attributed, CXCursor body) {
    enum { LONGEST_SPELLING = 8 };
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(attributed));
    Reader reader = {tokens_leading(im->scratch, im->source, start, LONGEST_SPELLING),
                     .attributes = &(StmtAttributes){0}};
    if (body.kind != CXCursor_NullStmt || !read_group(&reader))
        return false;
    for (reader.tokens.count = reader.next, reader.next = 0; *peek(&reader); reader.next++)
        if (accept_name(&reader, "fallthrough"))
            return true;
    return false;
}

const char *import_stmt_attributes(Importer *im, CXCursor attributed, CXCursor body,
                                   StmtAttributes *attributes) {
    Reader reader = {attribute_tokens(im, attributed, body), .attributes = attributes};
    bool is_read = reader.tokens.count;
    while (is_read && reader.next < reader.tokens.count)
        is_read = read_group(&reader);
    if (is_read || is_fallthrough(im, attributed, body))
        return NULL;
    return reader.unknown ? arena_printf(im->arena, "'%s' in a statement attribute or loop pragma",
                                         reader.unknown)
                          : "a statement attribute or loop pragma that is not written out";
}
