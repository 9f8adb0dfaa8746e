/* What the module remembers of its blocks. */
#ifndef LOWER_BLOCK_CACHE_H
#define LOWER_BLOCK_CACHE_H

#include "lower/block/layout.h"

/* Numbers blocks from 1, in the order in which they are first asked about. */
typedef struct {
    Map numbers; /* BlockDecl -> unsigned */
    unsigned count;
} BlockNumbering;

typedef struct BlockCache {
    Map globals;       /* BlockDecl -> IrValue of its global literal */
    Map prepared;      /* BlockDecl -> StackLiteral set up ahead of its expression */
    Map byref_helpers; /* by what they do -> ByrefHelpers */

    BlockNumbering in_function, in_constants;
    const VarDecl *last_global; /* the latest whose initialiser was emitted */

    const IrType *descriptor_type, *generic_literal_type;
} BlockCache;

static inline BlockCache *block_cache(ModuleLowering *ml) {
    if (!ml->blocks)
        ml->blocks = ARENA_NEW(ml->arena, BlockCache);
    return ml->blocks;
}

#endif
