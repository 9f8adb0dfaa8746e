/* The state of one import from libclang's cursors to the tree.
 *
 * Declarations are imported when something first refers to them. What they contain (fields, ivars,
 * bodies, initialisers) is imported later, from a queue, so cycles need no special care and a
 * function's import never nests inside another's. */
#ifndef FRONTEND_LIBCLANG_IMPORTER_H
#define FRONTEND_LIBCLANG_IMPORTER_H

#include "frontend/libclang/parse.h"
#include "frontend/libclang/tokens.h"
#include "options/edition.h"
#include "options/options.h"
#include "tree/tree.h"

#include <setjmp.h>

typedef struct Importer Importer;
typedef struct Body Body;
typedef struct FileScope FileScope;
typedef struct Reparse Reparse;
typedef struct IndexerResults IndexerResults;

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
    CXTranslationUnit second_source; /* the reparse's, or NULL */
    CXFile main_file;
    UnsavedFiles edited; /* what `source` was parsed from, in place of the files themselves */
    TranslationUnit *unit;
    TypeTable *types;

    FileScope *scope;
    CursorVec
        functions; /* those at file scope, and those that the bodies imported so far declare */

    /* The headers that `source` was parsed after, or NULL. */
    const SharedHeaders *shared;
    Map fetched; /* SharedDecl -> its CXCursor */
    jmp_buf fallback;
    const char *reason;

    /* What has been imported. */
    CursorMap decls;
    Map classes, protocols; /* by name */
    Map pending;            /* RecordDecl, ClassDecl, ... -> its CXCursor, until it is completed */
    Map given_at;   /* a member of some Attributes -> the CXSourceLocation that last set it */
    Map listed;     /* the variables and functions among the definitions of the unit */
    Map file_names; /* by CXFile */
    Map pseudo_object_types; /* EXPR_PSEUDO_OBJECT -> the CXType that its cursor hides */
    VEC(VariableBound) variable_bounds;
    VEC(BlockDecl *) blocks;
    ExprVec encodings;                 /* each EXPR_ENCODE, until its text is known */
    CursorVec records;                 /* the definitions of those in `source` */
    Map class_definitions;             /* in C++: RecordDecl -> its CXCursor */
    VEC(FunctionDecl *) cxx_functions; /* those with a body */
    struct Instances *instances;       /* what is known of templates' instantiations */
    CursorMap bound_parts;             /* the names of structured bindings */
    Map vtable_layouts;                /* RecordDecl -> its slots, as cursors */
    Map character_types;               /* the EnumDecl for wchar_t or its kin, by name */
    Map allocation_functions;          /* the undeclared ones, by symbol */
    ExprVec evaluated;                 /* those that libclang has given a value */
    VarVec cxx_variables;              /* those that may be constant objects, or stand nowhere */
    size_t unevaluated_count;          /* the constexpr calls met so far, and their like */
    bool hides_finally;                /* it met a @finally whose body libclang does not show */
    bool moves_finally;                /* each such body is that of an `if` after its @try */
    VEC(Task) tasks;

    Body *body;       /* the code being imported */
    Reparse *reparse; /* made on first use, as is the next */
    IndexerResults *indexed;
};

/* Parses, given an importer with its arenas and shared headers. Returns false if libclang could not
 * start. Either way the importer is to be closed, which frees its scratch memory. */
bool importer_open(Importer *im, const CompileOptions *options, ParseOverrides overrides);
void importer_close(Importer *im);

/* Ends an import with shared headers, to start again without. The reason outlasts the importer. */
_Noreturn void importer_abandon_sharing(Importer *im, const char *reason);

bool importer_is_shared(const Importer *im, CXSourceLocation location);
bool importer_is_in_main_file(const Importer *im, CXCursor cursor);

const char *importer_file_name(Importer *im, CXFile file);
SourceLoc import_location(Importer *im, CXSourceLocation location);
SourceLoc import_loc(Importer *im, CXCursor cursor);

void importer_defer(Importer *im, void (*run)(Importer *im, void *subject), void *subject);
void importer_run_deferred(Importer *im);

/* Remembers the cursor from which `subject` is still to be completed; and takes it back, which
 * succeeds only once. */
void importer_set_pending(Importer *im, const void *subject, CXCursor cursor);
bool importer_take_pending(Importer *im, const void *subject, CXCursor *cursor);

#endif
