/* Imports the definitions that must be emitted, and lists them in the unit in source order. */
#ifndef FRONTEND_DECL_DEFINITIONS_H
#define FRONTEND_DECL_DEFINITIONS_H

#include "frontend/libclang/scope.h"

void definitions_import(Importer *im, const Scan *scan);

/* Whether a declaration of C's, or an alias, matters even if nothing refers to it. */
bool definitions_is_root(Importer *im, CXCursor cursor);

#endif
