/* Source text to tree, by way of libclang's public C API. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "frontend/shared_headers/shared_headers.h"
#include "tree/tree.h"

/* Parses options->input, or options->input_text if it is set, and reports clang's diagnostics.
 * Returns NULL after an error. Valid code that the tree cannot express exactly is no error here:
 * it becomes an unsupported node, for whoever reaches it to refuse. The tree lives in the arena
 * and keeps nothing of libclang's. */
TranslationUnit *frontend_parse(Arena *arena, const CompileOptions *options, Diagnostics *diags);

/* The files that parsing the source reads, errors or not. It reports nothing. Relative paths start
 * from the options' directory. */
StringVec frontend_inclusions(Arena *arena, const CompileOptions *options);

/* Sets the sizes and alignments of the target's types as libclang has them under these cc1 words.
 * Returns false, and reports nothing, if it rejects the words, or if the tree cannot have such
 * types: an int has 4 bytes, and a pointer 4 or 8. */
bool frontend_measure_target(Arena *arena, Language language, const StringVec *words,
                             Target *target);

/* Precompiles headers under the options of one of the files, and appends a manifest. Returns NULL,
 * or why these headers cannot be shared. */
const char *shared_headers_build(Arena *arena, const CompileOptions *options,
                                 const SharedRequest *request, Text *manifest);

#endif
