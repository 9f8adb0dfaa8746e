/* The lines of a function that show its ownership: ARC's calls, the loads that feed them, the
 * first store to each of their slots, the blocks that hold them, and, by name only, the other calls
 * that they are ordered against. */
#ifndef UPDATE_SKELETON_H
#define UPDATE_SKELETON_H

#include "update/listing.h"

/* The ways to spell an ARC call, as bits. */
typedef unsigned ArcSpellings;

ArcSpellings skeleton_spellings_in(const ListingLine *line);

/* The spelling that a retain would have in this module. */
ArcSpellings skeleton_usual_spelling(const Listing *listing);

/* A pattern for any ARC call in these spellings. */
const char *skeleton_any_operation(Arena *arena, ArcSpellings spellings);
bool skeleton_is_any_operation(Arena *arena, const char *pattern);

/* Leaves out the `define` line and the closing brace. */
ListingLines skeleton_of(Arena *arena, const ListingFunction *function);

#endif
