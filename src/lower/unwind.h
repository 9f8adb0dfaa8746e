/* Exceptions: the handlers on the cleanup stack, and the landing pads that reach them. */
#ifndef LOWER_UNWIND_H
#define LOWER_UNWIND_H

#include "lower/cleanup.h"

typedef struct {
    IrValue type_info; /* NO_VALUE catches everything */
    IrBlock block;
} CatchHandler;

/* Between the two calls, exceptions go to the handlers. The caller then emits their blocks. */
void unwind_push_catch(Lowering *lw, const CatchHandler *handlers, size_t count);
void unwind_pop_catch(Lowering *lw);
/* Between these, an exception ends the program. */
void unwind_push_terminate(Lowering *lw);
void unwind_pop_terminate(Lowering *lw);
/* Between these, an exception calls std::unexpected. */
void unwind_push_filter(Lowering *lw);
void unwind_pop_filter(Lowering *lw);

/* Around a handler's code: at the start of its block, inside the scope that holds its
 * cleanups, and after that scope has ended. They matter only for funclets. */
LLVMValueRef unwind_enter_handler(Lowering *lw);
void unwind_leave_handler(Lowering *lw, LLVMValueRef parent);

static inline bool unwind_uses_funclets(const Lowering *lw) {
    return target_is_msvc(&lw->options->target);
}

/* Where a call that may throw unwinds to from here; NULL when it needs no invoke. */
IrBlock unwind_destination(Lowering *lw);
/* The funclet that calls are now in, or NULL. */
LLVMValueRef unwind_current_funclet(const Lowering *lw);
/* Loads the exception in flight. */
IrValue unwind_exception(Lowering *lw);

/* The paths on which ARC releases: while unwinding, only with -fobjc-arc-exceptions. */
static inline CleanupPaths arc_cleanup_paths(const Lowering *lw) {
    return lw->options->arc_exceptions ? ON_EXIT_OR_UNWIND : ON_EXIT;
}

#endif
