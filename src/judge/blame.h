/* Finds who brought in each fault of a compiler or an edition. */
#ifndef JUDGE_BLAME_H
#define JUDGE_BLAME_H

#include "judge/verify.h"

/* Gives an origin to each fault that judge_side has found for this request. With no fault it does
 * nothing. It never fails: an origin that cannot be shown is "unknown", with the reason. */
void judge_blame(Arena *arena, const Side *side, SideRequest request, Verification *verification);

#endif
