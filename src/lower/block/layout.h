/* What a block literal holds and where. The result is plain data, kept for the whole module. */
#ifndef LOWER_BLOCK_LAYOUT_H
#define LOWER_BLOCK_LAYOUT_H

#include "lower/lowering.h"

/* The fields that every literal starts with. */
typedef enum {
    BLOCK_ISA,
    BLOCK_FLAGS,
    BLOCK_RESERVED,
    BLOCK_INVOKE,
    BLOCK_DESCRIPTOR,
    BLOCK_HEADER_FIELD_COUNT,
} BlockHeaderField;

typedef enum {
    CAPTURE_CONSTANT,     /* not stored: the body has its own copy of the value */
    CAPTURE_BITS,         /* copied bit for bit, and not kept alive */
    CAPTURE_REFERENCE,    /* the address of a __block variable that stays on the stack */
    CAPTURE_BYREF,        /* the address of an escaping __block variable's struct */
    CAPTURE_STRONG,       /* an object under ARC */
    CAPTURE_STRONG_BLOCK, /* a block under ARC */
    CAPTURE_WEAK,
    CAPTURE_STRUCT, /* a struct with strong or weak fields */
    CAPTURE_CLASS,  /* a C++ object with a copy constructor or a destructor */
    CAPTURE_OBJECT, /* an object without ARC, retained only when the block is copied */
    CAPTURE_BLOCK,  /* a block without ARC, likewise */
    CAPTURE_KIND_COUNT,
} CaptureKind;

typedef struct {
    const VarDecl *variable;
    CaptureKind kind;
    bool is_nested;   /* taken from the enclosing block's captures */
    IrValue constant; /* for CAPTURE_CONSTANT, which has none of what follows */
    const IrType *type;
    uint64_t offset, size; /* in bytes */
    unsigned alignment;
    unsigned index; /* in the literal's IR type */
} BlockCapture;

typedef struct BlockLayout {
    const BlockDecl *block;
    VEC(BlockCapture) captures; /* in order of first use */
    VEC(BlockCapture *) fields; /* those that are stored, by offset; none in a global block */
    const IrType *type;
    uint64_t size, header_size;
    uint64_t header_padding; /* between the header and an over-aligned first field */
    unsigned alignment;
    bool has_class, has_internal_class; /* among the captures; one that no other unit can name */
    bool has_helpers;                   /* a copy on the heap has more to do than copying bits */
} BlockLayout;

/* `lw` is where the literal stands; it may be NULL if nothing is captured. */
const BlockLayout *block_layout(ModuleLowering *ml, Lowering *lw, const BlockDecl *block);
const BlockCapture *block_layout_find(const BlockLayout *layout, const VarDecl *variable);

/* How a value of the type is kept alive, in a block or in a byref struct. */
CaptureKind capture_kind_of_type(const ModuleLowering *ml, const Type *type);

static inline bool block_is_global(const BlockLayout *layout) {
    return layout->fields.count == 0;
}

static inline bool capture_is_managed(const BlockCapture *capture) {
    return capture->kind >= CAPTURE_BYREF;
}

#endif
