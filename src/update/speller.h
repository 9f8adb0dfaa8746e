/* Spells lines of IR as FileCheck patterns. A variable is named for what its value is, never for
 * its position, and a name is used again once its value is dead: so a change to one statement
 * renames nothing elsewhere. The program's own text comes out as text, to FileCheck and to lit. */
#ifndef UPDATE_SPELLER_H
#define UPDATE_SPELLER_H

#include "support/map.h"
#include "update/listing.h"

typedef struct {
    Arena *arena;
    const StringVec *prefixes; /* every one that the file uses */
    bool scopes_variables;     /* --enable-var-scope, under which a global needs a `$` */
    Map globals, locals;       /* spelling in the IR -> its variable */
    Map holders;               /* variable's name -> the variable that has it now */
    Map suffixes;              /* hint -> the NumberAllocator of its numbered names */
    size_t position;           /* how many lines have been spelled */
} Speller;

/* Gives variables to the data whose names only count them, as OBJC_METH_VAR_NAME_.7 does. No
 * name is taken from the source's path. */
void speller_name_globals(Speller *speller, const ListingLines *data, const char *path);

/* Prepares for these lines of one function, to be spelled in order. */
void speller_begin_function(Speller *speller, const ListingLines *lines);

const char *speller_spell(Speller *speller, const ListingLine *line);

/* A matcher takes only so many regexes and variables in one pattern. This cuts one with more into
 * parts, which are to match one after another. */
StringVec speller_divide(Arena *arena, const char *pattern);

#endif
