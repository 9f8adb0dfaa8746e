/* Imports the definitions that must be emitted, and lists them in the unit in source order. */
#ifndef FRONTEND_DECL_DEFINITIONS_H
#define FRONTEND_DECL_DEFINITIONS_H

#include "frontend/libclang/importer.h"

/* `all` is what scope_scan found. */
void definitions_import(Importer *im, const CursorVec *all);

/* Whether a declaration of C's, or an alias, matters even if nothing refers to it. */
bool definitions_is_root(Importer *im, CXCursor cursor);

#endif
