/* The kinds of directive, and how one is spelled after its prefix: `-NEXT{LITERAL}:`. */
#ifndef MATCH_DIRECTIVE_H
#define MATCH_DIRECTIVE_H

#include "match/pattern.h"

typedef enum {
    DIRECTIVE_PLAIN,
    DIRECTIVE_NEXT,
    DIRECTIVE_SAME,
    DIRECTIVE_EMPTY,
    DIRECTIVE_NOT,
    DIRECTIVE_DAG,
    DIRECTIVE_LABEL,
    DIRECTIVE_COUNT,
    DIRECTIVE_END, /* the end of the input, which bounds a closing -NOT or -DAG */
} DirectiveKind;

typedef struct {
    DirectiveKind kind;
    bool is_literal;
    bool opens_line;   /* no word stands before it there */
    unsigned count;    /* of matches wanted */
    unsigned implicit; /* which --implicit-check-not it is, from 1; else 0 */
    const char *prefix;
    Source *source;
    Pattern pattern;
} Directive;

typedef enum {
    SPELLING_NONE, /* not a directive */
    SPELLING_GOOD,
    SPELLING_UNDERSCORE, /* CHECK_NEXT: */
    SPELLING_WITH_NOT,   /* CHECK-NEXT-NOT: */
    SPELLING_BAD_COUNT,  /* CHECK-COUNT-0: */
} Spelling;

/* Reads what follows a prefix into the kind, count and modifier of `directive`. `rest` is left
 * after the colon, or at the fault. */
Spelling directive_take_suffix(Span *rest, Directive *directive);

typedef struct {
    const char *start; /* of its prefix; NULL if there is no directive */
    const char *rest;  /* after its colon, or at the fault in its spelling */
    DirectiveKind kind;
} FoundDirective;

/* A line's first directive, well spelled or not. A comment prefix hides any that follows it. */
FoundDirective directive_find(Span line, const StringVec *prefixes, const StringVec *comments);

/* "NEXT", or "" for a plain directive. */
const char *directive_suffix(DirectiveKind kind);

/* How messages name it: "CHECK-NEXT{LITERAL}". */
const char *directive_name(Arena *arena, const Directive *directive);

/* How the input dump names it: "next". */
const char *directive_abbreviation(const Directive *directive);

/* -NEXT, -SAME and -EMPTY must be a set number of lines after the previous match. */
static inline bool directive_is_adjacent(DirectiveKind kind) {
    return kind == DIRECTIVE_NEXT || kind == DIRECTIVE_SAME || kind == DIRECTIVE_EMPTY;
}

/* A prefix starts a word, and words may hold hyphens. */
static inline bool byte_is_in_prefix(char byte) {
    return byte_is_word(byte) || byte == '-';
}

/* Steps over such a word, which may be empty. */
Span prefix_take_word(Span *text);

#endif
