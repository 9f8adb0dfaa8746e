/* A direct method is called as a plain function, so it does for itself what dispatch does for the
 * others: it answers zero for a nil receiver, has its class initialised, and finds its selector. */
#ifndef LOWER_OBJC_DIRECT_H
#define LOWER_OBJC_DIRECT_H

#include "lower/objc/module.h"

void direct_method_prologue(Lowering *lw);
/* The part of it that a thunk takes over. */
void direct_check_preconditions(Lowering *lw);
IrValue direct_initialized_class(Lowering *lw, IrValue class_object, const ClassDecl *interface);

/* --- thunk.c --- */
bool direct_methods_have_thunks(const ModuleLowering *ml);
/* Of a method that is not variadic. */
IrValue direct_thunk(ModuleLowering *ml, const MethodDecl *method);

/* For the ABIs, which initialise a class each in their own way. */
void direct_return_if_nil(Lowering *lw, IrValue self);
/* Any message makes the runtime initialise a class. This sends one, then returns if that is
 * missing. */
void direct_initialize_by_message(Lowering *lw, IrValue self);

#endif
