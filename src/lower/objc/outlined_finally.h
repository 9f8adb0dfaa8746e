/* @finally where cleanups are funclets: its body is a function of its own. */
#ifndef LOWER_OBJC_OUTLINED_FINALLY_H
#define LOWER_OBJC_OUTLINED_FINALLY_H

#include "lower/lowering.h"

/* Emits that function, and pushes the cleanup that calls it. */
void finally_push_outlined(Lowering *lw, const Stmt *body);
/* Within it, a local of its owner's; no address for any other variable. */
Address finally_captured_address(Lowering *lw, const VarDecl *variable);
/* Says which of a function's locals such bodies look for in its frame, if any do. */
void finally_finish_function(Lowering *lw);

#endif
