/* A compile_commands.json: how a project's build compiles each of its files. */
#ifndef COMPILE_DATABASE_H
#define COMPILE_DATABASE_H

#include "support/diag.h"

typedef struct {
    const char *directory, *file;
    StringVec flags; /* the command without its program */
} DatabaseEntry;

typedef struct {
    const char *path;
    VEC(const DatabaseEntry *) entries; /* the first for each file */
    Map by_file;
} Database;

/* Takes the file or its folder. Returns false after reporting a failure. */
bool database_read(Arena *arena, const char *path, Diagnostics *diags, Database *database);

/* Finds a file under any name that leads to it, or returns NULL. */
const DatabaseEntry *database_find(Arena *arena, const Database *database, const char *file);

#endif
