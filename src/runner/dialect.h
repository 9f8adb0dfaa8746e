/* Which edition a test's CHECK lines are written for. */
#ifndef RUNNER_DIALECT_H
#define RUNNER_DIALECT_H

#include "options/edition.h"
#include "support/text.h"

/* 3.7 if lines with these prefixes expect typed pointers, or if they name @objc_release or its kin
 * and none has `ptr` or `@llvm.objc.`. Otherwise the default. */
const Edition *dialect_edition(Arena *arena, const Text *source, const StringVec *prefixes);

#endif
