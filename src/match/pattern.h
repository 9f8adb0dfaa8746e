/* The text after a directive's colon, split into literal text, `{{regexes}}` and `[[blocks]]`. */
#ifndef MATCH_PATTERN_H
#define MATCH_PATTERN_H

#include "match/numeric.h"
#include "match/regex.h"

typedef enum {
    PIECE_TEXT,          /* literal */
    PIECE_REGEX,         /* {{regex}} */
    PIECE_DEFINITION,    /* [[NAME:regex]] */
    PIECE_STRING,        /* [[NAME]] */
    PIECE_BACKREFERENCE, /* [[NAME]] after its definition in the same pattern */
    PIECE_NUMERIC,       /* [[#...]] or [[@LINE]] */
} PieceKind;

typedef struct {
    PieceKind kind;
    unsigned group;     /* that holds the piece's match, or that it refers back to; 0 if none */
    Span text;          /* without the brackets around it */
    const Regex *regex; /* NULL where the piece stands for fixed text */
    union {
        Variable *variable;
        const NumericBlock *numeric;
        bool is_bare; /* of text: it is known to have no `{`, `[` or newline */
    };
} Piece;

typedef VEC(Piece) PieceVec;

typedef struct {
    Span text;
    const Piece *pieces;
    unsigned count, group_count;
} Pattern;

typedef enum {
    PATTERN_ANYWHERE,
    PATTERN_LITERAL,     /* {LITERAL}: brackets mean nothing */
    PATTERN_WHOLE_LINE,  /* from a line's start to its end */
    PATTERN_PADDED_LINE, /* the same, give or take spaces */
    PATTERN_EMPTY_LINE,  /* a newline with an empty line after it; `text` is not read */
} PatternMode;

/* What patterns share. Set the first three; zero the rest. */
typedef struct {
    Arena *arena;
    Variables *variables;
    RegexCache *regexes;
    PieceVec scratch;
} PatternContext;

/* FileCheck prints and exits differently for each kind of failure. */
typedef enum {
    PATTERN_OK,
    PATTERN_MALFORMED,
    PATTERN_BAD_OPERAND,   /* in a variable's name or a numeric block */
    PATTERN_STRAY_BRACKET, /* a ] that closes nothing */
} PatternOutcome;

/* `line` is the value of @LINE, or 0. After a failure the pattern has the pieces before it. */
PatternOutcome pattern_parse(PatternContext *context, Span text, PatternMode mode, size_t line,
                             Pattern *pattern, Problem *problem);

/* Whether the pattern defines a string variable or substitutes anything. */
bool pattern_has_variables(const Pattern *pattern);

/* Whether the piece is replaced by a value before matching. */
static inline bool piece_is_substituted(const Piece *piece) {
    return piece->kind == PIECE_STRING ||
           (piece->kind == PIECE_NUMERIC && piece->numeric->expression);
}

/* The variable that a match of the piece sets, or NULL. */
static inline Variable *piece_defined_variable(const Piece *piece) {
    return piece->kind == PIECE_DEFINITION ? piece->variable
           : piece->kind == PIECE_NUMERIC  ? piece->numeric->defined
                                           : NULL;
}

/* The text that a substituted piece stands for now. Without one, `start` is NULL and `problems`
 * has gained the reasons. */
Span piece_value(Arena *arena, const Piece *piece, ProblemVec *problems);

#endif
