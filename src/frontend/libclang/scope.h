/* File scope by name. The file's own declarations come from one scan. Those of shared headers are
 * looked up in their manifest and fetched singly, as a scan would load every one of them. Lists are
 * in source order. */
#ifndef FRONTEND_LIBCLANG_SCOPE_H
#define FRONTEND_LIBCLANG_SCOPE_H

#include "frontend/libclang/importer.h"

/* A function that clang has instantiated from a template. */
typedef struct {
    CXCursor function;
    size_t position; /* how many declarations came before that */
} Instance;

typedef struct {
    CursorVec declarations; /* without typedefs */
    VEC(Instance) instances;
    CursorVec macros;
    CursorVec inclusions; /* the directives that conditional compilation keeps */
} Scan;

/* Comes before any query. What it returns leaves out the shared headers. */
const Scan *scope_scan(Importer *im);

/* Those of a function or variable at file scope, and the given one. */
CursorVec scope_redeclarations(Importer *im, CXCursor declaration);

/* The last declaration of that function, at file scope or in the bodies imported so far. */
CXCursor scope_function(Importer *im, const char *name);

/* A class's @interface, categories, extensions and @implementation. */
CursorVec scope_class_containers(Importer *im, const char *name);
/* At least those of them that can hold ivars. */
CursorVec scope_class_parts(Importer *im, const char *name);

/* As clang lays the class out, or negative. */
long long scope_class_size(Importer *im, const ClassDecl *interface, CXCursor definition);

/* The definition, or a null cursor. */
CXCursor scope_protocol(Importer *im, const char *name);

/* The last struct or union of that name, or else the last typedef or enumerator. */
CXCursor scope_type_name(Importer *im, const char *name, bool is_tag);

/* Saves a later query the search for what this cursor declares or refers to. */
void scope_remember(Importer *im, CXCursor cursor);

/* Whether it is defined anywhere in the unit. */
bool scope_has_macro(Importer *im, const char *name);

typedef struct {
    TokenVec tokens; /* from its name on; empty if there is no such macro */
    bool is_unsure;  /* another definition may be in force instead */
} MacroBody;

/* The last definition before that place. */
MacroBody scope_macro_at(Importer *im, const char *name, CXSourceLocation place);
/* The same for a name that is written there, so that clang has recorded its expansion. */
MacroBody scope_macro_written_at(Importer *im, const char *name, CXSourceLocation place);

/* Whether expansion may change the tokens spelled after the cursor. Within a macro's body any word
 * may be a parameter. */
bool scope_may_expand(Importer *im, CXCursor construct, const TokenVec *tokens);

#endif
