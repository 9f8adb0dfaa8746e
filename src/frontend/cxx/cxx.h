/* Where Objective-C++ differs from Objective-C in what both have, and what of C++ is refused.
 * classes.h has the rest of C++. */
#ifndef FRONTEND_CXX_CXX_H
#define FRONTEND_CXX_CXX_H

#include "frontend/libclang/importer.h"

static inline bool is_cxx(const Importer *im) {
    return im->options->language == LANGUAGE_OBJCXX;
}

/* The declaration's name as the IR has it. */
const char *mangled_name(Importer *im, CXCursor declaration);

/* Whether the record's name includes a namespace, a class or template arguments. */
bool cxx_has_compound_name(CXCursor record);
/* Whether C has no such record: it is empty, no plain old data, or has a member that C++ treats
 * in a way of its own. */
bool cxx_is_class(const Importer *im, CXType record);
/* Whether its initialiser is the constructor call that C++ adds to a variable without one. */
bool cxx_is_default_construction(const Importer *im, CXCursor variable);
/* Whether the call is the construction or the `=` by which C++ copies a struct that C could have.
 */
bool cxx_is_plain_copy(const Importer *im, CXCursor call);

/* Whether what the pointer points to is declared not to throw. False if that does not show. */
bool cxx_read_noexcept(Importer *im, CXCursor pointer, bool *is_noexcept);
/* Whether a statement that only names the object reads it. */
bool cxx_loads_when_discarded(const Expr *lvalue);

/* Whether one pointer may be to a base of what the other points to. */
bool cxx_may_adjust_pointer(const Importer *im, const Type *from, const Type *to);

/* As clang computes it for a definition, from attributes, scopes, types and flags. */
DeclaredVisibility cxx_visibility(CXCursor declaration);
/* Adds the visibility that a symbol takes from its scope or its type. */
void cxx_inherit_visibility(const Importer *im, CXCursor symbol, Attributes *attributes);
/* The type with a reference to the object as its first parameter. */
FunctionType cxx_with_object(Importer *im, FunctionType type, const Type *object);
/* Sets the linkage of a global that units share, and says whether it is defined. */
void cxx_describe_global(Importer *im, VarDecl *variable, CXCursor declaration);
bool cxx_is_at_file_scope(CXCursor declaration);
bool cxx_is_allocation_function(Importer *im, CXCursor function);
/* Whether a const local with an initialiser is as good as a constexpr one. */
bool cxx_is_named_constant(const Importer *im, CXCursor declaration, const VarDecl *variable);
/* Whether that depends on which builtins a constant expression may call, which we do not know. */
bool cxx_may_be_named_constant(Importer *im, const VarDecl *variable);
/* Asks clang for the value of a number that constexpr functions help to compute. */
void cxx_evaluate(Importer *im, Expr *expr, CXCursor cursor);
/* Once all code is imported: drops the values that cannot be trusted, and writes out the
 * initialisers of constant objects. */
void cxx_settle_constants(Importer *im);
/* Whether a function that it calls may compare a literal's address with another's. */
bool cxx_may_compare_literal(Importer *im, const Expr *expr);
bool cxx_may_initialize_at_run_time(Importer *im, CXCursor variable);

/* What to call a declaration, an expression or a statement when refusing it, or NULL if C has its
 * like. */
const char *cxx_declaration_name(Importer *im, CXCursor declaration);
const char *cxx_expression_name(Importer *im, CXCursor expr);
const char *cxx_statement_name(Importer *im, CXCursor statement, const CursorVec *children);
/* Whether it is or holds a definition that clang emits even if nothing refers to it. */
bool cxx_is_always_emitted(Importer *im, CXCursor declaration);

#endif
