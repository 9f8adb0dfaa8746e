/* A precompiled header serves only the compiler that built it, so we read the header itself. */
#ifndef COMPILE_PREFIX_HEADER_H
#define COMPILE_PREFIX_HEADER_H

#include "compile/job.h"

/* Rewrites the job's driver flags to include the headers whose precompiled forms they would load.
 * One whose header cannot be found stays, to be refused. */
void prefix_header_use_source(Arena *arena, CompileJob *job);

#endif
