/* Turns a finding into a fault that can be read without the module. */
#ifndef VERIFY_STORY_H
#define VERIFY_STORY_H

#include "verify/bind/bind.h"

Fault finding_tell(Arena *arena, Binder *binder, const Finding *finding);

#endif
