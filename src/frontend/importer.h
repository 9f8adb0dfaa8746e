/* The state of one import from libclang's cursors to the tree.
 *
 * Declarations are imported when something first refers to them. What they contain (fields, ivars,
 * bodies, initialisers) is imported later, from a queue, so cycles need no special care and a
 * function's import never nests inside another's. */
#ifndef FRONTEND_IMPORTER_H
#define FRONTEND_IMPORTER_H

#include "frontend/tokens.h"
#include "options/edition.h"
#include "options/options.h"
#include "tree/tree.h"

typedef struct Importer Importer;
typedef struct Body Body;
typedef struct Probe Probe;
typedef struct HiddenSends HiddenSends;

typedef struct {
    void (*run)(Importer *im, void *subject);
    void *subject;
} Task;

/* A variable-length array type, of which clang makes one for each declarator. */
typedef struct {
    CXType type;
    Expr *bound;
} VariableBound;

struct Importer {
    Arena *arena;   /* the tree's */
    Arena *scratch; /* freed when the import ends */
    const CompileOptions *options;
    CXIndex index;
    CXTranslationUnit source;
    CXFile main_file;
    TranslationUnit *unit;
    TypeTable *types;

    /* What a scan of file scope found. */
    CursorMap redeclarations; /* canonical function or variable -> CursorVec */
    Map class_containers;     /* by name, to a CursorVec */
    Map protocol_definitions; /* by name, to a CXCursor */
    CursorVec functions;      /* and those that the bodies imported so far declare */
    CursorVec macros;
    Map macros_by_name; /* filled on first use */
    size_t named_macro_count;

    /* What has been imported. */
    CursorMap decls;
    Map classes, protocols;  /* by name */
    Map pending;             /* RecordDecl, ClassDecl, ... -> its CXCursor, until it is completed */
    Map listed;              /* the variables among the definitions of the unit */
    Map file_names;          /* by CXFile */
    Map pseudo_object_types; /* EXPR_PSEUDO_OBJECT -> the CXType that its cursor hides */
    VEC(VariableBound) variable_bounds;
    VEC(BlockDecl *) blocks;
    VEC(Task) tasks;

    Body *body;   /* the code being imported */
    Probe *probe; /* made on first use, as is the next */
    HiddenSends *hidden;
};

SourceLoc import_location(Importer *im, CXSourceLocation location);
SourceLoc import_loc(Importer *im, CXCursor cursor);

void importer_defer(Importer *im, void (*run)(Importer *im, void *subject), void *subject);
void importer_run_deferred(Importer *im);

/* Remembers the cursor from which `subject` is still to be completed; and takes it back, which
 * succeeds only once. */
void importer_set_pending(Importer *im, const void *subject, CXCursor cursor);
bool importer_take_pending(Importer *im, const void *subject, CXCursor *cursor);

/* The last definition of that macro anywhere in the unit, or NULL. */
const CXCursor *importer_find_macro(Importer *im, const char *name);
/* Whether expansion may change the tokens spelled after the cursor. Within a macro's body any word
 * may be a parameter. */
bool tokens_may_expand(Importer *im, CXCursor construct, const TokenVec *tokens);

#endif
