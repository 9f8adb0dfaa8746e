/* What a definition that is left out of a module can change in the functions that remain. */
#ifndef COMPARE_PARTIAL_H
#define COMPARE_PARTIAL_H

#include "compare/compare.h"
#include "compare/outline.h"

/* The names that several functions of a module want, so that LLVM tells them apart by a number. */
StringVec partial_numbered_stems(Arena *arena, const ModuleOutline modules[SIDE_COUNT]);
/* Why the difference between two functions may come from an omission, or NULL if it cannot. */
const char *partial_excuse(const StringVec *stems, const Difference *difference);

#endif
