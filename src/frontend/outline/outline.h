/* Makes the outlines of tree/outline.h. Nothing here fails. */
#ifndef FRONTEND_OUTLINE_OUTLINE_H
#define FRONTEND_OUTLINE_OUTLINE_H

#include "frontend/libclang/importer.h"
#include "frontend/libclang/scope.h"
#include "tree/outline.h"

/* Sets the unit's outlines, once its definitions are listed. `all` is file scope. */
void outlines_import(Importer *im, const Scan *scan);

/* The rest is shared by this folder's files. */

typedef struct {
    Outline *outline;
    CXCursor definition;
} PendingCode;

typedef struct {
    Importer *im;
    Outlines *outlines;
    CursorMap functions; /* -> Outline */
    CursorMap classes;   /* -> an Outline whose callees are what its objects need unasked */
    CursorMap statics;
    VEC(PendingCode) pending;
} Outliner;

/* declarations.c */

/* NULL unless it is a function that can have a symbol. Its code is outlined later. */
Outline *outline_function(Outliner *outliner, CXCursor function);
/* Notes that the code has an object of that type, which need not be a class. */
void outline_object(Outliner *outliner, Outline *code, CXType type);
void outline_static(Outliner *outliner, CXCursor variable);
/* With its records complete. */
const Type *outline_type(Outliner *outliner, CXType type);
/* As an Outline has it. `object` is a pointer to a member's class, or NULL. */
const Type *outline_function_type(Outliner *outliner, CXType function, const Type *object);
/* Whether an object of the type has a destructor to run, for all that we know. */
bool outline_needs_destruction(Outliner *outliner, CXType type);
/* Whether it is or has one that is __strong or __weak. */
bool outline_has_owning_member(Outliner *outliner, CXType type);

/* code.c */

/* Adds what a function's or a variable's definition does. */
void outline_code(Outliner *outliner, Outline *outline, CXCursor definition);

#endif
