/* The tree in, a module out. What cannot be lowered exactly is refused, with its location. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "ir/type.h"
#include "lower/reason.h"
#include "options/options.h"
#include "tree/forward.h"

typedef struct {
    Ir *typed_view;   /* what the typed-pointer writer prints */
    Map arc_records;  /* each ARC call of the module -> its ArcRecord */
    Map code_records; /* each function that it defines -> its CodeRecord */
} LoweredUnit;

/* Fills an empty module, and sets its triple and data layout. After a refusal it returns
 * false, and the module is fit only to be disposed of. */
bool lower_unit(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                Diagnostics *diags, LLVMModuleRef module, LoweredUnit *out);

#endif
