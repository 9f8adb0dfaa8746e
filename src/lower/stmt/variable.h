/* What local variables and parameters have in common. */
#ifndef LOWER_STMT_VARIABLE_H
#define LOWER_STMT_VARIABLE_H

#include "lower/arc.h"

void refuse_unmodelled_attribute(Lowering *lw, const VarDecl *variable);
Precision precision_of(const VarDecl *variable);
/* With an `nrvo_flag`, the variable is spared when it is returned in place. */
void push_destruction(Lowering *lw, const VarDecl *variable, Address object, Address nrvo_flag);

#endif
