/* @throw, and @try with its @catch and @finally clauses. */
#ifndef LOWER_OBJC_EXCEPTION_H
#define LOWER_OBJC_EXCEPTION_H

#include "lower/objc/module.h"

void lower_throw(Lowering *lw, const Stmt *stmt);
void lower_try(Lowering *lw, const Stmt *stmt);

#endif
