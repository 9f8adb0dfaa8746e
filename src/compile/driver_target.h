/* Which machine a list of driver flags compiles for. */
#ifndef COMPILE_DRIVER_TARGET_H
#define COMPILE_DRIVER_TARGET_H

#include "support/text.h"

/* The default of a Mac's own clang, which -arch, an SDK or a deployment version narrows. */
extern const char driver_target_of_a_mac[];

/* The triple of the last -target, or NULL. */
const char *driver_named_triple(const StringVec *flags);

/* Whether a flag chooses one of Apple's systems, as -mios-version-min= does. */
bool driver_names_apple_system(const StringVec *flags);

/* Whether the flags name a triple, an architecture or a system. */
bool driver_names_target(const StringVec *flags);

/* Whether they do, and it is Apple's. */
bool driver_names_apple_target(const StringVec *flags);

/* Flags that only a Mac's clang takes without a -target get the target that it would have. */
void driver_imply_target(Arena *arena, StringVec *flags);

/* Removes each -arch from the flags, and returns their values, each once. */
StringVec driver_take_architectures(Arena *arena, StringVec *flags);

#endif
