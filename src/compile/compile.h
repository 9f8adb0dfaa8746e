/* Our pipeline: source, tree, module, LLVM's verifier and passes, output. Each function reports
 * its failures, and then returns false or NULL. */
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include "ir/module.h"
#include "lower/lower.h"

typedef struct {
    const TranslationUnit *unit;
    LoweredUnit lowered;
    IrModule module; /* the caller disposes of it */
} Compilation;

/* The first stage alone. */
const TranslationUnit *compile_tree(Arena *arena, const CompileOptions *options,
                                    Diagnostics *diags);

/* Sets the compilation's `unit` to that tree, or parses now if it is NULL, unless the edition
 * refuses the options. */
bool compile_find_tree(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                       Diagnostics *diags, Compilation *compilation);

/* As far as the verified module, before LLVM's passes. `unit` is the tree that these options gave,
 * or NULL to parse now. After a failure there is nothing to dispose of. */
bool compile_module(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                    Diagnostics *diags, Compilation *compilation);

/* The same, but a definition that is refused is only left out. It is not reported, but listed in
 * `lowered.omissions`, for compile_report_omissions. */
bool compile_partial_module(Arena *arena, const TranslationUnit *unit,
                            const CompileOptions *options, Diagnostics *diags,
                            Compilation *compilation);
void compile_report_omissions(const OmissionVec *omissions, Diagnostics *diags);

/* The remaining stages, which change the module: appends the kind of output asked for. */
bool compile_finish(Arena *arena, const CompileOptions *options, const Compilation *compilation,
                    Text *out);

/* Every stage: appends the kind of output that the options ask for. */
bool compile_output(Arena *arena, const CompileOptions *options, Diagnostics *diags, Text *out);

#endif
