/* The variables that every runtime's metadata is made of. */
#ifndef LOWER_RUNTIME_VARIABLE_H
#define LOWER_RUNTIME_VARIABLE_H

#include "lower/lowering.h"

/* Maps from names to values. A missing name reads as NO_VALUE. */
IrValue value_recall(const Map *map, const char *name);
IrValue value_remember(ModuleLowering *ml, Map *map, const char *name, IrValue value);

/* A new pointer-aligned variable. `section` may be NULL. */
IrValue variable_add(ModuleLowering *ml, const char *name, IrValue initializer, LLVMLinkage linkage,
                     const char *section);
/* Loads from a pointer-aligned variable. */
IrValue variable_load(Lowering *lw, IrValue variable, const char *name);

LLVMVisibility class_visibility(const ModuleLowering *ml, const ClassDecl *interface);
/* Whether other images have no business with the ivar's offset. */
bool ivar_is_hidden(const ModuleLowering *ml, const IvarDecl *ivar);

#endif
