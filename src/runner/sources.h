/* Files for the commands that compile tests without running them. A folder stands for the files in
 * it, and a lit configuration has its say on which those are and on what their RUN lines mean. */
#ifndef RUNNER_SOURCES_H
#define RUNNER_SOURCES_H

#include "runline/script.h"
#include "runner/test.h"

typedef struct {
    const char *path;
    const char *folder;                 /* in which it was found; NULL if it was named */
    const ConfiguredScript *configured; /* or NULL */
} SourceFile;

typedef VEC(SourceFile) SourceFiles;

typedef struct {
    const TestSuite *suite;
    bool without_config;
    /* Lists a folder's files, to which those that a configuration makes tests of are added. NULL
     * takes a folder for a file. */
    TestList (*search)(Arena *arena, const char *folder, Diagnostics *diags);
} SourceSearch;

/* In the order of the paths. A file whose configuration cannot be read is refused, and left out. */
SourceFiles source_files_find(Arena *arena, const SourceSearch *search, const StringVec *paths,
                              Diagnostics *diags);

/* Whether it is compiled as Objective-C or Objective-C++. */
bool source_file_is_objective_c(Arena *arena, const SourceFile *file);

#endif
