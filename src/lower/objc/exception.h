/* @throw, and @try with its @catch and @finally clauses. */
#ifndef LOWER_OBJC_EXCEPTION_H
#define LOWER_OBJC_EXCEPTION_H

#include "lower/objc/module.h"

/* Leaves the builder in the block that it has ended. NULL throws the caught exception again. */
void lower_object_throw(Lowering *lw, const Expr *object);
void lower_throw(Lowering *lw, const Stmt *stmt);
void lower_try(Lowering *lw, const Stmt *stmt);

#endif
