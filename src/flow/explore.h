/* Follows the paths through a function over a model of the ARC and Blocks runtimes.
 *
 * Equal states are merged wherever paths meet. Where many different ones meet they are joined into
 * one that covers them all, and a fault seen after that is approximate. Nothing here fails: what
 * the model cannot follow becomes a doubt. */
#ifndef FLOW_EXPLORE_H
#define FLOW_EXPLORE_H

#include "flow/finding.h"
#include "flow/program.h"

enum {
    MAX_PASSES = 8, /* through a loop whose states do not repeat */
};

typedef struct {
    Program *program;
    const Convention *convention;
    Licence licence;
    Oracle oracle;
    Map *guesses;          /* in the program's arena; they carry over to the next exploration */
    unsigned exact_states; /* if not 0: follow that many where paths meet, and join none */
    int64_t length;        /* that each variable-length array of pointers is taken to have */
    Slots *discovered; /* if set, gets the slots of the first argument that the function destroys */
} Exploration;

typedef struct {
    FindingVec findings;
    const char *doubt; /* why the function is undecided even without a finding, or NULL */
} Explored;

Explored explore(Arena *arena, const Exploration *exploration);

/* The values that are used where their definitions do not dominate, which is invalid IR. */
void find_undefined_uses(Arena *arena, const Program *program, FindingVec *findings);
/* The calls whose funclet bundle does not name the funclet that they are in. */
void find_funclet_faults(Arena *arena, LLVMValueRef function, FindingVec *findings);

#endif
