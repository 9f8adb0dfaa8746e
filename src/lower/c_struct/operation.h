/* The six things that can be done to a struct, and what each does to one strong or weak field. */
#ifndef LOWER_C_STRUCT_OPERATION_H
#define LOWER_C_STRUCT_OPERATION_H

#include "lower/c_struct.h"

/* `from` is zeroed in an operation on one object. */
typedef void FieldAction(Lowering *lw, LValue to, LValue from, Reason reason);

typedef struct {
    const char *prefix; /* of its helpers' names */
    size_t operand_count;
    FieldAction *on_strong, *on_weak;
    const char *purpose;
} StructOperation;

extern const StructOperation struct_initialization, struct_destruction;
const StructOperation *struct_transfer_operation(StructTransfer how);

#endif
