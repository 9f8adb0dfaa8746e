/* Compares what a function stores in the variables that its module keeps for itself. */
#ifndef EXECUTE_STATIC_STORES_H
#define EXECUTE_STATIC_STORES_H

#include "execute/pairing.h"
#include "execute/statics.h"

/* It lasts for all the runs of one function. Start with the first three fields. */
typedef struct {
    Arena *arena;
    Pairing *pairing;
    Statics *statics;
    VEC(struct ReadBack *) read_backs;
    unsigned turn;
    const Static *unmatched; /* one whose changes on the two sides could not be paired, or NULL */
} StoreComparison;

/* For a run whose events are the same on both sides. Notes a difference in the behaviour. */
void static_stores_compare(StoreComparison *comparison, PairedRun *run);
/* Why some store has not been compared, or NULL. */
const char *static_stores_doubt(const StoreComparison *comparison);

#endif
