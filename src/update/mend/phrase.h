/* A pattern in a form that can be edited: a list of terms, which spelled one after another give the
 * pattern back byte for byte. */
#ifndef UPDATE_MEND_PHRASE_H
#define UPDATE_MEND_PHRASE_H

#include "match/pattern.h"
#include "update/mend/lexeme.h"

/* What one definition of a variable captures. A test defines T0 many times, and each is a value of
 * its own. A name that a pattern spells out, such as %3, is also a value: it has to stand for the
 * same thing throughout its function, whatever that is called now. */
typedef struct {
    const char *name;
    const char *regex_source; /* NULL for a name that is spelled out */
    const Regex *regex;
    bool is_result; /* an instruction that is gone shows it to be a local, and never a constant */
    bool is_used;   /* by a directive that has been read */
    bool is_new;    /* mending defines it, and its name is only a hint so far */
    StringVec other_names; /* of the variables that turned out to be this one */
} Value;

typedef enum {
    TERM_TEXT,       /* one lexeme */
    TERM_REGEX,      /* {{text}} */
    TERM_DEFINITION, /* [[NAME:text]] */
    TERM_USE,        /* [[NAME]] */
    TERM_NUMBER,     /* [[#...]] or [[@LINE]], which `text` has with its brackets */
} TermKind;

typedef struct {
    TermKind kind;
    LexemeKind lexeme; /* of TERM_TEXT */
    const char *text;
    const Regex *regex; /* what it may match, if that is not fixed */
    Value *value;
    const char *enclosure; /* the regex that it has been cut out of, or NULL */
    Span meant;            /* what it is to match, once the phrase has been fitted to a line */
} Term;

typedef VEC(Term) Phrase;

/* Each definition gets a new value. Uses get none yet. */
Phrase phrase_of_pattern(Arena *arena, const Pattern *pattern);

void phrase_append_text(Arena *arena, Phrase *phrase, Span text);
/* Appends a use of a value that has captured this text. A `%` is added or taken from before it as
 * needed; `lacks_sigil` says that the phrase does not end in one that the name would need. */
void phrase_append_use(Arena *arena, Phrase *phrase, Value *value, Span captured, bool lacks_sigil);

/* Cuts the words that a regex spells out, as in {{call.*@objc_msgSend}}, into terms of their own.
 * They are spelled as one regex again, with whatever has been put between them. */
Phrase phrase_open_regexes(RegexCache *regexes, const Phrase *phrase);

Term term_of_regex(RegexCache *regexes, const char *source);

/* The terms from `start` up to `end` are replaced, in a copy. */
Phrase phrase_splice(Arena *arena, const Phrase *phrase, size_t start, size_t end,
                     const Phrase *replacement);

/* `is_literal` is for a directive with {LITERAL}, in which nothing needs an escape. */
const char *phrase_spell(Arena *arena, const Phrase *phrase, bool is_literal);

/* As a line of output might read, with a plain word for each part that varies. */
const char *phrase_sketch(Arena *arena, const Phrase *phrase);

/* Authors name a variable after what it captures: STRUCT_POINT for %struct.Point. */
bool value_is_named_after(const Value *value, Span text);

/* A regex for exactly this text. */
const char *regex_quote(Arena *arena, Span text);

/* As in [[CC:(fastcc )?]], which holds a decoration or nothing. */
static inline bool term_is_optional(const Term *term) {
    return term->kind != TERM_TEXT &&
           string_ends_with(term->kind == TERM_USE ? term->value->regex_source : term->text, "?");
}

static inline bool term_uses_optional_value(const Term *term) {
    return term->kind == TERM_USE && term_is_optional(term);
}

static inline bool term_is(const Term *term, const char *text) {
    return term->kind == TERM_TEXT && string_equal(term->text, text);
}

static inline bool term_is_space(const Term *term) {
    return term->kind == TERM_TEXT && term->lexeme == LEXEME_SPACE;
}

/* Whether it is a word or a part of one, and so neither a blank nor a mark. */
static inline bool term_is_in_word(const Term *term) {
    return term->kind != TERM_TEXT || term->lexeme > LEXEME_MARK;
}

static inline int term_nesting(const Term *term) {
    return term->kind == TERM_TEXT ? lexeme_nesting(span_of(term->text)) : 0;
}

#endif
