/* The function's own side of its convention. */
#ifndef VERIFY_MODEL_ENTRY_H
#define VERIFY_MODEL_ENTRY_H

#include "verify/model/machine.h"

void function_enter(Machine *m);
void function_return(Machine *m);
/* Notes that the value, or the slot, came from the first argument and is being destroyed. */
void discover_subobjects(Machine *m, Value address, const Slots *slots);
void discover_object(Machine *m, Value object, SlotKind kind);
void discover_slot(Machine *m, Value slot, SlotKind kind);

#endif
