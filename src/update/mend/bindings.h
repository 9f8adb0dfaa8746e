/* What each value stands for in one run's output. A value whose own instruction has gone, such as
 * a cast, stands for another value instead. */
#ifndef UPDATE_MEND_BINDINGS_H
#define UPDATE_MEND_BINDINGS_H

#include "update/mend/phrase.h"

typedef struct ValueBinding {
    const Value *value;
    Span text;
    Value *same_as; /* in place of a text; another value, which is its own root so far */
    const struct ValueBinding *earlier;
} ValueBinding;

/* A copy is a guess that can be added to and dropped, and shares what is settled. */
typedef struct {
    Map *settled; /* Value -> ValueBinding */
    const ValueBinding *guessed;
} Bindings;

void bindings_guess(Arena *arena, Bindings *bindings, ValueBinding binding);
void bindings_settle(Arena *arena, Bindings *bindings, ValueBinding binding);

/* The value that this one stands for, which may be itself. */
Value *bindings_root(const Bindings *bindings, Value *value);

/* The root's text. Its `start` is NULL if it has none. */
Span bindings_text(const Bindings *bindings, Value *value);

/* Whether the two are one name. Some variables capture the `%`, and others leave it out.
 * A byte must stand before each text that does not start with one. */
bool names_equal(Span a, Span b);

#endif
