/* Between a declaration of the shared headers and its landmark in their digest. Without shared
 * headers there are no landmarks. */
#ifndef FRONTEND_LANDMARKS_H
#define FRONTEND_LANDMARKS_H

#include "frontend/digest.h"
#include "frontend/importer.h"

/* For a declaration at file scope or a macro's definition. The strings are in scratch memory. */
Landmark landmark_describe(Importer *im, CXCursor cursor);

/* The first or last of that name, or NULL. */
const Landmark *landmarks_named(const Importer *im, NameSpace space, const char *name);
const Landmark *landmarks_last(const Importer *im, NameSpace space, const char *name);

/* Abandons sharing if the declaration cannot be found. */
CXCursor landmark_fetch(Importer *im, const Landmark *landmark);

/* Remembers the declaration for landmark_fetch, if it has a landmark. */
void landmark_recognize(Importer *im, CXCursor declaration);

/* The roots, and the functions and variables that have been fetched, in source order. */
CursorVec landmarks_in_use(Importer *im);

/* Those of a macro's definition. */
TokenVec landmark_tokens(Importer *im, const Landmark *macro);

#endif
