/* What changes hands at a call, on either side of it. */
#ifndef VERIFY_MODEL_PASSING_H
#define VERIFY_MODEL_PASSING_H

#include "verify/model/machine.h"

const Passing *passing_at(const Convention *convention, unsigned index);
/* An argument on entry, or a call's result. */
Value passing_receive(Machine *m, const Passing *passing, LLVMValueRef value, EventKind origin);
/* Fills memory with what it owns when it comes from the other side. */
void passing_receive_slots(Machine *m, Value address, const Slots *slots, EventKind origin);
/* A pointer of no known type is no object if it is passed as something else. */
void passing_note_data(Machine *m, const Passing *passing, Value value);
void passing_hand_over(Machine *m, const Passing *passing, LLVMValueRef operand, Value value,
                       EventKind how);
void passing_hand_over_slots(Machine *m, Value address, const Slots *slots, EventKind how);

#endif
