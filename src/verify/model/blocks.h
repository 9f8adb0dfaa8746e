/* The Blocks runtime. */
#ifndef VERIFY_MODEL_BLOCKS_H
#define VERIFY_MODEL_BLOCKS_H

#include "verify/model/machine.h"

bool block_is_literal(const Machine *m, Value pointer);
/* If the pointer is to a block literal, someone may copy it; returns whether it is. */
bool block_expose(Machine *m, Value pointer);
Value block_retain(Machine *m, Value block);
void block_field_assign(Machine *m, Value slot, Value object, int64_t flags);
void block_field_dispose(Machine *m, Value object, int64_t flags);
/* What the helpers of a __block variable on the stack manage; NULL if it is none. */
const Slots *byref_slots(Machine *m, Value pointer);
/* A number is stored that is narrower than a word, as the flags in either header are. */
void block_note_flags(Machine *m, Value address, Value flags);
/* Takes every __block variable to have been captured already, so that states differ less. */
void byrefs_assume_moved(Machine *m);
/* The function destroys that slot of a local, which may be a block or a __block variable. */
void block_note_destruction(Machine *m, Value slot, SlotKind kind);
/* That address of a local is written, which may be a __block variable that has moved. */
void block_note_store(Machine *m, Value address);
/* A callee that is given a literal may run it at any time before it returns. */
void block_use_captures(Machine *m, Value block);
/* The pointer is about to outlive the function. */
void block_check_escape(Machine *m, Value pointer);

#endif
