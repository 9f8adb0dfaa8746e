/* The cells of a state, as plain storage. Nothing here applies a rule or reports a fault. */
#ifndef VERIFY_MODEL_CELLS_H
#define VERIFY_MODEL_CELLS_H

#include "verify/model/machine.h"

/* The cell that holds the byte at this address, or NULL. */
Cell *cell_at(const Machine *m, Value address);
/* Whether no code that we cannot see has run since the cell was last read or written. */
bool cell_is_fresh(const Machine *m, const Cell *cell);
/* Whether there is a cell at that index, and it begins before the end of the range. */
bool cell_overlaps(const Machine *m, size_t index, Value address, int64_t size);
/* Only a run keeps its value when it is cut. */
Cell cell_part(Cell cell, int64_t start, int64_t end);
/* Replaces whatever overlaps the new cell. */
void cell_put(Machine *m, Cell cell);
/* Removes each cell that overlaps the range. */
void cells_erase(Machine *m, Value address, int64_t size);

/* A local's word as it was last seen, whoever may have changed it since. */
Value memory_peek(const Machine *m, Value address);
/* Whether two elements of a local hold the same, or objects that have come about alike. */
bool memory_is_alike(const Machine *m, Value first, Value second, int64_t size);
/* Whether a local's contents change anywhere past that address. */
bool memory_changes_after(const Machine *m, Value address);
/* Writes to a local, without regard to what was there. */
void memory_poke(Machine *m, Value address, int64_t size, Value value);

#endif
