/* Instance variables. */
#ifndef LOWER_OBJC_IVAR_H
#define LOWER_OBJC_IVAR_H

#include "lower/objc/module.h"

/* The ivar of that object, accessed at `type`. */
LValue lvalue_of_ivar(Lowering *lw, IrValue object, const IvarDecl *ivar, const Type *type);

#endif
