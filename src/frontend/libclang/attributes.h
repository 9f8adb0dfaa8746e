/* The attributes of declarations. libclang names few of them and gives the arguments of none, so
 * names come from tokens and arguments from the printed declaration. */
#ifndef FRONTEND_LIBCLANG_ATTRIBUTES_H
#define FRONTEND_LIBCLANG_ATTRIBUTES_H

#include "frontend/libclang/importer.h"

/* Evaluates the printed argument of `aligned` or _Alignas. Returns 0 if it cannot. */
typedef unsigned AlignmentEvaluator(Importer *im, const char *text);

/* Adds what one declaration says. `params` are those that a `nonnull` on it can name, or NULL. */
void attributes_read(Importer *im, CXCursor declaration, Attributes *attributes,
                     const VarVec *params, AlignmentEvaluator *evaluate);
/* The same without reading arguments, where only flags matter. */
Attributes import_flag_attributes(Importer *im, CXCursor declaration);

/* Whether an attribute or a pragma after that place makes the symbol weak or sets its visibility or
 * section; or its alignment. Clang has then emitted it without, unless it happened to put that off.
 */
bool linkage_is_given_after(const Importer *im, const Attributes *attributes,
                            CXSourceLocation place);
bool alignment_is_given_after(const Importer *im, const Attributes *attributes,
                              CXSourceLocation place);

/* Whether clang knows the function as a builtin, or as one of the C library's. */
bool function_is_builtin(Importer *im, CXCursor function);

/* Whether `availability` or @available means the target by that name. */
bool platform_is_target(const char *platform, const Target *target);

#endif
