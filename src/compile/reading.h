/* Options for one who only reads a source's declarations, to judge another compiler's IR. Any
 * target and flag will do that libclang takes, whether or not we could lower with it. */
#ifndef COMPILE_READING_H
#define COMPILE_READING_H

#include "options/options.h"
#include "support/diag.h"

/* The words are cc1's, with the input last. Returns false after reporting why not. */
bool reading_options(Arena *arena, const StringVec *words, Diagnostics *diags,
                     CompileOptions *options);

/* For a second try at a source that another release of clang accepts. It may know of other
 * processors, and may only warn where libclang's warning is an error. */
void reading_relax(Arena *arena, CompileOptions *options);

#endif
