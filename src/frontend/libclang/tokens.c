/* libclang tokenises a range, but gives no range for "the rest of this construct". So the functions
 * that read ahead take a window of bytes from the start, and widen it until it holds what they
 * want. */
#include "frontend/libclang/tokens.h"

#include "support/c_token.h"

#include <ctype.h>
#include <string.h>

static TokenVec tokenize(Arena *arena, CXTranslationUnit unit, CXSourceRange range) {
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit, range, &tokens, &count);
    TokenVec result = {0};
    for (unsigned i = 0; i < count; i++) {
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        SpelledToken token = {.text = string_take(arena, clang_getTokenSpelling(unit, tokens[i]))};
        /* A token at the start of a continued line includes the splice. */
        while (token.text[0] == '\\' && isspace((unsigned char)token.text[1]))
            token.text += 1 + strspn(token.text + 1, " \t\r\n");
        clang_getSpellingLocation(clang_getTokenLocation(unit, tokens[i]), NULL, NULL, NULL,
                                  &token.offset);
        vec_push(arena, &result, token);
    }
    clang_disposeTokens(unit, tokens, count);
    return result;
}

TokenVec tokens_between(Arena *arena, CXTranslationUnit unit, CXSourceLocation first,
                        CXSourceLocation last) {
    return tokenize(arena, unit, clang_getRange(first, last));
}

TokenVec tokens_of(Arena *arena, CXCursor cursor) {
    return tokenize(arena, clang_Cursor_getTranslationUnit(cursor), clang_getCursorExtent(cursor));
}

static bool is_skipped(const CXSourceRangeList *skipped, SpelledToken token) {
    for (unsigned i = 0; i < skipped->count; i++) {
        unsigned start, end;
        clang_getFileLocation(clang_getRangeStart(skipped->ranges[i]), NULL, NULL, NULL, &start);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL, &end);
        if (start <= token.offset && token.offset < end)
            return true;
    }
    return false;
}

TokenVec tokens_active(Arena *arena, CXTranslationUnit unit, CXSourceLocation first,
                       CXSourceLocation last) {
    TokenVec tokens = tokens_between(arena, unit, first, last);
    bool has_directive = false;
    for (size_t i = 0; i < tokens.count; i++)
        has_directive |= token_is(&tokens, i, "#");
    if (!has_directive)
        return tokens;

    CXFile file;
    clang_getSpellingLocation(first, &file, NULL, NULL, NULL);
    CXSourceRangeList *skipped = clang_getSkippedRanges(unit, file);
    size_t kept = 0;
    for (size_t i = 0; i < tokens.count; i++)
        if (!is_skipped(skipped, tokens.items[i]))
            tokens.items[kept++] = tokens.items[i];
    tokens.count = kept;
    clang_disposeSourceRangeList(skipped);
    return tokens;
}

const char *token_at(Arena *arena, CXCursor cursor) {
    CXSourceLocation location = clang_getCursorLocation(cursor);
    TokenVec tokens =
        tokens_between(arena, clang_Cursor_getTranslationUnit(cursor), location, location);
    return tokens.count ? tokens.items[0].text : "";
}

int token_nesting(SpelledToken token) {
    if (!token.text[0] || token.text[1])
        return 0;
    return strchr("([{", token.text[0]) ? 1 : strchr(")]}", token.text[0]) ? -1 : 0;
}

static bool cut_after(TokenVec *tokens, const char *last) {
    int depth = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        depth += token_nesting(tokens->items[i]);
        if (depth == 0 && token_is(tokens, i, last)) {
            tokens->count = i + 1;
            return true;
        }
    }
    return false;
}

/* The tokens that start within `window` bytes of where the location is spelled. */
static TokenVec tokens_ahead(Arena *arena, CXTranslationUnit unit, CXSourceLocation start,
                             size_t window, bool *is_all) {
    CXFile file;
    unsigned offset;
    clang_getSpellingLocation(start, &file, NULL, NULL, &offset);
    size_t size = 0;
    bool is_readable = file && clang_getFileContents(unit, file, &size);
    *is_all = offset + window >= size;
    if (!is_readable)
        return (TokenVec){0};
    /* A file that is included twice has two sets of locations, so both ends are made anew. */
    return tokens_between(arena, unit, clang_getLocationForOffset(unit, file, offset),
                          clang_getLocationForOffset(unit, file, *is_all ? size : offset + window));
}

TokenVec tokens_through(Arena *arena, CXCursor cursor, const char *last) {
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    bool is_all = false;
    for (size_t window = 64; !is_all; window *= 4) {
        TokenVec tokens =
            tokens_ahead(arena, unit, clang_getCursorLocation(cursor), window, &is_all);
        if (cut_after(&tokens, last))
            return tokens;
    }
    return (TokenVec){0};
}

TokenVec tokens_leading(Arena *arena, CXTranslationUnit unit, CXSourceLocation start,
                        size_t count) {
    TokenVec tokens = {0};
    bool is_all = false;
    for (size_t window = 16; !is_all && tokens.count < count; window *= 4)
        tokens = tokens_ahead(arena, unit, start, window, &is_all);
    return tokens;
}

TokenVec tokens_from_text(Arena *arena, const char *text) {
    TokenVec tokens = {0};
    const char *next = text;
    while (*(next += strspn(next, " \t\r\n"))) {
        size_t length = c_token_length(next);
        vec_push(arena, &tokens, (SpelledToken){arena_strndup(arena, next, length), next - text});
        next += length;
    }
    return tokens;
}

bool declaration_prints_word(Arena *arena, CXCursor declaration, const char *word) {
    TokenVec tokens = tokens_from_text(arena, cursor_print(arena, declaration));
    for (size_t i = 0; i < tokens.count; i++)
        if (token_is(&tokens, i, word))
            return true;
    return false;
}

bool cursor_is_spelled_in_place(CXCursor cursor) {
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile spelling_file, file;
    unsigned spelling_offset, offset;
    clang_getSpellingLocation(location, &spelling_file, NULL, NULL, &spelling_offset);
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return file && clang_File_isEqual(file, spelling_file) && offset == spelling_offset;
}
