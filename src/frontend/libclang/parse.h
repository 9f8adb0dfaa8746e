/* Running libclang on a source file with exactly the options of a cc1 command line. */
#ifndef FRONTEND_LIBCLANG_PARSE_H
#define FRONTEND_LIBCLANG_PARSE_H

#include "frontend/libclang/cursor.h"
#include "options/options.h"
#include "support/diag.h"

typedef VEC(struct CXUnsavedFile) UnsavedFiles;

/* Changes to a compilation: more cc1 words, and other contents for some of its files. */
typedef struct {
    StringVec words;
    UnsavedFiles files;
    const SharedHeaders *shared; /* to come before the input, or NULL */
    bool is_prefix;              /* the input is to become shared headers */
} ParseOverrides;

bool parse_has_file(const UnsavedFiles *files, const char *name);

/* The name under which libclang knows the input. */
const char *parse_input_name(const CompileOptions *options);

/* NULL if libclang could not start. Source with errors does give a unit. */
CXTranslationUnit parse_source(Arena *scratch, CXIndex index, const CompileOptions *options,
                               ParseOverrides overrides);

/* The name that the file has without the shared headers, which may be NULL. */
const char *parse_file_name(Arena *arena, const SharedHeaders *shared, CXFile file);

/* How the notes start that say by which way a warning's header was reached. */
#define INCLUDE_NOTE "in file included from "

/* Passes on clang's diagnostics, and returns whether none of them was an error. */
bool parse_report(CXTranslationUnit unit, const CompileOptions *options,
                  const SharedHeaders *shared, Diagnostics *diags);

#endif
