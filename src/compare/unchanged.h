/* Which functions a transformation has left alone. */
#ifndef COMPARE_UNCHANGED_H
#define COMPARE_UNCHANGED_H

#include "compare/outline.h"

/* What `unchanged_functions` looks at. It keeps nothing of the module's. */
ModuleOutline unchanged_outline(Arena *arena, LLVMModuleRef module);

/* The names of the functions of `module`, whose outline is `after`, that mean what they did in
 * `before`. Debug information does not count, but all other metadata does. */
Map unchanged_functions(Arena *arena, const ModuleOutline *before, const ModuleOutline *after,
                        LLVMModuleRef module);

#endif
