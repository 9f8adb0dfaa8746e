/* What is known of precompiled headers without loading them. It is written by the process that
 * precompiles them, and read by the one that hands them out. */
#ifndef FRONTEND_SHARED_HEADERS_MANIFEST_H
#define FRONTEND_SHARED_HEADERS_MANIFEST_H

#include "frontend/libclang/cursor.h"
#include "frontend/shared_headers/shared_headers.h"

typedef enum { SPACE_SYMBOL, SPACE_CLASS, SPACE_PROTOCOL, SPACE_MACRO, SPACE_NONE } NameSpace;

/* Where to find a declaration at file scope, or a macro. A category has its class's name. */
typedef struct SharedDecl {
    NameSpace space;
    enum CXCursorKind kind;
    bool is_definition, is_named_category, has_ivars;
    bool is_root; /* it matters even if nothing refers to it */
    const char *name;
    const char *file;             /* NULL for a predefined macro, which has its `text` instead */
    const char *text;             /* or NULL */
    unsigned start, at_name, end; /* offsets into the file */
    long long size;               /* of a class, as clang lays it out after these headers */
    const struct SharedDecl *next_of_name; /* the next of that name and space */
} SharedDecl;

typedef struct {
    const char *directive; /* as frontend/shared_headers/preamble.h spells it */
    const char *file;      /* the name under which clang found it */
    CXFileUniqueID identity;
} SharedInclude;

typedef struct {
    CXFileUniqueID identity;
    const char *name; /* as clang found it, where a precompiled header has an absolute path */
} SharedFile;

typedef struct {
    Diagnostic diagnostic;
    unsigned include; /* from 1, in place of the notes that lead to that SharedInclude; or 0 */
} SharedWarning;

struct SharedHeaders {
    const char *path;
    bool is_explained;
    const char *flags; /* by manifest_flags */
    VEC(SharedInclude) includes;
    StringVec unused_macros;
    VEC(SharedFile) files;
    VEC(SharedWarning) warnings;
    VEC(SharedDecl) decls; /* declarations in source order, and then macros */

    /* Only after reading. */
    Map first_by_name[SPACE_NONE];
    Map files_by_identity, files_by_name, unused;
};

/* Equal for two sets of options only if the parser sees no difference but the input. */
const char *manifest_flags(Arena *arena, const CompileOptions *options);

void manifest_write(SharedHeaders *headers, Text *out);

/* The name that the file has without sharing, if it is one of the headers; or NULL. */
const char *manifest_file_name(const SharedHeaders *headers, CXFile file);

#endif
