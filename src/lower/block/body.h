/* The function that calling a block runs. block.h declares the rest of body.c. */
#ifndef LOWER_BLOCK_BODY_H
#define LOWER_BLOCK_BODY_H

#include "lower/block/layout.h"

typedef enum { BLOCK_IN_FUNCTION, BLOCK_IN_CONSTANT } BlockOrigin;

typedef struct BlockFrame {
    const BlockLayout *layout;
    BlockOrigin origin; /* of the outermost literal: it decides how bodies are named */
    const Signature *signature;
    IrCallee code;
    Address literal; /* as the body sees it */
} BlockFrame;

/* The two steps are apart because a global literal, which the body may mention, comes between. */
BlockFrame *block_declare_body(ModuleLowering *ml, const BlockLayout *layout, BlockOrigin origin);
void block_define_body(ModuleLowering *ml, BlockFrame *frame);

/* In a block's body: the field that holds a capture. */
Address block_capture_field(Lowering *lw, const VarDecl *variable);

#endif
