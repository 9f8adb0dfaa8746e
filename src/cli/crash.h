/* The last line of defence against input that overflows the stack in libclang or makes LLVM abort:
 * the process says so and exits with STATUS_ERROR. Workers inherit this. */
#ifndef CLI_CRASH_H
#define CLI_CRASH_H

#include "support/arena.h"

/* To be called near the start of the large stack. The guard lives in the arena until removed. */
void crash_guard_install(Arena *arena);
void crash_guard_remove(void);

#endif
