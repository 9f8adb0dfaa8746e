/* The functions that the runtime calls when it copies a block to the heap and when it frees the
 * copy. Each is named for what it does, and shared by all blocks that need the same. */
#ifndef LOWER_BLOCK_HELPERS_H
#define LOWER_BLOCK_HELPERS_H

#include "lower/block/layout.h"
#include "support/text.h"

typedef enum { HELPER_COPY = 1, HELPER_DISPOSE = 2 } HelperRoles;

IrValue block_copy_helper(ModuleLowering *ml, const BlockLayout *layout);
IrValue block_dispose_helper(ModuleLowering *ml, const BlockLayout *layout);

/* Appends what one helper does, or both do, as their names spell it. */
void block_spell_helpers(ModuleLowering *ml, const BlockLayout *layout, HelperRoles roles,
                         Text *out);

/* Ends the life of a value that a block or a byref struct on the heap holds. `extra_flags` are
 * for _Block_object_dispose. */
void capture_dispose(Lowering *lw, CaptureKind kind, Address field, const VarDecl *variable,
                     unsigned extra_flags);
/* What _Block_object_assign is told of such a value. */
unsigned capture_runtime_flags(CaptureKind kind);

#endif
