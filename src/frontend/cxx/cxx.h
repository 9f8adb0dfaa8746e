/* Objective-C++ files that keep to what C has. Such a file differs from Objective-C in its symbols
 * and in a few rules for expressions. What C++ adds, or treats differently, is refused. */
#ifndef FRONTEND_CXX_CXX_H
#define FRONTEND_CXX_CXX_H

#include "frontend/libclang/importer.h"

static inline bool is_cxx(const Importer *im) {
    return im->options->language == LANGUAGE_OBJCXX;
}

/* The declaration's name as the IR has it. */
const char *mangled_name(Importer *im, CXCursor declaration);

/* Whether C has no such record: it is empty, or no plain old data. */
bool cxx_is_class(const Importer *im, CXType record);
/* Whether its initialiser is the constructor call that C++ adds to a variable without one. */
bool cxx_is_default_construction(const Importer *im, CXCursor variable);
/* Whether the call is the construction or the `=` by which C++ copies a struct that C could have.
 */
bool cxx_is_plain_copy(const Importer *im, CXCursor call);

/* Whether a function, or what a pointer points to, is declared noexcept or throw(). */
bool cxx_has_exception_specification(const Importer *im, CXCursor cursor);
/* Whether a statement that only names the object reads it. */
bool cxx_loads_when_discarded(const Expr *lvalue);

bool cxx_is_at_file_scope(CXCursor declaration);
/* Whether a const local with an initialiser is as good as a constexpr one. */
bool cxx_is_named_constant(const Importer *im, CXCursor declaration, const VarDecl *variable);
bool cxx_may_initialize_at_run_time(Importer *im, CXCursor variable);

/* What to call a declaration or a statement when refusing it, or NULL if C has its like. */
const char *cxx_declaration_name(Importer *im, CXCursor declaration);
const char *cxx_statement_name(Importer *im, CXCursor statement, const CursorVec *children);
/* Whether it is or holds a definition that clang emits even if nothing refers to it. */
bool cxx_is_always_emitted(Importer *im, CXCursor declaration);
/* Where the main file instantiates a template by name, or NO_LOC. */
SourceLoc cxx_find_explicit_instantiation(Importer *im);

#endif
