#include "tree/decl.h"

CodeOwner code_owner_outside_blocks(CodeOwner owner) {
    while (owner.block)
        owner = owner.block->owner;
    return owner;
}

const Capture *block_find_capture(const BlockDecl *block, const VarDecl *variable) {
    for (size_t i = 0; i < block->captures.count; i++)
        if (block->captures.items[i].variable == variable)
            return &block->captures.items[i];
    return NULL;
}
