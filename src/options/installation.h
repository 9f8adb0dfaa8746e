/* Where the things that this build relies on are. */
#ifndef OPTIONS_INSTALLATION_H
#define OPTIONS_INSTALLATION_H

#include "support/arena.h"

extern const char installation_version[];
extern const char installation_llvm_version[];
extern const char installation_llvm_programs[];   /* the folder of clang, opt and FileCheck */
extern const char installation_builtin_headers[]; /* the folder of clang's stddef.h */

/* A folder of our own data, such as "foundation", beside the program or under its prefix.
 * Returns NULL if it is missing. */
const char *installation_data(Arena *arena, const char *name);

/* The path of something that we keep between runs, in the user's cache. NULL if there is none. */
const char *installation_cache(Arena *arena, const char *name);

#endif
