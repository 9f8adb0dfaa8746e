/* Our output knowingly differs from clang's in two places. It names arcrepro as its producer, and
 * its "target-features" lack those that a processor or another feature implies. A test whose
 * verdict hangs on either is undecided. */
#ifndef RUNNER_OMISSIONS_H
#define RUNNER_OMISSIONS_H

#include "match/filecheck.h"
#include "runner/invocation.h"

/* Halts if the request, which gave `status`, would have another verdict on what clang might print.
 */
void omissions_try_filecheck(Shell *shell, const Invocation *invocation, FilecheckRequest request,
                             int status);

/* Halts if the pattern of a grep is a part of what we leave out. */
void omissions_try_grep(Shell *shell, const Invocation *invocation);

/* Whether an edit of a test touches a line that looks at what we leave out. */
bool omissions_are_edited(const Text *old, const Text *new, bool omits_features);

#endif
