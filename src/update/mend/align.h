/* Finds the line of output that each directive means. */
#ifndef UPDATE_MEND_ALIGN_H
#define UPDATE_MEND_ALIGN_H

#include "update/mend/run.h"

/* Consecutive expectations, and the part of the output that is theirs. */
typedef struct {
    Expectation *start, *end;
    Span text;
} Section;

/* Places them where the matcher finds them, if it finds them all. -NOT lines are passed over. */
bool align_exactly(MendRun *run, Section section);

/* Places those that it can. Returns false if the section is too large to try. */
bool align_section(MendRun *run, Section section);

/* Chooses the expectations that start sections, and places those that it can. */
void align_anchors(MendRun *run);

/* Whether the expectation can go without anything being checked less. */
static inline bool expectation_is_no_op(const Expectation *expectation) {
    return expectation->is_pointer_cast || expectation->is_zero_offset;
}

#endif
