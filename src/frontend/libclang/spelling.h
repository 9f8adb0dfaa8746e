/* Reads the types and declarations that libclang prints, for the facts that it has no query for.
 * Nothing here asks libclang, so any text may be given. */
#ifndef FRONTEND_LIBCLANG_SPELLING_H
#define FRONTEND_LIBCLANG_SPELLING_H

#include "frontend/libclang/tokens.h"
#include "tree/type.h"

/* The keyword that a type's spelling has with its qualifiers, and lacks without them. */
Ownership spelling_ownership(const char *with, const char *without);

/* Adds the attributes of a function type, whose result and parameters are already known:
 *     id (__attribute__((ns_consumed)) id, int) __attribute__((ns_returns_retained))
 * Returns false if it has one that the tree lacks, such as a calling convention. */
bool spelling_read_function(const char *spelling, const char *result_spelling,
                            FunctionType *function, ParamType *params);

/* The text inside the parentheses that open at that token, or "" if none do. */
const char *spelling_parenthesized(Arena *arena, const TokenVec *tokens, size_t open);

/* The arguments of each use that a declaration has of the attribute. Attributes inside brackets
 * belong to parameters or members. */
StringVec spelling_attribute_arguments(Arena *arena, const char *declaration, const char *name);

/* An argument that is a name or a string, without its quotes. Clang prints strings without
 * escapes, so there is no telling where one with a quote in it ends: that gives NULL. */
const char *spelling_word(Arena *arena, const char *text);

/* Reads the next of "1, 2", or 0 at the end. */
unsigned spelling_next_number(const char **text);

#endif
