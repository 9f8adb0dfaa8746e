/* Flags are read once, as clang 22's. This makes them another edition's. */
#ifndef COMPILE_ADOPT_EDITION_H
#define COMPILE_ADOPT_EDITION_H

#include "compile/job.h"
#include "options/edition.h"

/* Whether it is a flag of a later driver, which clang 22's must not be shown. */
bool edition_flag_is_newer(const char *flag);

/* Sets the options' edition. If they come from a job with driver flags, they get what that
 * release's driver would have passed instead; `job` may be NULL. Returns false after refusing a
 * flag that the release lacks. */
bool adopt_edition(const Edition *edition, const CompileJob *job, Diagnostics *diags,
                   CompileOptions *options);

#endif
