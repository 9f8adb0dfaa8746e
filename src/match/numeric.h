/* Numeric blocks: what stands between `[[#` and `]]`, as in `%.8x, NEXT: == add(BASE, 4) - 1`. */
#ifndef MATCH_NUMERIC_H
#define MATCH_NUMERIC_H

#include "match/variable.h"

typedef struct Expression Expression;

typedef struct {
    NumberFormat format;
    Variable *defined;            /* or NULL */
    const Expression *expression; /* NULL matches any number */
} NumericBlock;

typedef enum {
    NUMERIC_FULL,
    NUMERIC_LEGACY_LINE, /* [[@LINE+1]], without the #: one decimal offset at most */
} NumericSyntax;

/* `line` is the directive's, or 0 on the command line. Returns NULL, and the problem, if the
 * block is malformed. */
const NumericBlock *numeric_parse(Variables *variables, Span text, NumericSyntax syntax,
                                  size_t line, Problem *problem);

/* The value of the block's expression. Without one, `undefined` has gained the variables that
 * are to blame; if there are none, the arithmetic failed. */
Number numeric_evaluate(Arena *arena, const NumericBlock *block, ProblemVec *undefined);

#endif
