/* Headers that many files open with, parsed once and kept as a precompiled header.
 *
 * Offering them to a file, in its options, is always safe. The front end checks that the file
 * reaches the same headers with nothing before them that they could notice. Where it does not, or
 * anything else is in doubt, the file is parsed again without them. */
#ifndef FRONTEND_SHARED_HEADERS_SHARED_HEADERS_H
#define FRONTEND_SHARED_HEADERS_SHARED_HEADERS_H

#include "options/options.h"
#include "support/diag.h"

typedef struct {
    StringVec directives; /* as frontend/shared_headers/preamble.h spells them */
    StringVec words;      /* the macros that the files define or test before those directives */
    const char *folder;   /* where a quoted name is looked for first */
    const char *output;   /* the precompiled header to write */
} SharedRequest;

/* `path` leads to the precompiled header. If `is_explained`, each file that is offered the headers
 * gets a note on whether it took them. */
const SharedHeaders *shared_headers_open(Arena *arena, const char *manifest, size_t length,
                                         const char *path, bool is_explained);

#endif
