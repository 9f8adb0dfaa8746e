/* Names as the text of a module spells them, in any release's dialect. Text that is cut short ends
 * a name or a string. */
#ifndef IR_SPELLING_H
#define IR_SPELLING_H

#include "support/arena.h"

/* What follows the string or quoted name that starts at this quote. */
const char *spelling_skip_quoted(const char *quote);

/* What follows a name, which may be quoted or empty. `name` is after the sigil. */
const char *spelling_skip_name(const char *name);

/* The name as LLVM-C gives it: without quotes, and with its escapes read. */
const char *spelling_unquote(Arena *arena, const char *name);

#endif
