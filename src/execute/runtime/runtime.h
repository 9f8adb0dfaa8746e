/* The Objective-C and Blocks runtimes, which check all that they are asked to do. A NULL region is
 * nil. */
#ifndef EXECUTE_RUNTIME_RUNTIME_H
#define EXECUTE_RUNTIME_RUNTIME_H

#include "execute/machine/machine.h"

/* objects.c */

/* NULL for nil, and for a tagged pointer. */
Region *object_at(Machine *m, Address address);
void retain_region(Machine *m, Region *object);
void release_region(Machine *m, Region *object);
/* The same, on behalf of outside memory. */
void object_let_go(Machine *m, Region *object);
void autorelease_region(Machine *m, Region *object);
/* Retains the object for the adversary or a collection, and enters it in that owner's list. */
void object_claim(Machine *m, RegionVec *owner, Region *object);
/* Gives up one claim, if the list has it; or all that it has. */
void object_unclaim(Machine *m, RegionVec *owner, Region *object);
void objects_unclaim_all(Machine *m, RegionVec *owner);
/* Autoreleases a result, unless the caller claims it before anything else happens. */
void object_hand_back(Machine *m, Region *object);
bool object_take_back(Machine *m, const Region *object);
void object_settle_handed_back(Machine *m);
/* What follows -dealloc: destroys the ivars, and frees the object. */
void object_dispose(Machine *m, Region *object, const Class *destructed);
Address pool_push(Machine *m);
void pool_pop(Machine *m, Address token);
void pool_drain_to(Machine *m, size_t depth);

/* audit.c */

/* Notes each object that is left unbalanced, once all owners have let go. */
void objects_audit(Machine *m);

/* weak.c */

void weak_initialize(Machine *m, Address slot, Address object);
void weak_store(Machine *m, Address slot, Address object);
Address weak_load(Machine *m, Address slot);
void weak_destroy(Machine *m, Address slot);
/* These leave the slot's memory alone. */
void weak_register(Machine *m, Address slot, Address object);
void weak_unregister(Machine *m, Address slot);
void weak_forget_slots(Machine *m, const Region *region);
void weak_clear_references(Machine *m, const Region *object);

/* blocks.c */

/* The function of one of the program's blocks; NULL for anything else. */
Symbol *block_function(Machine *m, Address block);
/* For any object but a block on the stack, this is a retain. */
Address block_copy(Machine *m, Address block);
void block_assign_field(Machine *m, Address field, Address value, unsigned flags);
void block_dispose_field(Machine *m, Address value, unsigned flags);
/* Runs the helper of a block or a __block variable whose count has reached zero. */
void block_destroy(Machine *m, Region *region);

/* message.c */

Address class_address(Machine *m, Class *class);
/* `callee` is a messenger, or a function that stands for a message. */
void message_send(Machine *m, const Symbol *callee, const Call *call);
void message_look_up(Machine *m, const Symbol *callee, const Call *call);
void message_call_method(Machine *m, const Region *method, const Call *call);
/* NULL if the adversary made it up. */
const char *selector_name(Machine *m, Address selector);

/* entry_points.c */

void runtime_operate(Machine *m, OperationKind kind, const Call *call);
/* What `clang.arc.attachedcall` does to a result. */
void runtime_claim_result(Machine *m, OperationKind kind, const Byte *result);
const Builtin *runtime_find(const char *name);

/* eager.c */

/* Marks a pointer as one that the program has just got from outside. */
void origin_begin(Machine *m, Byte *pointer);
void origin_use(Machine *m, const Byte *pointer);
/* A moment at which an optimiser could have put a release. */
void origin_tick(Machine *m);
/* Notes an imprecise release. Returns false if it has already been performed. */
bool origin_release(Machine *m, const Byte *pointer);

#endif
