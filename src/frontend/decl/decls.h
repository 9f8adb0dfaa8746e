/* Variables and functions. Asking twice for one entity, by any of its declarations, gives one
 * object. */
#ifndef FRONTEND_DECL_DECLS_H
#define FRONTEND_DECL_DECLS_H

#include "frontend/libclang/attributes.h"

/* An AlignmentEvaluator. */
unsigned alignment_from_text(Importer *im, const char *text);
/* Adds what one declaration says. `params` are those that a `nonnull` on it can name, or NULL. */
void import_attributes(Importer *im, CXCursor declaration, Attributes *attributes,
                       const VarVec *params);

FunctionDecl *import_function(Importer *im, CXCursor declaration);
/* A function at file scope by its name, or NULL. */
FunctionDecl *import_function_named(Importer *im, const char *name);
/* Whether it would be imported as INLINE_DEFINITION_ONLY. */
bool function_is_inline_only(Importer *im, CXCursor definition);

/* Empty until its literal is imported. */
BlockDecl *block_declared_by(Importer *im, CXCursor declaration);

VarDecl *import_global(Importer *im, CXCursor declaration);
/* Declares it in the current scope, and imports its bounds and its initialiser. */
VarDecl *import_local(Importer *im, CXCursor declaration);
/* Its initialiser is a part of the full expression that the lambda is in. */
VarDecl *import_init_capture(Importer *im, CXCursor declaration);
VarDecl *import_parameter(Importer *im, CXCursor declaration, CodeOwner owner);
/* Imports the bounds in a parameter's type, which can name the parameters before it. */
void import_parameter_bounds(Importer *im, const VarDecl *parameter, CXCursor declaration);

/* A variable that no declaration stands for. */
VarDecl *variable_new(Importer *im, const char *name, const Type *type, Storage storage,
                      SourceLoc loc);

/* For the variable of a for-in loop, or a parameter of externally retained code: makes it
 * pseudo-strong unless its ownership is written out. */
void variable_infer_pseudo_strong(Importer *im, VarDecl *variable, CXCursor declaration);

#endif
