/* POSIX extended regular expressions as FileCheck reads them: text in, a tree or FileCheck's
 * own complaint out. A backslash makes the next byte literal; `.` and `[^...]` never match a
 * newline; `^` and `$` match at every line. */
#ifndef MATCH_SYNTAX_H
#define MATCH_SYNTAX_H

#include "match/span.h"

#include <limits.h>
#include <stdint.h>

typedef struct {
    uint64_t bits[4];
} ByteSet;

static inline bool byte_set_has(const ByteSet *set, char byte) {
    return set->bits[(unsigned char)byte / 64] >> ((unsigned char)byte % 64) & 1;
}

static inline void byte_set_add(ByteSet *set, char byte) {
    set->bits[(unsigned char)byte / 64] |= UINT64_C(1) << ((unsigned char)byte % 64);
}

static inline void byte_set_merge(ByteSet *set, const ByteSet *other) {
    for (size_t i = 0; i < COUNT(set->bits); i++)
        set->bits[i] |= other->bits[i];
}

typedef enum { ANCHOR_LINE_START, ANCHOR_LINE_END, ANCHOR_WORD_START, ANCHOR_WORD_END } Anchor;

typedef enum {
    SYNTAX_SET,           /* one byte of `set` */
    SYNTAX_ANCHOR,        /* `anchor` */
    SYNTAX_BACKREFERENCE, /* what `group` matched */
    SYNTAX_GROUP,         /* `child`, in the parentheses numbered `group` */
    SYNTAX_REPEAT,        /* `child`, from `least` to `most` times */
    SYNTAX_SEQUENCE,      /* each child in turn */
    SYNTAX_CHOICE,        /* any one child */
} SyntaxKind;

#define UNBOUNDED UINT_MAX

enum { LAST_BACKREFERENCE_GROUP = 9 };

typedef struct Syntax {
    SyntaxKind kind;
    Anchor anchor;
    unsigned group, least, most;
    ByteSet set;
    struct Syntax *child, *next;
} Syntax;

typedef struct {
    const Syntax *root; /* NULL after an error */
    unsigned group_count;
    const char *error;
} ParsedSyntax;

ParsedSyntax syntax_parse(Arena *arena, Span text, bool ignore_case);

#endif
