/* Words, marks and runs of blanks: the units in which a pattern is compared with a line of IR or
 * assembly, and edited. */
#ifndef UPDATE_MEND_LEXEME_H
#define UPDATE_MEND_LEXEME_H

#include "match/span.h"

typedef enum {
    LEXEME_SPACE,
    LEXEME_MARK,      /* one byte of punctuation */
    LEXEME_KEYWORD,   /* an opcode, an attribute, or in assembly any name */
    LEXEME_TYPE,      /* ptr, i32, void */
    LEXEME_CONSTANT,  /* 42, null, "text" */
    LEXEME_LOCAL,     /* %x */
    LEXEME_GLOBAL,    /* @f */
    LEXEME_REFERENCE, /* #0, !5, !tbaa */
} LexemeKind;

typedef struct {
    LexemeKind kind;
    Span text;
    /* It says something about an instruction, and not what it does or to what: an attribute, a
     * flag, an alignment, metadata or a comment. */
    bool is_decoration;
} Lexeme;

/* Steps over the next one. `in_quotes` is carried from one part of a pattern to the next. */
Lexeme lexeme_take(Span *text, bool *in_quotes);

/* 1 for an opening bracket, -1 for a closing one, and otherwise 0. */
int lexeme_nesting(Span text);

#endif
