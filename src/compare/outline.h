/* A module reduced to what a comparison looks at: for each function, lines that are equal
 * exactly when the difference does not count. Nothing in a line depends on names or numbers
 * from outside its function: what it refers to is numbered, and spelled out, at its first use. */
#ifndef COMPARE_OUTLINE_H
#define COMPARE_OUTLINE_H

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#include <llvm-c/Types.h>

typedef struct {
    const char *key;   /* what is compared */
    const char *shown; /* the same with its real names */
} Line;

/* Functions whose names the compiler makes up, and which are known by who refers to them. */
typedef enum {
    ROLE_NONE,
    ROLE_BLOCK,
    ROLE_BLOCK_COPY,
    ROLE_BLOCK_DISPOSE,
    ROLE_BYREF_COPY,
    ROLE_BYREF_DISPOSE,
    ROLE_COUNT,
} Role;

typedef struct {
    const char *name;
    bool is_function;
    Role role;
    VEC(Line) lines;
    StringVec generated[ROLE_COUNT]; /* the names of those it refers to, in order of first use */
    Map places;                      /* each of those names -> its place in its list, from 1 */
} Outline;

typedef struct {
    Arena *arena;
    VEC(Outline *) items;
    Map by_name;
} ModuleOutline;

ModuleOutline outline_exact(Arena *arena, LLVMModuleRef module);
ModuleOutline outline_arc(Arena *arena, LLVMModuleRef module);

/* The rest serves those two. */

Outline *outline_add(ModuleOutline *module, const char *name, bool is_function);
/* Adds a line, and empties the texts for the next. */
void outline_take_line(Outline *outline, Text *key, Text *shown);
Role role_of(const char *function_name);
const char *role_name(Role role);
/* The place of a generated function among those of its role that the outline refers to. */
size_t outline_refer(Arena *arena, Outline *outline, const char *function_name);
/* The name without the number that made it unique. */
const char *name_stem(Arena *arena, const char *name);

/* Numbers keys from 1 as they are met. */
typedef struct {
    Map numbers;
    size_t count;
} Serials;

size_t serial_of(Arena *arena, Serials *serials, const void *key, size_t length, bool *is_new);

#endif
