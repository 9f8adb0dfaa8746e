/* Text that must pass through substitution and the shell untouched, such as a path with a quote or
 * a percent sign in it. Each byte that could mean something travels as a mark and two hex digits,
 * which the shell's lexer turns back, inside quotes or out. */
#ifndef RUNLINE_LITERAL_H
#define RUNLINE_LITERAL_H

#include "support/text.h"

const char *literal_protect(Arena *arena, const char *text);

/* Protects only what `%%` stands for, in text that is otherwise the shell's to read. */
const char *literal_protect_percents(Arena *arena, const char *text);

/* If a protected byte is next, gives it and advances the cursor. */
bool literal_take(const char **cursor, char *byte);

#endif
