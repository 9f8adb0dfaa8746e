/* Storage in which C++ code begins and ends objects by hand: with `new` and `delete`, by calling a
 * destructor, in a union or in a static. All of it is allowed only where the source does such
 * things. */
#ifndef VERIFY_MODEL_STORAGE_H
#define VERIFY_MODEL_STORAGE_H

#include "verify/model/cells.h"

/* A constructor or a destructor is called on outside memory. */
void storage_begin(Machine *m, Value address, int64_t size);
void storage_end(Machine *m, Value address, int64_t size);
/* The current instruction ends something in outside memory; or it may, or may be something else. */
void storage_note_end(Machine *m);
void storage_note_possible_end(Machine *m);
/* Other code takes charge of a part of a local. What is there, but for `slots`, may be its own. */
void storage_hand_over(Machine *m, Value address, int64_t size, const Slots *slots);
/* Whether it is optimised code that manages storage, so that no guess could describe its memory. */
bool storage_is_trusted(const Machine *m);
/* The object is put where its retain may or may not go with it. */
void storage_may_take(Machine *m, Value object);
/* It is overwritten in such memory, which may have left the function its retain. */
void storage_may_give(Machine *m, Value object);
/* Whether a store may initialise outside memory, whatever was last seen there. */
bool storage_may_be_raw(const Machine *m, const Cell *cell);
/* The retain that was released is one that outside memory held. */
void storage_note_release(Machine *m, Value object);
/* Whether a missing retain is one that the function may have taken out of storage. */
bool storage_excuses_deficit(Machine *m, Node *node, int amount);
/* Once all paths are followed: whether it ends as many objects as its source does. */
void storage_audit(Machine *m);

#endif
