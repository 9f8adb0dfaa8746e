/* The checks that make shared headers safe: whether headers can be shared at all, and whether a
 * file that was parsed after them means what it does alone. */
#ifndef FRONTEND_SHARED_HEADERS_VALIDATE_H
#define FRONTEND_SHARED_HEADERS_VALIDATE_H

#include "frontend/libclang/scope.h"
#include "frontend/shared_headers/shared_headers.h"

/* Whether a declaration at file scope matters even if nothing refers to it. */
typedef bool RootTest(Importer *im, CXCursor declaration);

/* precompile.c. As shared_headers_build. */
const char *shared_headers_precompile(Arena *arena, const CompileOptions *options,
                                      const SharedRequest *request, RootTest *is_root,
                                      Text *manifest);

/* Before the import. Abandons sharing unless the file reaches the same headers in the same state.
 * Otherwise reports the warnings that the file gives alone, those of the headers among them. */
void shared_headers_validate(Importer *im, const Scan *scan, Diagnostics *diags);
/* After the import, given the file's own declarations. May abandon sharing too. */
void shared_headers_validate_records(Importer *im, const CursorVec *all);

#endif
