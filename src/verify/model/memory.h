/* Loads and stores, and what code that we cannot see may do to memory. */
#ifndef VERIFY_MODEL_MEMORY_H
#define VERIFY_MODEL_MEMORY_H

#include "verify/model/cells.h"

typedef enum {
    STORE_AS_DECLARED, /* strong if the memory is declared or guessed to be */
    STORE_STRONG,
} StoreKind;

Value memory_load(Machine *m, Value address);
void memory_store(Machine *m, Value address, Value value, StoreKind kind);
/* The path has learnt what is there. */
void memory_assume_holds(Machine *m, Value address, Value value);
/* With zeros, unknown bytes or garbage. */
void memory_fill(Machine *m, Value address, int64_t size, Value value);
void memory_copy(Machine *m, Value to, Value from, int64_t size);
/* Makes it safe to access `size` bytes, and checks that their object is alive. */
Value memory_locate(Machine *m, Value address, int64_t size);
/* In C++, a pointer of no known type that is read or written through is taken for no object. */
void memory_note_access(Machine *m, Value address);
/* The declared type of the scalar there, or NULL. */
const Type *memory_type_at(const Machine *m, Value address);
/* Checks that no weak slot is still registered in a range of a local. */
void memory_check_unregistered(Machine *m, Value address, int64_t size, const char *message);

/* A callee may have assigned to the local. If it is strong, the retain passes to the new value. */
Value memory_refresh(Machine *m, Value address);
/* The links that the compiler lays between locals and helpers are not a callee's to change. */
bool memory_is_scaffolding(const Machine *m, Value value);

/* exposure.c */

/* Code that we cannot see gets this pointer. */
void memory_expose(Machine *m, Value pointer);
/* A callee gets a copy of the local, and so can reach those that it points to. */
void memory_expose_contents(Machine *m, Value local);
/* The same for an argument. What it is declared to point to may be NULL. */
void memory_lend(Machine *m, Value pointer, const Type *pointee, bool is_read_only);
/* Such code has run. */
void memory_invalidate(Machine *m);

#endif
