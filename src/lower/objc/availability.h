/* @available and __builtin_available. */
#ifndef LOWER_OBJC_AVAILABILITY_H
#define LOWER_OBJC_AVAILABILITY_H

#include "lower/objc/module.h"

/* As i1. It is constant where the deployment target settles the question. */
IrValue lower_availability_check(Lowering *lw, Version wanted);
/* Links the framework that the checks need on older systems. */
void availability_finish_module(ModuleLowering *ml);

#endif
