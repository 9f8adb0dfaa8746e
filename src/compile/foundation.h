/* Foundation on Linux: GNUstep's headers, under ours that fit them to ARC and to code written for
 * Apple's. With a Darwin triple this gives IR to compare, not code to run. */
#ifndef COMPILE_FOUNDATION_H
#define COMPILE_FOUNDATION_H

#include "support/diag.h"

/* Appends flags that suit both clang's driver and cc1, for any triple. Returns false after
 * reporting headers that are not installed. */
bool foundation_flags(Arena *arena, Diagnostics *diags, StringVec *flags);

/* Adds a note about --foundation if an error is the lack of a header that it would supply. */
void foundation_suggest(Diagnostics *diags);

#endif
