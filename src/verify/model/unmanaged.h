/* The rules for an object that a bridged cast or an __unsafe_unretained variable takes out of
 * ARC's hands. An excuse that is used is spent. */
#ifndef VERIFY_MODEL_UNMANAGED_H
#define VERIFY_MODEL_UNMANAGED_H

#include "verify/model/machine.h"

/* The doubt that an excuse may be another object's. */
extern const char unmanaged_unknown_cast[];

Excuses unmanaged_excuses(const Machine *m, Origin origin);
bool unmanaged_excuses_surplus(Machine *m, Node *node, int amount);
bool unmanaged_excuses_deficit(Machine *m, Node *node, int amount);
bool unmanaged_excuses_death(Machine *m, Certainty certainty);
/* Whether it is the programmer who uses a block literal after its scope. */
bool unmanaged_excuses_literal(Machine *m);
/* The node is settled on a path that returns: reports a cast that has left no trace. */
void unmanaged_check_required(Machine *m, NodeId id);
/* Whoever kept the object alive need no longer do so, unless the programmer relies on that. */
void unmanaged_disown(Machine *m, Value value);
/* The value is put where it holds no retain. */
void unmanaged_note_unowned_copy(Machine *m, Value value);
/* The value is passed, returned or stored as that type, which may be NULL. */
void unmanaged_note_use_as(Machine *m, Value value, const Type *type);

#endif
