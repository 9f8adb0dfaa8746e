/* What the targets' ways of walking a va_list have in common. */
#ifndef LOWER_ABI_VARARG_H
#define LOWER_ABI_VARARG_H

#include "lower/abi/convention.h"

/* Rounds the pointer up. The result is named after it. */
IrValue vararg_align(Lowering *lw, IrValue pointer, unsigned alignment);
/* `offset` bytes on from the pointer. */
IrValue vararg_offset(Lowering *lw, IrGepFlags flags, IrValue pointer, IrValue offset,
                      const char *name);

/* An argument in a list that is a plain pointer into a run of slots. */
typedef struct {
    const Type *type;
    unsigned alignment;
    bool is_by_address;
} StackVararg;

Address vararg_from_stack(Lowering *lw, Address list, StackVararg argument);
/* Where an empty record would be: it takes no slot. */
Address vararg_of_nothing(Lowering *lw, const Type *type);

#endif
