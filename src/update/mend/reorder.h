/* FileCheck wants a test's functions in the order of the output, and a compiler may change that. */
#ifndef UPDATE_MEND_REORDER_H
#define UPDATE_MEND_REORDER_H

#include "update/mend/run.h"

/* Moves the lines for one function that is out of order, after align_anchors, and returns the
 * directive that heads them; or NULL. Every run of the test is stale afterwards. */
const WrittenCheck *reorder_one_function(MendRun *run, WrittenTest *test);

#endif
