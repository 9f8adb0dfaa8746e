/* Finds what looks like a directive but checks nothing, or not what its author meant: a
 * misspelling, a missing colon, a prefix that no RUN line selects, a missing bracket. */
#ifndef MATCH_LINT_H
#define MATCH_LINT_H

#include "match/script.h"

/* `script` may be incomplete. `prefixes_in_use` is as in FilecheckRequest. The problems are in
 * the file's order. */
ProblemVec lint_script(const Script *script, const Settings *settings, const Variables *variables,
                       const StringVec *prefixes_in_use);

#endif
