/* Between a declaration of the shared headers and its entry in their manifest. Without shared
 * headers there are no entries. */
#ifndef FRONTEND_SHARED_HEADERS_LOOKUP_H
#define FRONTEND_SHARED_HEADERS_LOOKUP_H

#include "frontend/libclang/importer.h"
#include "frontend/shared_headers/manifest.h"

/* For a declaration at file scope or a macro's definition. The strings are in scratch memory. */
SharedDecl shared_decl_describe(Importer *im, CXCursor cursor);

/* The first or last of that name, or NULL. */
const SharedDecl *shared_decl_first(const Importer *im, NameSpace space, const char *name);
const SharedDecl *shared_decl_last(const Importer *im, NameSpace space, const char *name);

/* Abandons sharing if the declaration cannot be found. */
CXCursor shared_decl_fetch(Importer *im, const SharedDecl *entry);

/* Remembers the declaration for shared_decl_fetch, if it has an entry. */
void shared_decl_recognize(Importer *im, CXCursor declaration);

/* The roots, and the functions and variables that have been fetched, in source order. */
CursorVec shared_decls_in_use(Importer *im);

/* Those of a macro's definition. */
TokenVec shared_macro_tokens(Importer *im, const SharedDecl *macro);

/* Whether an interface or an extension is a shared one without ivars. To look at its members would
 * load every method. */
bool shared_decl_lacks_ivars(Importer *im, const char *class_name, CXCursor container);

#endif
