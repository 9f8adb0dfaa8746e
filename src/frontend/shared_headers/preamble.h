/* The preamble of a source or header: its lines before the first that could affect a header other
 * than through a macro's name. That leaves comments, includes, guards and other plain conditions.
 * Both arms of a condition are read. Whatever is unusual ends the preamble. */
#ifndef FRONTEND_SHARED_HEADERS_PREAMBLE_H
#define FRONTEND_SHARED_HEADERS_PREAMBLE_H

#include "support/text.h"

typedef struct {
    const char *directive; /* `#import <a.h>` or `#include "a.h"`, spaced just so */
    const char *name;
    bool is_import, is_quoted;
    size_t offset, name_offset; /* of the `#`, and of the bracket or quote */
    size_t word_count;          /* how many of the preamble's words come before it */
} PreambleInclude;

typedef struct {
    VEC(PreambleInclude) includes;
    StringVec words; /* the macros that it defines, undefines or tests */
    bool is_whole;   /* the file has nothing else */
} Preamble;

/* A NUL follows the text. */
Preamble preamble_read(Arena *arena, const char *text, size_t length);

#endif
