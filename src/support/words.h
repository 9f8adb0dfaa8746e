/* Command lines as lists of words. No shell is involved, and nothing is expanded. */
#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H

#include "support/text.h"

/* Programs agree on what quotes are, but not on where a backslash escapes. Outside quotes it always
 * does. Within them it does before the bytes listed, or before any if there is no list. */
typedef struct {
    const char *separators;
    const char *escaped_in_single_quotes, *escaped_in_double_quotes;
    bool joins_lines; /* an escaped newline stands for nothing */
} Quoting;

/* Set `quoting` and `at`; zero the rest. */
typedef struct {
    const Quoting *quoting;
    const char *at;
    char quote;     /* that is open, or 0 */
    bool is_quoted; /* the latest byte was in quotes or escaped */
} WordReader;

/* Steps over the word's next byte, and returns its place. NULL at the word's end. */
const char *words_read_byte(WordReader *reader);

/* Appends the words of a line. Returns false if the last one leaves a quotation open. */
bool words_split_as(Arena *arena, const Quoting *quoting, const char *line, StringVec *words);

/* The same, for a line that quotes as a POSIX shell does. */
bool words_split(Arena *arena, const char *line, StringVec *words);

/* The line that words_split, or a shell, reads as these words. */
const char *words_join(Arena *arena, const StringVec *words);

/* Matches the start of `words` against a pattern: "-a" is that word; "-a*" a word that goes on to
 * a value; "-a *" takes the next word as its value; "-a b" is those two words. Returns how many
 * words that takes, which is more than `count` if the value is missing, or 0. */
size_t words_match_flag(const char *pattern, const char *const *words, size_t count,
                        const char **value);

/* The same for the first of several patterns that matches, but never more than `count`. */
size_t words_match_any(const char *const *patterns, size_t pattern_count, const char *const *words,
                       size_t count, const char **value);

/* The value of the last flag that matches the pattern, or NULL. */
const char *words_last_value(const StringVec *words, const char *pattern);

/* Finds a word among "a|b|c", and gives its position unless that is NULL. */
bool words_find_choice(const char *choices, const char *word, unsigned *position);

#endif
