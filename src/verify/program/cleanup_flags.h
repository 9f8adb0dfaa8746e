/* The variables of conditional cleanups, as cleanup_flags.c finds them for proven_cleanups.c. */
#ifndef VERIFY_PROGRAM_CLEANUP_FLAGS_H
#define VERIFY_PROGRAM_CLEANUP_FLAGS_H

#include "verify/program/program.h"

typedef struct {
    unsigned segment, step;
} Position;

/* Of one variable, in order. A storeStrong counts as a load. */
typedef struct {
    VEC(Position) loads, stores;
    bool has_markers; /* of its lifetime */
    Register flag;    /* of a saved operand; otherwise 0 */
} VariableUses;

static inline const Step *program_step_at(const Program *program, Position position) {
    return &program->segments.items[position.segment].steps.items[position.step];
}

static inline bool step_stores_zero(const Step *step) {
    return !step->operands[0].reg && value_is_nil(step->operands[0].constant);
}

/* Sets the registers' `proven_test`. `uses` has an entry for each. */
void program_prove_cleanups(Arena *scratch, Program *program, const VariableUses *uses);

#endif
