/* Random FileCheck jobs. The checks are derived from the input, so that many pass and the rest
 * fail late; then both are damaged a little. A seed always gives the same job. */
#ifndef TESTS_MATCH_GENERATOR_H
#define TESTS_MATCH_GENERATOR_H

#include "support/text.h"

#include <stdint.h>

typedef struct {
    Text checks, input;
    StringVec options;
} Job;

Job generate_job(Arena *arena, uint64_t seed);

#endif
