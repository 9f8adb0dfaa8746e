/* A compile_commands.json: how a project's build compiles each of its files. */
#ifndef COMPILE_DATABASE_H
#define COMPILE_DATABASE_H

#include "support/diag.h"

typedef struct {
    const char *directory, *file;
    size_t number; /* from 1 */
    StringVec command;
} DatabaseEntry;

typedef VEC(const DatabaseEntry *) FileEntries;

typedef struct {
    const char *path;
    VEC(const FileEntries *) files;
    Map by_file;
} Database;

/* Takes the file or its folder. Returns false after reporting a failure. */
bool database_read(Arena *arena, const char *path, Diagnostics *diags, Database *database);

/* Finds a file under any name that leads to it, or returns NULL. */
const FileEntries *database_find(Arena *arena, const Database *database, const char *file);

#endif
