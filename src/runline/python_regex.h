/* lit's regular expressions are Python's, and regcomp's are POSIX's. */
#ifndef RUNLINE_PYTHON_REGEX_H
#define RUNLINE_PYTHON_REGEX_H

#include "support/text.h"

/* Appends a POSIX group that matches the same whole ASCII strings. Returns why there is none, or
 * NULL. */
const char *python_regex_append(Text *out, const char *pattern);

#endif
