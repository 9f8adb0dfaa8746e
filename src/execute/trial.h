/* Says what one run of a module proves, by running a reference under the same script. */
#ifndef EXECUTE_TRIAL_H
#define EXECUTE_TRIAL_H

#include "execute/execute.h"
#include "execute/machine/machine.h"

typedef struct {
    Program *subject;
    Program *reference; /* or NULL */
    bool is_unvouched;  /* the reference may have faults of its own */
    bool excuses_all;   /* only what the reference does better counts, even a leak */
} Parties;

/* A source that was read for another size of pointer is left out. */
Parties parties_load(Arena *arena, const ExecuteRequest *request);

typedef enum {
    TRIAL_SURVIVED,
    TRIAL_FAULT,
    TRIAL_HAZARD,    /* the source itself goes wrong */
    TRIAL_UNDECIDED, /* nothing says whose fault it is, or the run cannot be played */
    TRIAL_VOID,      /* the run shows nothing either way */
} TrialResult;

typedef struct {
    TrialResult result;
    RunFaultKind kind;
    const char *message; /* what went wrong, or why the run is undecided or void */
    Address victim;      /* or 0 */
} Trial;

/* `seen` is the outcome of the subject's run. What is returned may live in the arena. */
Trial trial_judge(Arena *arena, const Parties *parties, const Symbol *entry, const Script *script,
                  const Outcome *seen);

/* What the runs of a function add up to. One that leaves early, by an exception or a call that does
 * not return, says nothing of the normal way through. */
typedef struct {
    bool has_normal_pass, has_early_pass;
    bool has_normal_loss; /* a run that the adversary did not disrupt has shown nothing */
} Passes;

/* `could_return` is false for a function that has no other way out than an early one. */
void passes_add(Passes *passes, const Outcome *outcome, bool could_return, bool has_passed);
bool passes_are_conclusive(Passes passes);
/* Whether it has a `ret` that can be reached. `function` may be NULL. */
bool can_return(Program *program, Symbol *function);

/* An optimiser may drop a function that no other file can ask for. */
bool must_be_defined(const Symbol *function);
/* The same in the reference, if that can be run under the subject's scripts. */
Symbol *parties_counterpart(const Parties *parties, const Symbol *function);
/* False for a local function whose parameters an optimiser may have fitted to its callers. */
bool is_callable(const Program *program, const Symbol *function);
/* Whether it gets runs of its own. Any other function is run through its users. */
bool is_entry(const Program *program, const Symbol *function);

#endif
