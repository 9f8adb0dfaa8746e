/* Reading an input, with a message for one that cannot be read. */
#ifndef COMPILE_SOURCE_H
#define COMPILE_SOURCE_H

#include "support/diag.h"

/* Appends a source's bytes. A relative path starts from `directory`, if there is one. */
bool compile_read_source(const char *directory, const char *path, Diagnostics *diags, Text *source);

#endif
