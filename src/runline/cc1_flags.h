/* The compile flags that a test file gives itself. */
#ifndef RUNLINE_CC1_FLAGS_H
#define RUNLINE_CC1_FLAGS_H

#include "support/diag.h"

/* Appends the words after %clang_cc1 in the first RUN line that has it, with substitutions made,
 * leaving out the input file and `-o FILE`. Returns false if there is no such line, or if it cannot
 * be read: that is reported to `diags`. `source` holds the file's contents. */
bool runline_cc1_flags(Arena *arena, const char *path, const char *source, size_t length,
                       Diagnostics *diags, StringVec *flags);

/* Appends what %clang_cc1 has after -cc1, for a compiler whose stddef.h is in that folder. */
void runline_add_header_flags(Arena *arena, const char *headers, StringVec *words);

#endif
