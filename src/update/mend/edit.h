/* Puts mended directives in the places of the written ones. Every other byte is kept. */
#ifndef UPDATE_MEND_EDIT_H
#define UPDATE_MEND_EDIT_H

#include "update/mend/merge.h"

/* `merged` is from merge_drafts. With `only_in_scope`, the other directives stay as they are. */
Text edit_test(Arena *arena, const WrittenTest *test, const Map *merged, bool only_in_scope);

#endif
