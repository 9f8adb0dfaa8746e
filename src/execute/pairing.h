/* One function in two modules, and the comparison of what its runs let others see. */
#ifndef EXECUTE_PAIRING_H
#define EXECUTE_PAIRING_H

#include "execute/execute.h"
#include "execute/machine/machine.h"

enum { SIDES = 2 };

typedef struct {
    Arena *arena; /* of the behaviour */
    Program *programs[SIDES];
    Program *reference;  /* or NULL */
    Program **scattered; /* copies of them, once they are needed */
    Symbol *entries[SIDES];
    Behaviour behaviour;
} Pairing;

/* One script's observed run on each side. */
typedef struct {
    Arena *arena;
    const Script *script;
    Sequel sequel;
    Outcome outcomes[SIDES];
} PairedRun;

/* Fills in the outcomes. */
void pairing_run(const Pairing *pairing, PairedRun *run, RunMode mode);
/* One side's run again, with everything at another address. */
Outcome pairing_run_scattered(const Pairing *pairing, const PairedRun *run, size_t side);

bool events_are_equal(const PairedRun *run);
/* False if a difference at that event may be right, or is only a reason for doubt. */
bool pairing_may_blame(Pairing *pairing, const PairedRun *run, size_t position);
/* Notes a difference, or a reason to doubt one, in the behaviour. Returns whether the two runs
 * could be compared. */
bool pairing_compare_events(Pairing *pairing, const PairedRun *run);
/* Notes a difference that takes one line to tell. The first line is that side's. */
void pairing_differ(Pairing *pairing, size_t side, const char *own, const char *other);

#endif
