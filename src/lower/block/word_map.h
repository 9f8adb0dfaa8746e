/* The "extended layout" of a block or a byref struct, which tells Apple's runtime what each word
 * holds. It is a string of runs, one byte each, or for the simplest maps a small integer. With any
 * other runtime it is null. */
#ifndef LOWER_BLOCK_WORD_MAP_H
#define LOWER_BLOCK_WORD_MAP_H

#include "lower/block/layout.h"
#include "support/text.h"

/* A pointer, or an integer of that size. */
IrValue word_map_of_block(ModuleLowering *ml, const BlockLayout *layout);
/* Of a __block struct or union. Always a pointer. */
IrValue word_map_of_byref(ModuleLowering *ml, const Type *record);

/* Appends, for a descriptor's name, what the map says and the helpers' names do not. */
void word_map_spell_block(ModuleLowering *ml, const BlockLayout *layout, Text *out);

#endif
