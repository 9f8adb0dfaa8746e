/* Follows the paths through a function over a model of the ARC and Blocks runtimes.
 *
 * Equal states are merged wherever paths meet. Where many different ones meet they are joined into
 * one that covers them all, and a fault seen after that is approximate. Nothing here fails: what
 * the model cannot follow becomes a doubt. */
#ifndef VERIFY_EXPLORE_EXPLORE_H
#define VERIFY_EXPLORE_EXPLORE_H

#include "verify/model/machine.h"

Explored explore(Arena *arena, const Exploration *exploration);

/* Adds those that need no path: a wrong funclet bundle, an attached call with nothing to claim, and
 * a value that is used where its definition does not dominate. */
void find_faults_of_form(Arena *arena, const Program *program, FindingVec *findings);
/* Whether one of them is on a path that certainly exists. */
bool has_exact(const FindingVec *findings);

#endif
