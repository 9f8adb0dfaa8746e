/* What a stream can show. Colour is for terminals only, and NO_COLOR turns it off. */
#ifndef SUPPORT_TERMINAL_H
#define SUPPORT_TERMINAL_H

#include "support/text.h"

typedef enum { STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW, STYLE_CYAN } Style;

/* Whether the descriptor is a terminal that can redraw a line. */
bool terminal_is_interactive(int descriptor);
bool terminal_has_colour(int descriptor);
unsigned terminal_width(int descriptor);

/* Whether the descriptor is a pipe that has lost its reader. */
bool terminal_is_closed(int descriptor);

/* Appends the string, in the style if `colour` is set. */
void text_append_styled(Text *text, bool colour, Style style, const char *string);

#endif
