/* A source as tokens with matched brackets, without preprocessing. Any bytes will do: what is
 * not C still becomes tokens, and a bracket without a partner is an ordinary one. */
#ifndef FUZZ_TOKENS_H
#define FUZZ_TOKENS_H

#include "support/text.h"

/* A directive is one token. @interface, @implementation and @protocol are closed by @end. */
typedef struct {
    size_t start, end; /* in the source */
    size_t last;       /* the index of an opening bracket's partner; otherwise the token's own */
    bool starts_line;
} SourceToken;

typedef struct {
    const char *source;
    SourceToken *items;
    size_t count, capacity;
} Tokens;

Tokens tokens_scan(Arena *arena, const char *source);

/* Whether the token is one of "a b c". False past either end. */
bool token_is(const Tokens *tokens, size_t index, const char *choices);
bool token_is_directive(const Tokens *tokens, size_t index);

/* The source without its comments, and with each empty body on one line. */
const char *tokens_uncommented(Arena *arena, const Tokens *tokens);

#endif
