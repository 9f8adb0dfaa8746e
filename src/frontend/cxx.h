/* Objective-C++ files that keep to what C has. Such a file differs from Objective-C in its symbols
 * and in a few rules for expressions. What C++ adds, or treats differently, is refused. */
#ifndef FRONTEND_CXX_H
#define FRONTEND_CXX_H

#include "frontend/importer.h"

static inline bool is_cxx(const Importer *im) {
    return im->options->language == LANGUAGE_OBJCXX;
}

/* The declaration's name as the IR has it. */
const char *mangled_name(Importer *im, CXCursor declaration);

/* Whether C has no such record: it is empty, or no plain old data. */
bool cxx_is_class(const Importer *im, CXType record);
/* Whether the initialiser is the constructor call that C++ adds to a variable without one. */
bool cxx_is_default_construction(const Importer *im, CXCursor init);
/* Whether a function, or what a pointer points to, is declared noexcept or throw(). */
bool cxx_has_exception_specification(const Importer *im, CXCursor cursor);
/* What to call a declaration at file scope when refusing it, or NULL if C has its kind. */
const char *cxx_declaration_name(CXCursor declaration);

/* Makes unsupported each use of a result that is an lvalue in C++ only. */
void cxx_refuse_lvalue_results(Stmt *body);

#endif
