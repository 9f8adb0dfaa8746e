/* Finds the name that a mistyped word was meant to be. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include "support/text.h"

/* "; did you mean 'NAME'?" for the nearest of the names, or "" if none is near. */
const char *suggest_name(Arena *arena, const char *word, const StringVec *names);

#endif
