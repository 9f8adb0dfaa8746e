/* The names of builtins, which come in families: clz, clzl and clzll; fabs and __builtin_fabsf. */
#ifndef TREE_BUILTIN_NAME_H
#define TREE_BUILTIN_NAME_H

#include <stdbool.h>

/* Each suffix is followed by a space. */
#define INTEGER_SUFFIXES "s l ll g "
#define WIDTH_SUFFIXES "8 16 32 64 "
#define REAL_SUFFIXES "f l "

/* Whether the name is the stem, bare or with one of the suffixes. */
bool builtin_is_named(const char *name, const char *stem, const char *suffixes);
/* The name without any "__builtin_" before it. */
const char *builtin_library_name(const char *name);

#endif
