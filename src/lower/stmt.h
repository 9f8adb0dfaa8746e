/* Statements. The position may be nowhere before and after each. */
#ifndef LOWER_STMT_H
#define LOWER_STMT_H

#include "lower/cleanup.h"

void lower_stmt(Lowering *lw, const Stmt *stmt);
/* The statements of a function's body, in the scope of its parameters. */
void lower_body(Lowering *lw, const Stmt *compound);
/* A statement expression. Returns where its scalar value is, or no address. */
Address lower_stmt_expr(Lowering *lw, const Expr *expr, Slot slot);
/* Stores the value in the return slot, and leaves through the cleanups. */
void lower_return_of(Lowering *lw, RValue value, const Type *type);

/* A scope that may hold labels: they move outwards with its cleanups. */
typedef struct LexicalScope LexicalScope;
LexicalScope *lexical_scope_enter(Lowering *lw);
void lexical_scope_exit(Lowering *lw, LexicalScope *scope, SourceLoc end);

#endif
