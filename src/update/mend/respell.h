/* Says in the output's dialect what a pattern says in an older one. These changes of spelling mean
 * nothing, so they are made before any line is compared. */
#ifndef UPDATE_MEND_RESPELL_H
#define UPDATE_MEND_RESPELL_H

#include "update/mend/output.h"
#include "update/mend/phrase.h"

/* A negative pattern is given both names of a runtime call if the output shows neither. */
Phrase respell(RegexCache *regexes, const Output *output, Phrase phrase, bool is_negative);

/* Whether the pattern is for a cast between pointers, which opaque pointers have done away with. */
bool phrase_is_pointer_cast(const Phrase *phrase, Meaning meaning);

/* Whether it is for a getelementptr whose indices are all 0. */
bool phrase_is_zero_offset(const Phrase *phrase, Meaning meaning);

/* The value that a pattern of one of those kinds passes on, or NULL if it leaves that open. */
Value *phrase_pointer_operand(const Phrase *phrase);

/* For a pattern that claims a call's result, the operand bundle that now does so; or nothing. */
Phrase respell_as_attached_call(Arena *arena, const Output *output, const Phrase *phrase,
                                Meaning meaning);

#endif
