/* Makes one run's draft of the mended test. */
#ifndef UPDATE_MEND_REVISE_H
#define UPDATE_MEND_REVISE_H

#include "update/mend/run.h"

/* Fills in the draft and the remarks, and says which directives are in the request's scope. Unless
 * the run passes, its anchors must have been placed. */
void revise_run(MendRun *run);

#endif
