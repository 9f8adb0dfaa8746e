/* C structs with strong or weak fields, which are handled by generated helpers. */
#ifndef LOWER_C_STRUCT_H
#define LOWER_C_STRUCT_H

#include "lower/lowering.h"

typedef enum {
    STRUCT_COPY_CONSTRUCT,
    STRUCT_COPY_ASSIGN,
    STRUCT_MOVE_CONSTRUCT,
    STRUCT_MOVE_ASSIGN,
} StructTransfer;

void struct_transfer(Lowering *lw, StructTransfer how, LValue to, LValue from);
/* The helper that does so for objects of the type's own alignment. */
IrCallee struct_transfer_function(ModuleLowering *ml, StructTransfer how, const Type *type);
void struct_destroy(Lowering *lw, LValue object);
/* Destroys one struct and moves another into its place, which then needs no destruction. */
void struct_replace(Lowering *lw, LValue to, LValue from);
/* Gives a local without an initialiser its nil fields. It may be an array of such structs. */
void struct_default_initialize(Lowering *lw, LValue object);

/* How the names of the copy constructor and of the destructor end, for objects so aligned. */
const char *struct_spell_copy(ModuleLowering *ml, const Type *type, unsigned alignment);
const char *struct_spell_destruction(ModuleLowering *ml, const Type *type, unsigned alignment);

#endif
