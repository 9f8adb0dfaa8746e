/* Who brought a fault in: the front end, or one of LLVM's passes. LLVM has two names for a pass.
 * A pipeline says `objc-arc`, and dumps of IR give the class, `ObjCARCOptPass`. */
#ifndef JUDGE_ORIGIN_H
#define JUDGE_ORIGIN_H

#include "support/arena.h"

#include <llvm-c/Types.h>

typedef struct FaultOrigin {
    const char *name;           /* as in a pipeline if we know that, "front end" or "unknown" */
    const char *class_name;     /* or NULL */
    const char *note;           /* why it is unknown, or NULL */
    const char *before, *after; /* the function on each side of the pass, or NULL */
} FaultOrigin;

extern const FaultOrigin origin_front_end;

FaultOrigin origin_of_class(const char *class_name);
/* For an element of a pipeline. A single pass loses its parameters. */
FaultOrigin origin_of_pass(Arena *arena, const char *pass);

/* A copy that shows the function, which a verdict calls `name`, in the two modules. */
const FaultOrigin *origin_showing(Arena *arena, FaultOrigin origin, const char *name,
                                  LLVMModuleRef before, LLVMModuleRef after);

/* The definition that a verdict calls `name`, or NULL. */
LLVMValueRef definition_named(Arena *arena, LLVMModuleRef module, const char *name);

#endif
