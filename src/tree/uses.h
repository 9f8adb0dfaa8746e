/* Whether an expression touches a variable. A block literal touches what it captures. */
#ifndef TREE_USES_H
#define TREE_USES_H

#include "tree/forward.h"

/* Whether a search looks into the operands of dot syntax and of object subscripts. */
typedef enum { SKIP_OPERANDS, SEARCH_OPERANDS } OperandSearch;

bool expr_mentions(const Expr *expr, const VarDecl *variable, OperandSearch operands);
/* Also true if it has a statement expression with more than expressions and declarations in it,
 * where clang assumes a capture and does not look for one. */
bool expr_may_capture(const Expr *expr, const VarDecl *variable, OperandSearch operands);

#endif
