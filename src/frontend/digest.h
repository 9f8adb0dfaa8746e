/* What is known of precompiled headers without loading them. It is written by the process that
 * precompiles them, and read by the one that hands them out. */
#ifndef FRONTEND_DIGEST_H
#define FRONTEND_DIGEST_H

#include "frontend/cursor.h"
#include "frontend/shared_headers.h"

typedef enum { SPACE_SYMBOL, SPACE_CLASS, SPACE_PROTOCOL, SPACE_MACRO, SPACE_NONE } NameSpace;

/* Where to find a declaration at file scope, or a macro. A category has its class's name. */
typedef struct Landmark {
    NameSpace space;
    enum CXCursorKind kind;
    bool is_definition, is_named_category;
    bool is_root; /* it matters even if nothing refers to it */
    const char *name;
    const char *file;                /* NULL for a predefined macro, which has its `text` instead */
    const char *text;                /* or NULL */
    unsigned start, at_name, end;    /* offsets into the file */
    const struct Landmark *namesake; /* the next of that name and space */
} Landmark;

typedef struct {
    const char *directive; /* as frontend/opening.h spells it */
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
    const char *flags; /* by digest_flags */
    VEC(SharedInclude) includes;
    StringVec unseen_words;
    VEC(SharedFile) files;
    VEC(SharedWarning) warnings;
    VEC(Landmark) landmarks; /* declarations in source order, and then macros */

    /* Only after reading. */
    Map first_by_name[SPACE_NONE];
    Map files_by_identity, files_by_name, unseen;
};

/* Equal for two sets of options only if the parser sees no difference but the input. */
const char *digest_flags(Arena *arena, const CompileOptions *options);

void digest_write(SharedHeaders *headers, Text *out);

/* The name that the file has without sharing, if it is one of the headers; or NULL. */
const char *digest_file_name(const SharedHeaders *headers, CXFile file);

#endif
