/* The files that parsing a source reads. */
#ifndef FRONTEND_INCLUSIONS_H
#define FRONTEND_INCLUSIONS_H

#include "options/options.h"

/* Parses the source, errors or not, and reports nothing. Relative paths start from the options'
 * directory. */
StringVec frontend_inclusions(Arena *arena, const CompileOptions *options);

#endif
