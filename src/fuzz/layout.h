/* The layout of generated and reduced sources. */
#ifndef FUZZ_LAYOUT_H
#define FUZZ_LAYOUT_H

#include "support/text.h"

/* Appends the lines that are not blank, indented by how many braces are open. */
void layout_indent(const char *source, Text *out);

#endif
