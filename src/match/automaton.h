/* Thompson's construction: a regex's tree as a nondeterministic automaton, with its counted
 * repetitions written out. simulation.h runs it.
 */
#ifndef MATCH_AUTOMATON_H
#define MATCH_AUTOMATON_H

#include "match/syntax.h"

enum { AUTOMATON_MOST_STATES = 20000 };

typedef struct NfaState {
    /* What must be passed before a move: a set, an anchor, a back-reference or a group's edge. */
    const Syntax *test; /* NULL if the moves are free */
    bool closes_group;
    unsigned way_count; /* how many moves lead here */
    size_t round;       /* of the simulation, in which a thread last came here */
    VEC(struct NfaState *) moves;
} NfaState;

/* Set `arena`, and perhaps `widens_backreferences`; zero the rest. */
typedef struct {
    Arena *arena;
    bool widens_backreferences; /* so that each matches anything */
    unsigned state_count;
    NfaState *start, *goal;
} Automaton;

/* Makes the automaton go on to match `node`. Past the limit on states it returns false, and what
 * did not fit matches anything. */
bool automaton_append(Automaton *automaton, const Syntax *node);

#endif
