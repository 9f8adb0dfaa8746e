/* Random ARC programs that are valid and well defined. A seed decides a program entirely. Each
 * program draws on a random part of the grammar, so that a common fault does not hide the rest. */
#ifndef FUZZ_GENERATE_H
#define FUZZ_GENERATE_H

#include "support/text.h"

#include <stdint.h>

/* cc1 flags for the seed's program: a target, a way of treating exceptions, a level and a standard.
 * They turn LLVM's passes off, which has a judge try the program both without and with them. */
StringVec generate_flags(Arena *arena, uint64_t seed, bool is_cxx);

typedef struct {
    bool may_throw;    /* the program may use @try */
    bool is_optimized; /* it should give an optimiser something to move */
    bool is_cxx;       /* it is Objective-C++, of C++14 or later */
} ProgramSetting;

/* The source needs ARC, blocks and __weak. */
const char *generate_program(Arena *arena, uint64_t seed, ProgramSetting setting);

#endif
