/* The module that a witness holds another to. Neither function reports a failure: a witness can do
 * without. The caller disposes of the module. */
#ifndef JUDGE_REFERENCE_H
#define JUDGE_REFERENCE_H

#include "compile/side.h"

/* The source as edition `spec` lowers it, before any pass. */
bool reference_lower(Arena *arena, ParsedSource source, IrModule *reference);
/* The same. `is_partial` is set if it lacks what is refused. */
bool reference_lower_partly(Arena *arena, ParsedSource source, IrModule *reference,
                            bool *is_partial);

/* Failing that, a compiler's own output before its passes at least shows what they have done. */
bool reference_compile(Arena *arena, const Side *side, SideRequest request, ParsedSource source,
                       IrModule *reference);

/* Where an edition's ARC operation comes from. `records` is a LoweredUnit. */
SourceLoc locate_operation(const void *records, LLVMValueRef instruction);

#endif
