/* The checks for leaks, made wherever a path leaves objects behind. */
#ifndef VERIFY_MODEL_AUDIT_H
#define VERIFY_MODEL_AUDIT_H

#include "verify/model/machine.h"

/* Of the nodes that `renumbered` drops on the way into a segment. Returns one that the path is to
 * carry along as the program's `lost`, or 0. */
NodeId audit_unreached(Machine *m, const Segment *segment, const NodeId *renumbered);
/* The path goes round a loop again, or is about to be given up in one. */
void audit_pass(Machine *m, const Segment *header);
void audit_unfinished_loop(Machine *m);
void audit_return(Machine *m);
void audit_resume(Machine *m);

#endif
