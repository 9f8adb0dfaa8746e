/* The constant that tells the runtime a block's size, helpers, signature and layout. */
#ifndef LOWER_BLOCK_DESCRIPTOR_H
#define LOWER_BLOCK_DESCRIPTOR_H

#include "lower/block/layout.h"

IrValue block_descriptor(ModuleLowering *ml, const BlockLayout *layout);

/* Makes a new global an internal constant. */
void block_define_constant(IrValue global, IrValue contents, unsigned alignment);

#endif
