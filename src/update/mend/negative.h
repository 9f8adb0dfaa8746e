/* A -NOT that can no longer match goes on passing, and checks nothing. So it is brought into the
 * output's dialect along with the lines around it. */
#ifndef UPDATE_MEND_NEGATIVE_H
#define UPDATE_MEND_NEGATIVE_H

#include "update/mend/run.h"

/* The pattern for a -NOT, under the values that are bound so far. Warns if it still cannot match.
 */
Phrase negative_rephrase(MendRun *run, const Expectation *expectation);

/* Warns of each -NOT and --implicit-check-not that is in an older dialect than the output, where
 * those are not going to be changed. */
void negative_warn_of_directives(MendRun *run);
void negative_warn_of_options(MendRun *run);

#endif
