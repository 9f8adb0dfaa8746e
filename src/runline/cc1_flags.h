/* What lit means by %clang_cc1. */
#ifndef RUNLINE_CC1_FLAGS_H
#define RUNLINE_CC1_FLAGS_H

#include "support/text.h"

/* Appends what %clang_cc1 has after -cc1, for a compiler whose stddef.h is in that folder. */
void runline_add_header_flags(Arena *arena, const char *headers, StringVec *words);

#endif
