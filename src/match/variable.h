/* The variables of one run. Parsing resolves each name to a Variable once; matching then reads
 * and writes values without a lookup. A name may be used both as a string and as a number, but
 * defined as only one. */
#ifndef MATCH_VARIABLE_H
#define MATCH_VARIABLE_H

#include "match/number.h"
#include "match/source.h"
#include "support/map.h"

typedef struct {
    Span name;
    bool is_string;       /* some directive or -D defines it as one */
    bool is_numeric;      /* some numeric block mentions it */
    NumberFormat format;  /* of a numeric variable */
    size_t defining_line; /* of a numeric variable whose first mention defines it, else 0 */
    Span string;          /* NULL `start` when it has no value */
    Number number;
    bool is_listed; /* in `locals_set` */
} Variable;

/* Set `arena`; zero the rest. */
typedef struct {
    Arena *arena;
    Map by_name;
    VEC(Variable *) locals_set;
} Variables;

/* Steps over a name, with its $ or @ if it has one. */
bool variable_take_name(Span *text, Span *name, Problem *problem);

/* Adds the variable if it is new. `name` must last as long as the table. */
Variable *variable_named(Variables *variables, Span name);

/* NULL if nothing has mentioned the name. */
const Variable *variable_find(const Variables *variables, Span name);

/* Notes that a definition makes the variable a string, unless it is already a number: then NULL. */
Variable *variable_declare_string(Variables *variables, Span name, Problem *problem);

void variable_set_string(Variables *variables, Variable *variable, Span value);
void variable_set_number(Variables *variables, Variable *variable, Number value);

/* The complaint about a use, at `name`, of a variable that has no value. */
Problem variable_undefined(Arena *arena, Span name);

/* Forgets the value of each variable whose name does not start with $. */
void variables_clear_locals(Variables *variables);

#endif
