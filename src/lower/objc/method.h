/* Methods as functions: the written ones, and those that the compiler makes. */
#ifndef LOWER_OBJC_METHOD_H
#define LOWER_OBJC_METHOD_H

#include "lower/objc/module.h"

/* The function of a definition that has been emitted. */
IrValue method_function(ModuleLowering *ml, const MethodDecl *definition);
/* begin_definition for a method. */
bool method_is_wanted(ModuleLowering *ml, const MethodDecl *method);
/* The function that a direct method is called as, declared on first use. */
IrValue method_direct_function(ModuleLowering *ml, const MethodDecl *method);

/* Starts a definition, with all that comes before its body. function_end finishes it. */
Lowering *method_begin(ModuleLowering *ml, const MethodDecl *method);

/* Emits the accessors that a property's implementation calls for (accessor.c). */
void accessors_define(ModuleLowering *ml, const PropertyImpl *property);
/* Whether the class has ivars for a .cxx_destruct method to destroy. */
bool class_needs_destructor(const ClassDecl *interface);
bool class_needs_constructor(const ClassDecl *interface);

#endif
