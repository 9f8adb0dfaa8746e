/* The struct that an escaping __block variable lives in. block.h declares the rest of byref.c. */
#ifndef LOWER_BLOCK_BYREF_H
#define LOWER_BLOCK_BYREF_H

#include "lower/block/layout.h"

typedef struct {
    const VarDecl *variable;
    CaptureKind kind; /* CAPTURE_BITS if it needs no helpers */
    const IrType *type;
    unsigned alignment;
    unsigned object_index;
} ByrefLayout;

/* What the runtime calls when it moves the variable to the heap, and when it frees it there. */
typedef struct {
    IrValue copy, dispose;
} ByrefHelpers;

const ByrefHelpers *byref_helpers(ModuleLowering *ml, const ByrefLayout *layout);

#endif
