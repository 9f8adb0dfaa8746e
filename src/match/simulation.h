/* Runs an automaton over a text, and counts the work, so that it can be stopped at any byte. */
#ifndef MATCH_SIMULATION_H
#define MATCH_SIMULATION_H

#include "match/anchor.h"
#include "match/automaton.h"
#include "support/map.h"

/* What \1 to \9 stand for. `end` is NULL until the group has matched. */
typedef struct {
    Span groups[LAST_BACKREFERENCE_GROUP + 1];
} Captures;

/* One way through the automaton. It has no padding, so equal threads have equal bytes. */
typedef struct {
    NfaState *state;
    const char *resumes_at; /* the end of the back-reference that it is in, or NULL */
    PassedAnchors anchors;
    const Captures *captures; /* NULL if no back-reference needs them */
} Thread;

typedef VEC(Thread) ThreadVec;

/* All the threads at one place, once each has gone as far as it can without reading. */
typedef struct ThreadSet {
    ThreadVec threads;
    bool has_goal;
    struct ThreadSet **next; /* for each byte, as far as is known; NULL if the set is not cached */
} ThreadSet;

/* An automaton with what its simulations share. Set the first two; zero the rest. */
typedef struct {
    Automaton automaton;
    bool is_cacheable; /* it has no anchor, and its threads have no captures */
    size_t round, cache_size;
    Map cache;
    ThreadSet *first, uncached;
    ThreadVec pending;
} Simulator;

/* Zero the last two, and destroy `arena` when the threads' captures are no longer needed. */
typedef struct {
    Simulator *simulator;
    Span text;
    const AnchorBudget *anchor_budget;
    unsigned group_offset;      /* how many of the pattern's groups precede the automaton's regex */
    unsigned referenced_groups; /* a bit for each; no other is captured */
    size_t *work, work_allowed; /* past that, sets are incomplete */
    Arena *arena;
    Map interned;
} Simulation;

/* The threads that come of a new one at the automaton's start, and of any that are pending. Like
 * the next function's, the result lasts until the simulator's next. */
ThreadSet *simulation_start(Simulation *simulation, const char *at, PassedAnchors anchors,
                            const Captures *captures);

/* The threads after the byte at `at`. */
ThreadSet *simulation_step(Simulation *simulation, ThreadSet *set, const char *at);

/* Half a step: makes pending the threads that take the byte at `at`. */
void simulation_read(Simulation *simulation, const ThreadSet *set, const char *at);

#endif
