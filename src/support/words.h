/* Command lines as lists of words. No shell is involved, and nothing is expanded. */
#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H

#include "support/text.h"

/* Appends the words of a line that quotes as a POSIX shell does. Returns false if a quotation is
 * left open. */
bool words_split(Arena *arena, const char *line, StringVec *words);

/* The line that words_split, or a shell, reads as these words. */
const char *words_join(Arena *arena, const StringVec *words);

/* Matches the start of `words` against a pattern: "-a" is that word; "-a*" a word that goes on to
 * a value; "-a *" takes the next word as its value; "-a b" is those two words. Returns how many
 * words that takes, which is more than `count` if the value is missing, or 0. */
size_t words_match_flag(const char *pattern, const char *const *words, size_t count,
                        const char **value);

/* The value of the last flag that matches the pattern, or NULL. */
const char *words_last_value(const StringVec *words, const char *pattern);

/* Finds a word among "a|b|c", and gives its position unless that is NULL. */
bool words_find_choice(const char *choices, const char *word, unsigned *position);

#endif
