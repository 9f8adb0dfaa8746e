/* Objects that the function only holds, in great numbers, are kept out of its states. That can show
 * a function to be sound, and nothing else: after a finding or a doubt, it is explored in full. */
#ifndef VERIFY_MODEL_SUMMARY_H
#define VERIFY_MODEL_SUMMARY_H

#include "verify/model/machine.h"

/* The state is about to be stored for that segment. Its cells may be shared, and are left alone. */
void summary_fold_arrays(Machine *m, const Segment *segment);
/* Takes out of the arrays what the current step may touch. */
void summary_unfold_operands(Machine *m);
/* Whether the path is unwinding with objects in a folded array. */
bool summary_is_unwinding(const State *state);
/* Performs the current step if it loads or stores a variable of a proven cleanup. */
bool summary_perform_cleanup_step(Machine *m);
/* The node is out of reach, or an exception may take it there. Returns whether that settles it. */
bool summary_settle(Machine *m, NodeId id);
/* Ends the exploration, as it needs what has been left out. */
void summary_abandon(Machine *m);

#endif
