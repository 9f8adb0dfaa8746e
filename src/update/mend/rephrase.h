/* Writes the patterns of the mended test, in the order of the output. It binds the values that they
 * define, and remarks on each edit that changes what is checked about ownership. */
#ifndef UPDATE_MEND_REPHRASE_H
#define UPDATE_MEND_REPHRASE_H

#include "update/mend/run.h"

/* Set `run`; zero the rest. */
typedef struct {
    MendRun *run;
    Map holders;  /* a name in the output, by output_key -> the value that has captured it */
    Map promised; /* a value that nothing defines any more -> the line that it must come from */
    size_t gained_count;    /* of the lines that the current directive has gained */
    bool guards_every_edit; /* in assembly near an ARC call, where no operand can be followed */
} Rephraser;

/* The expectation's pattern for its place, which is not PLACE_NONE or PLACE_SHARED. */
Phrase rephrase_placed(Rephraser *rephraser, const Expectation *expectation);

/* Lets the uses of a lost expectation's result follow to whatever now holds that value. */
void rephrase_lost(Rephraser *rephraser, const Expectation *expectation);

/* A pattern for a line that no directive checks yet. It stops before the line's trailing
 * decorations, but not before `least_end`, which may be NULL. */
Phrase rephrase_line(Rephraser *rephraser, const WrittenCheck *host, size_t line,
                     const char *least_end);

#endif
