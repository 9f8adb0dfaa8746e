/* The cheapest edits that make a phrase match one line. */
#ifndef UPDATE_MEND_FIT_H
#define UPDATE_MEND_FIT_H

#include "update/mend/bindings.h"
#include "update/mend/output.h"

typedef enum { EDIT_KEEP, EDIT_REPLACE, EDIT_INSERT, EDIT_DELETE } EditKind;

typedef struct {
    EditKind kind;
    const Term *term;     /* NULL for EDIT_INSERT */
    const Lexeme *lexeme; /* in which `text` starts; NULL at the end of the line */
    Span text;            /* empty for EDIT_DELETE */
} Edit;

/* It lasts until its fitter is used again. A use is kept even if its value is another now. */
typedef struct {
    VEC(Edit) edits;
    Span range;    /* of the line */
    unsigned cost; /* 0 if only blanks and decorations have to be added */
    bool keeps_something;
    bool changes_symbol; /* into one that is nothing like it */
} Fit;

/* Set the first two; zero the rest. */
typedef struct {
    Arena *arena;
    bool whole_lines; /* --match-full-lines */
    VEC(struct FitCell) cells;
    VEC(const Lexeme *) lexeme_at;
    Fit fit;
    size_t work; /* the cells of all its tables so far */
} Fitter;

/* How many of the line's bytes a fit looks at. That is all, unless they are thousands. */
size_t fit_reach(const Phrase *phrase, const OutputLine *line);

/* The match starts at or after `from`. Returns NULL if there is none within reach. */
const Fit *fit_phrase(Fitter *fitter, const Phrase *phrase, const OutputLine *line,
                      const char *from, const Bindings *bindings);

/* How many of its uses stand where the line has something other than their value. */
unsigned fit_count_other_values(const Fit *fit, const Bindings *bindings);

/* What it would cost to delete all of the phrase. */
unsigned fit_weight(const Phrase *phrase);

#endif
