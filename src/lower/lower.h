/* The tree in, a module out. What cannot be lowered exactly is refused, with its location. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "ir/type.h"
#include "lower/reason.h"
#include "options/options.h"
#include "tree/forward.h"

/* A definition that a module lacks. */
typedef struct {
    const char *name; /* NULL if it has none */
    SourceLoc loc;    /* of what is refused in it */
    const char *construct;
} Omission;

typedef VEC(const Omission *) OmissionVec;

typedef struct {
    Ir *ir;           /* the module as our writer prints it */
    Map arc_records;  /* each ARC call of the module -> its ArcRecord */
    Map code_records; /* each function that it defines -> its CodeRecord */
    OmissionVec omissions;
} LoweredUnit;

/* The definitions that are known to be refused. A module that is lowered with these only declares
 * them, and lacks whatever they alone would need. */
typedef struct {
    Arena *arena;
    Map known;       /* a definition -> its Omission */
    size_t count;    /* of those */
    size_t surveyed; /* how many of the unit's definitions a survey has tried */
} Refusals;

/* Fills an empty module, and sets its triple and data layout. After a refusal it returns false, and
 * the module is fit only to be disposed of. If `refusals` is given and the refusal costs only one
 * definition, it is added there and not reported. */
bool lower_unit(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                Refusals *refusals, Diagnostics *diags, LLVMModuleRef module, LoweredUnit *out);
/* Tries the functions that have not been surveyed, needed or not, up to the next that is refused.
 * Returns whether any are left. The module is fit only to be disposed of. */
bool lower_survey(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                  Refusals *refusals, LLVMModuleRef module);

#endif
