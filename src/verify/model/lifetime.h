/* What the other rules record in the graph of lives (life.h). A value that is no object is ignored.
 */
#ifndef VERIFY_MODEL_LIFETIME_H
#define VERIFY_MODEL_LIFETIME_H

#include "verify/model/machine.h"

void lifetime_note_origin(Machine *m, Node *node, Origin origin, const Type *type);
void lifetime_note_anonymous(Machine *m, Node *node);
void lifetime_note_use(Machine *m, Value value, UseKind use);
/* A use of the value is from now on also one of the other. */
void lifetime_add_dependence(Machine *m, Value value, Value needed);
/* A callee may read what that local or aggregate holds. */
void lifetime_note_contents(Machine *m, Value local);
/* The current step may free any object that is not held. */
void lifetime_pass_kill_point(Machine *m, EventKind kind);
/* The value leaves the function, and whatever it depends on must last as long as it does. */
void lifetime_note_escape(Machine *m, Value value);
/* The object has just been released; `is_alive` if something is known to hold it still. */
void lifetime_note_release(Machine *m, Node *node, bool is_alive);
/* `next` is where the path goes on without it, or NULL. */
void lifetime_note_end(Machine *m, NodeId id, const Segment *next, bool is_certain);
/* Sets or clears a flag that bears on what holds the object. */
void lifetime_set_flag(Machine *m, Value value, NodeFlag flag, bool is_set);
/* `address` is that of a store. */
void lifetime_note_effect(Machine *m, EffectKind kind, Value address);
/* The state is about to be stored. */
void lifetime_checkpoint(Machine *m);

#endif
