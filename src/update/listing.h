/* IR text, cut up just enough to write patterns for it. It works on the text because that is what
 * FileCheck sees, so any compiler's dialect will do. Nothing here fails. */
#ifndef UPDATE_LISTING_H
#define UPDATE_LISTING_H

#include "support/text.h"

/* A sigil belongs to the text before it. A name keeps its quotes. */
typedef enum {
    TOKEN_TEXT,
    TOKEN_LOCAL, /* a value or a block */
    TOKEN_GLOBAL,
    TOKEN_REGEX, /* in place of what is not worth matching, such as a metadata number */
} ListingTokenKind;

typedef struct {
    ListingTokenKind kind;
    const char *text;
} ListingToken;

typedef struct {
    const char *text; /* without its indentation and its comment */
    VEC(ListingToken) tokens;
    const char *defined; /* the value, block or global that the line defines, or NULL */
    bool is_label;
    bool is_cut;     /* its tokens stop short of its end */
    bool is_comment; /* nothing is left of it, though it is not empty */
} ListingLine;

typedef VEC(ListingLine) ListingLines;

typedef struct {
    const char *spelling; /* as it follows the `@` */
    const char *symbol;
    ListingLines lines; /* from `define` to the closing brace */
} ListingFunction;

typedef struct {
    ListingLines data; /* types and global variables */
    VEC(ListingFunction) functions;
} Listing;

Listing listing_read(Arena *arena, const char *ir);

/* The position of the token that names what a `call` or `invoke` calls; 0 for any other line, and
 * for a call of inline assembly. */
size_t listing_callee(const ListingLine *line);
/* Whether the line's instruction, after any `%x = ` and `tail`, starts with this word. */
bool listing_has_opcode(const ListingLine *line, const char *opcode);
/* The length of the name without the digits that end it; 0 for a nameless value. */
size_t listing_stem_length(const char *name);

#endif
