/* Follows the paths through a function over a model of the ARC and Blocks runtimes.
 *
 * Equal states are merged wherever paths meet. Where many different ones meet they are joined into
 * one that covers them all, and a fault seen after that is approximate. Nothing here fails: what
 * the model cannot follow becomes a doubt. */
#ifndef VERIFY_EXPLORE_EXPLORE_H
#define VERIFY_EXPLORE_EXPLORE_H

#include "verify/model/machine.h"

Explored explore(Arena *arena, const Exploration *exploration);

/* The values that are used where their definitions do not dominate, which is invalid IR. */
void find_undefined_uses(Arena *arena, const Program *program, FindingVec *findings);
/* The calls whose funclet bundle does not name the funclet that they are in. */
void find_funclet_faults(Arena *arena, const Program *program, FindingVec *findings);

#endif
