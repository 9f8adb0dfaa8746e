/* Decides which runs to make of one function. The sequence depends only on the seed, the function's
 * name and what the runs cover. */
#ifndef EXECUTE_SEARCH_H
#define EXECUTE_SEARCH_H

#include "execute/execute.h"
#include "execute/machine/machine.h"

typedef struct {
    Script script;
    ChoiceVec choices; /* those that its run made */
} Specimen;

typedef struct {
    Arena *arena;
    Key dice;
    unsigned limit;
    bool stops_when_stale;
    bool has_reference; /* without one, it spares the function what only a reference could excuse */
    unsigned runs, last_discovery;
    uint64_t fuel_used;
    bool is_exhausted;
    VEC(Script) queue;
    size_t next_queued;
    VEC(Specimen) specimens; /* the runs that covered something new */
    VEC(int64_t) landmarks;
    Map seen;
} Search;

/* Forgets what the program has covered, so that one function's search is blind to the others'. */
Search search_begin(Arena *arena, Program *program, const Symbol *entry, RunSettings settings,
                    bool has_reference);
/* Returns false once the search is over. */
bool search_next(Search *search, Script *script);
/* The outcome is of a run that marked coverage. */
void search_learn(Search *search, const Script *script, const Outcome *outcome);

/* Makes the script milder in the nth way. Returns false once there is no such way. */
bool script_soften(Arena *arena, Script *script, size_t way);

#endif
