/* File names as text. Nothing here touches the file system. */
#ifndef SUPPORT_PATH_H
#define SUPPORT_PATH_H

#include "support/arena.h"

/* `path` as seen from `directory`. It is returned as it is if it is absolute or "-", or if the
 * directory is NULL. */
const char *path_join(Arena *arena, const char *directory, const char *path);

/* "a/b.m" has the directory "a", the name "b.m" and the extension ".m"; "b" has ".", "b" and "". */
const char *path_directory(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_extension(const char *path);

/* The way from a folder to a path, both absolute and without links. If they share only the root,
 * that is the path itself. */
const char *path_relative(Arena *arena, const char *folder, const char *path);

const char *path_with_extension(Arena *arena, const char *path, const char *extension);

#endif
