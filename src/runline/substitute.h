/* lit's substitutions: an ordered list, applied in one pass, so that a value may use those that
 * come after it. Paths are protected (runline/literal.h), so each stays within one word. */
#ifndef RUNLINE_SUBSTITUTE_H
#define RUNLINE_SUBSTITUTE_H

#include "support/text.h"

typedef struct {
    const char *key, *value;
} Substitution;

typedef VEC(Substitution) Substitutions;

/* The text with the value wherever it has the key. */
const char *substitution_apply(Arena *arena, Substitution substitution, const char *text);

/* Appends %s, %S, %t and their kin. Only the test itself is looked at to see if it is a link. */
void substitutions_add_standard(Arena *arena, Substitutions *list, const char *test_path,
                                const char *temporary_path);

/* These return what is wrong, or NULL. A definition is `%{name} = value`. */
const char *substitutions_define(Arena *arena, Substitutions *list, const char *definition);
const char *substitutions_redefine(Arena *arena, Substitutions *list, const char *definition);
/* Also resolves `%%` and `%if`. Bit N of `inversions` turns the text's Nth condition round. */
const char *substitutions_apply(Arena *arena, const Substitutions *list, const StringVec *features,
                                unsigned inversions, const char **text);

#endif
