/* Translation validation: puts a module before the verifier together with the one that it was made
 * from. A function is faulty only if it breaks what the earlier one promised. */
#ifndef JUDGE_VALIDATE_H
#define JUDGE_VALIDATE_H

#include "compare/outline.h"
#include "judge/verify.h"

/* A module at one point of a pipeline. It has an arena of its own, as there may be thousands. */
typedef struct {
    Arena *arena;
    IrModule module;
    ModuleOutline outline;
} Stage;

/* Returns NULL after reporting IR that cannot be read. */
Stage *stage_read(const char *name, const char *ir, size_t length, Diagnostics *diags);
/* Accepts NULL. */
void stage_dispose(Stage *stage);

/* The verdicts on the functions of `after`, and on those that it should not have lost. `request`
 * has what is known of the source. If `only` is given, other functions than those that it names
 * pass as unchanged. */
Verification validate_stage(Arena *arena, VerifyRequest request, const Stage *before,
                            const Stage *after, const Map *only);

/* Says which functions are faulty by themselves, as nothing else will. */
void note_earlier_faults(VerifyRequest request, const Stage *input, const char *name,
                         Diagnostics *diags);

/* Validates one file of IR against another. Returns false after reporting why it cannot. */
bool judge_against(Arena *arena, const Side *before, const Side *after, SideRequest request,
                   Diagnostics *diags, Verification *verification);

#endif
