/* Loads and stores, and what code that we cannot see may do to memory. */
#ifndef VERIFY_MODEL_MEMORY_H
#define VERIFY_MODEL_MEMORY_H

#include "verify/model/machine.h"

typedef enum {
    STORE_AS_DECLARED, /* strong if the memory is declared or guessed to be */
    STORE_STRONG,
} StoreKind;

/* A local's word as it was last seen, whoever may have changed it since. */
Value memory_peek(const Machine *m, Value address);
/* Whether two elements of a local hold the same, or objects that have come about alike. */
bool memory_is_alike(const Machine *m, Value first, Value second, int64_t size);
/* Whether a local's contents change anywhere past that address. */
bool memory_changes_after(const Machine *m, Value address);
/* Writes to a local, without regard to what was there. */
void memory_poke(Machine *m, Value address, int64_t size, Value value);
Value memory_load(Machine *m, Value address);
void memory_store(Machine *m, Value address, Value value, StoreKind kind);
/* The path has learnt what is there. */
void memory_assume_holds(Machine *m, Value address, Value value);
/* With zeros, unknown bytes or garbage. */
void memory_fill(Machine *m, Value address, int64_t size, Value value);
void memory_copy(Machine *m, Value to, Value from, int64_t size);
/* Makes it safe to access `size` bytes, and checks that their object is alive. */
Value memory_locate(Machine *m, Value address, int64_t size);
/* The declared type of the scalar there, or NULL. */
const Type *memory_type_at(const Machine *m, Value address);
/* Code that we cannot see gets this pointer, whose declared type may be NULL. */
void memory_expose(Machine *m, Value pointer, const Type *type);
/* Such code has run. */
void memory_invalidate(Machine *m);
/* Checks that no weak slot is still registered in a range of a local. */
void memory_check_unregistered(Machine *m, Value address, int64_t size, const char *message);

#endif
