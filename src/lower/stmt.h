/* Statements. The position may be nowhere before and after each. */
#ifndef LOWER_STMT_H
#define LOWER_STMT_H

#include "lower/cleanup.h"

/* `body`, if given, is searched for jumps past declarations. */
void flow_begin_function(Lowering *lw, const Stmt *body);
void flow_finish_function(Lowering *lw);

void lower_stmt(Lowering *lw, const Stmt *stmt);
/* Before a function's body: in editions that do so, sees to a result that may be abandoned. */
void guard_result(Lowering *lw, const Stmt *body);
/* The same, and then the statements of the body, in the scope of its parameters. */
void lower_body(Lowering *lw, const Stmt *compound);
/* A statement expression. Returns where its scalar value is, or no address. */
Address lower_stmt_expr(Lowering *lw, const Expr *expr, Slot slot);
IrValue lower_label_address(Lowering *lw, const LabelDecl *label);
/* Stores the value in the return slot, and leaves through the cleanups. */
void lower_return_of(Lowering *lw, RValue value, const Type *type);

/* Whether control can enter the code from outside, so that it must be emitted even if dead. */
bool stmt_contains_label(const Stmt *stmt);
bool expr_contains_label(const Expr *expr);

/* A scope that may hold labels: they move outwards with its cleanups. */
typedef struct LexicalScope LexicalScope;
LexicalScope *lexical_scope_enter(Lowering *lw);
void lexical_scope_exit(Lowering *lw, LexicalScope *scope, SourceLoc end);

#endif
