/* The variables that two modules keep for themselves, paired by name. Nothing here fails. */
#ifndef EXECUTE_STATICS_H
#define EXECUTE_STATICS_H

#include "execute/program/program.h"

typedef VEC(Symbol *) SymbolVec;

/* One variable of the source. */
typedef struct {
    const char *name;
    SymbolVec parts[2]; /* what each module has of it, in order */
    bool is_alike;      /* each has it whole, with the same scalars */
    SymbolVec readers;  /* the first module's entries through which either may read it */
    bool has_readers;   /* they have been looked for */
} Static;

typedef struct {
    Arena *arena;
    Program *programs[2];
    VEC(Static *) list;
    Map by_part; /* by Symbol */
} Statics;

Statics statics_pair(Arena *arena, Program *const programs[2]);
/* NULL if the symbol is no part of one. */
Static *statics_find(const Statics *statics, const Symbol *part);
const SymbolVec *statics_readers(Statics *statics, Static *variable);

/* An optimiser makes a flag of a variable that only ever has two values. */
bool static_is_flag(const Symbol *part);
/* "counts at offset 8" */
const char *static_place_name(Arena *arena, const Symbol *part, uint64_t offset, uint64_t size);

/* Whether the other side has the variable whole, and starts it with another value in some scalar
 * that may be read. Each side's line then says what that holds. */
bool statics_start_apart(Statics *statics, size_t side, Symbol *part, const char *lines[2]);

#endif
