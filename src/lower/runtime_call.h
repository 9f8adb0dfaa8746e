/* Calls to functions that the compiler knows of by itself, with plain IR arguments. */
#ifndef LOWER_RUNTIME_CALL_H
#define LOWER_RUNTIME_CALL_H

#include "lower/lowering.h"

/* The function of that name, declared if the module lacks it. */
IrCallee runtime_function(ModuleLowering *ml, const char *name, const IrType *type);

/* A call that is neither marked nounwind nor turned into an invoke. */
IrValue runtime_call(Lowering *lw, IrCallee callee, const IrValue *arguments, size_t count,
                     const char *name);
IrValue runtime_call_nounwind(Lowering *lw, IrCallee callee, const IrValue *arguments, size_t count,
                              const char *name);
/* An invoke where there is something to unwind to. */
IrValue runtime_call_or_invoke(Lowering *lw, IrCallee callee, const IrValue *arguments,
                               size_t count, const char *name);
/* Tells the ARC optimiser that it may ignore the call's unwind edge, where that is so. */
void runtime_mark_arc_exceptions(Lowering *lw, LLVMValueRef call);

#endif
