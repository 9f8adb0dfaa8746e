/* The lengths of C's tokens, comments and lines, in text that ends with a NUL. Any bytes will do:
 * one that begins no token of C's is a token by itself. Nothing is preprocessed. */
#ifndef SUPPORT_C_TOKEN_H
#define SUPPORT_C_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

/* Whether it can be part of an identifier or a number. */
bool c_is_word_character(char character);

/* Of the token that the text starts with. A literal runs to its closing quote even across lines,
 * because clang prints the strings of attributes without escapes. */
size_t c_token_length(const char *text);

/* Of the comment that the text starts with; 0 if there is none, or if it is never closed. */
size_t c_comment_length(const char *text);

/* To the end of the line, or of the lines that backslashes join to it. */
size_t c_line_length(const char *text);

#endif
