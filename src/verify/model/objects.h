/* Objects and their retain counts. */
#ifndef VERIFY_MODEL_OBJECTS_H
#define VERIFY_MODEL_OBJECTS_H

#include "verify/model/machine.h"

Value node_create(Machine *m, NodeKind kind, EventKind origin);
/* An object that is not ours; `type` is the pointer's, or NULL. */
Value object_borrowed(Machine *m, EventKind origin, const Type *type);
Value object_owned(Machine *m, EventKind origin, const Type *type);
/* One that is read from memory. */
Value object_read(Machine *m, EventKind event, Origin origin);
/* A truth value that nothing is known of. */
Value truth_unknown(Machine *m);
Event *node_record(Machine *m, Node *node, EventKind kind);

/* The node whose count an operation on this value changes. Constants and stack blocks have none. */
Node *object_counted(const Machine *m, Value value);

/* Reports an object that is known to be dead, and records the use for those that only may be. */
void object_use(Machine *m, Value value, UseKind use);
/* If the value is a pool's token, other code gets it. */
void object_hand_away_pool(Machine *m, Value token);
/* A use of what may be an __unsafe_unretained capture or element. */
void object_use_unowned(Machine *m, Value value);
void object_retain(Machine *m, Value value);
/* Gives up one retain: by EVENT_RELEASE, EVENT_CONSUME and so on. */
void object_give_up(Machine *m, Value value, EventKind how);
/* Changes the count unchecked. With a guess, the change is made only if that says __strong. */
void object_adjust_count(Machine *m, Value value, int change, EventKind how, Guess *guess);
/* Sets flags on an object, or on those that an aggregate or a local holds. */
void object_mark(Machine *m, Value value, NodeFlag flags);
void object_maybe_give_up(Machine *m, Value value);

bool object_is_released_on_unwind(const Machine *m, const Node *node);
/* An exception has been thrown: excuses what ARC lets it leak. */
void objects_unwind(Machine *m);
/* The node is out of reach: reports a deficit, and returns whether retains are left over. */
bool object_settle(Machine *m, NodeId id);
void object_report_leak(Machine *m, NodeId id);
/* The current call may throw straight to the caller. */
void objects_audit_unwinding(Machine *m);

#endif
