/* The C++ objects in a function's locals: constructors and destructors. */
#ifndef VERIFY_MODEL_SUBOBJECTS_H
#define VERIFY_MODEL_SUBOBJECTS_H

#include "verify/model/machine.h"

/* A constructor, or a function with a result in memory, has made the object there. */
void subobject_construct(Machine *m, const Passing *passing, Value address);
/* The current call is of its destructor. */
void subobject_destroy(Machine *m, const Passing *passing, Value address);
/* The objects among the slots of a local come alive, or are no longer the function's to destroy. */
void subobjects_receive(Machine *m, Value address, const Slots *slots, EventKind origin);
void subobjects_hand_over(Machine *m, Value address, const Slots *slots, EventKind how);
/* A part of a local is written, which may begin an object where one was destroyed. */
void subobjects_note_write(Machine *m, Value address, int64_t size);
/* The local's memory ends, with whatever is alive in it. */
void subobjects_forget(Machine *m, Value local);

#endif
