/* Tokens as they are spelled, for the few facts that no cursor gives. Inside a macro these are the
 * tokens of its body: parameters are not replaced and nothing is expanded. */
#ifndef FRONTEND_LIBCLANG_TOKENS_H
#define FRONTEND_LIBCLANG_TOKENS_H

#include "frontend/libclang/cursor.h"

typedef struct {
    const char *text;
    unsigned offset; /* into the file that spells it */
} SpelledToken;

typedef VEC(SpelledToken) TokenVec;

/* The cursor's first token, or its name; "" if it has no location. */
const char *token_at(Arena *arena, CXCursor cursor);

/* Without comments. Empty unless one file spells both ends. */
TokenVec tokens_between(Arena *arena, CXTranslationUnit unit, CXSourceLocation first,
                        CXSourceLocation last);

/* Those of the cursor's extent. */
TokenVec tokens_of(Arena *arena, CXCursor cursor);

/* As tokens_between, without those that conditional compilation skips. */
TokenVec tokens_active(Arena *arena, CXTranslationUnit unit, CXSourceLocation first,
                       CXSourceLocation last);

/* The tokens from the cursor's location through the first `last` that leaves no bracket open.
 * Empty if there is none. */
TokenVec tokens_through(Arena *arena, CXCursor cursor, const char *last);

/* At least that many tokens from the location on, if its file has them. */
TokenVec tokens_leading(Arena *arena, CXTranslationUnit unit, CXSourceLocation start, size_t count);

/* Splits text that is already expanded, such as a printed declaration. */
TokenVec tokens_from_text(Arena *arena, const char *text);

/* +1 for an opening bracket of any kind, -1 for a closing one, otherwise 0. */
int token_nesting(SpelledToken token);

static inline bool token_is(const TokenVec *tokens, size_t index, const char *text) {
    return index < tokens->count && string_equal(tokens->items[index].text, text);
}

/* Whether the declaration, as clang prints it, has that token. */
bool declaration_prints_word(Arena *arena, CXCursor declaration, const char *word);

/* Whether the cursor's token is written where the cursor is, if only as a macro's argument. */
bool cursor_is_spelled_in_place(CXCursor cursor);

#endif
