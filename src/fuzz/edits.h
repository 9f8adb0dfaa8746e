/* Ways to make a source smaller. They follow its shape, as brackets and punctuation show it, and
 * so work on any file; whether a result still compiles is for the caller to find out. */
#ifndef FUZZ_EDITS_H
#define FUZZ_EDITS_H

#include "fuzz/shape.h"

/* From the coarsest to the finest. */
typedef enum {
    EDITS_OF_ITEMS,   /* drop declarations, members and statements, alone and in runs */
    EDITS_OF_NESTING, /* put a part in the place of the statement or expression around it */
    EDITS_OF_WORDS,   /* drop a few tokens or groups, or put a plainer type or expression in */
    EDIT_FAMILY_COUNT,
} EditFamily;

typedef struct {
    Span replaced, kept;         /* what is kept lies within what is replaced, and may be empty */
    const char *prefix, *suffix; /* go around what is kept */
    const char *declaration;     /* starts the file, unless it is there already; or NULL */
} Edit;

typedef VEC(Edit) EditVec;

/* A whole comes before its parts, and later text first, as it is what uses the earlier. */
EditVec edits_propose(Arena *arena, const Tokens *tokens, EditFamily family);

const char *edit_apply(Arena *arena, const Tokens *tokens, Edit edit);

#endif
