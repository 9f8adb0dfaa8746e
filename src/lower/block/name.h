/* The names of blocks' bodies. block.h declares the rest of name.c. */
#ifndef LOWER_BLOCK_NAME_H
#define LOWER_BLOCK_NAME_H

#include "lower/lowering.h"

/* The name of a block that is evaluated in a function or a method. */
const char *block_name_in_function(ModuleLowering *ml, const BlockDecl *block);

#endif
