/* The blocks runtime: its flags, types, classes and two entry points. */
#ifndef LOWER_BLOCK_RUNTIME_H
#define LOWER_BLOCK_RUNTIME_H

#include "lower/block/layout.h"

/* In a literal's flags. A byref struct's has the same BLOCK_HAS_COPY_DISPOSE. */
#define BLOCK_IS_NOESCAPE (UINT32_C(1) << 23)
#define BLOCK_HAS_COPY_DISPOSE (UINT32_C(1) << 25)
#define BLOCK_HAS_CXX_OBJECT (UINT32_C(1) << 26)
#define BLOCK_IS_GLOBAL (UINT32_C(1) << 28)
#define BLOCK_HAS_STRET (UINT32_C(1) << 29)
#define BLOCK_HAS_SIGNATURE (UINT32_C(1) << 30)
#define BLOCK_HAS_EXTENDED_LAYOUT (UINT32_C(1) << 31)

/* Tells _Block_object_assign and _Block_object_dispose what they are given. */
enum {
    BLOCK_FIELD_IS_OBJECT = 3,
    BLOCK_FIELD_IS_BLOCK = 7,
    BLOCK_FIELD_IS_BYREF = 8,
    BLOCK_BYREF_CALLER = 128,
};

/* The types of the fields that BlockHeaderField names. */
const IrType *const *block_header_types(ModuleLowering *ml);
/* The header alone, as a call sees any block. */
const IrType *block_generic_literal_type(ModuleLowering *ml);

/* If so, the addresses of its classes are not constants. */
static inline bool block_runtime_is_dll(const ModuleLowering *ml) {
    return ml->options->target.object_format == OBJECT_COFF;
}

IrValue block_stack_class(ModuleLowering *ml);
IrValue block_global_class(ModuleLowering *ml);

/* Either may throw for a __block object of C++. */
void block_object_assign(Lowering *lw, Address to, IrValue object, unsigned flags, bool may_throw,
                         Reason reason);
void block_object_dispose(Lowering *lw, IrValue object, unsigned flags, bool may_throw,
                          Reason reason);

/* Lets the linker keep one of the identical copies that different units make of a symbol. */
void block_share_symbol(ModuleLowering *ml, LLVMValueRef symbol);

#endif
