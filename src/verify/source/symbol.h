/* The names that functions and methods have in a module. */
#ifndef VERIFY_SOURCE_SYMBOL_H
#define VERIFY_SOURCE_SYMBOL_H

#include "support/arena.h"

#include <stdbool.h>

/* A method's symbol, in Apple's spelling or the GNU runtimes'. */
typedef struct {
    const char *key;      /* the same for both spellings */
    const char *selector; /* the GNU spelling has underscores for colons */
    bool is_instance;
    bool is_thunk; /* it only leads to the direct method of that name */
} MethodName;

/* The category may be NULL. */
const char *method_key(Arena *arena, bool is_instance, const char *class_name, const char *category,
                       const char *selector);
bool method_name_parse(Arena *arena, const char *symbol, MethodName *name);

/* A symbol without the byte that keeps LLVM from mangling it. */
const char *plain_symbol(const char *symbol);

#endif
