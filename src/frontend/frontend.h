/* Source text to tree, by way of libclang's public C API. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "options/options.h"
#include "tree/tree.h"

/* Parses options->input, or options->input_text if it is set, and reports clang's diagnostics.
 * Returns NULL after an error. Valid code that the tree cannot express exactly is no error here:
 * it becomes an unsupported node, for whoever reaches it to refuse. The tree lives in the arena
 * and keeps nothing of libclang's. */
TranslationUnit *frontend_parse(Arena *arena, const CompileOptions *options, Diagnostics *diags);

#endif
