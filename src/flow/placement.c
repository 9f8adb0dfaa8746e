/* Allocas are all written in the entry block. Each is moved down to the last segment that comes
 * before all of its uses, so that a state holds only the locals that are in use. */
#include "flow/program.h"

#define NOWHERE UINT32_MAX

/* A dominator comes before what it dominates. */
static unsigned common_dominator(const unsigned *dominators, unsigned a, unsigned b) {
    if (a == NOWHERE)
        return b;
    while (a != b)
        if (a > b)
            a = dominators[a];
        else
            b = dominators[b];
    return a;
}

static unsigned *find_dominators(const Program *program) {
    unsigned *dominators = ARENA_ARRAY(program->arena, unsigned, program->segments.count);
    for (size_t i = 1; i < program->segments.count; i++)
        dominators[i] = NOWHERE;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 1; i < program->segments.count; i++) {
            const Segment *segment = &program->segments.items[i];
            unsigned found = NOWHERE;
            for (size_t j = 0; j < segment->predecessors.count; j++)
                if (dominators[segment->predecessors.items[j]] != NOWHERE)
                    found = common_dominator(dominators, found, segment->predecessors.items[j]);
            changed |= found != dominators[i];
            dominators[i] = found;
        }
    }
    return dominators;
}

static unsigned *find_places(const Program *program) {
    const unsigned *dominators = find_dominators(program);
    unsigned *places = ARENA_ARRAY(program->arena, unsigned, program->registers.count);
    for (size_t i = 0; i < program->registers.count; i++)
        places[i] = LLVMIsAAllocaInst(program->registers.items[i].value) ? NOWHERE : 0;
    for (unsigned i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        for (size_t j = 0; j < segment->steps.count; j++) {
            const Step *step = &segment->steps.items[j];
            /* Only memory is moved: a variable costs nothing until it is live. */
            places[step->variable] = 0;
            for (unsigned k = 0; k < step->operand_count; k++)
                if (places[step->operands[k].reg])
                    places[step->operands[k].reg] =
                        common_dominator(dominators, places[step->operands[k].reg], i);
        }
        for (size_t j = 0; j < segment->edges.count; j++)
            for (size_t k = 0; k < segment->edges.items[j].moves.count; k++) {
                unsigned *place = &places[segment->edges.items[j].moves.items[k].from.reg];
                *place = *place ? common_dominator(dominators, *place, i) : 0;
            }
    }
    return places;
}

void program_place_allocas(Program *program) {
    const unsigned *places = find_places(program);
    Segment *entry = program->segments.items;
    size_t kept = 0;
    for (size_t i = 0; i < entry->steps.count; i++) {
        Step step = entry->steps.items[i];
        unsigned place =
            step.opcode == LLVMAlloca && !step.operands[0].reg ? places[step.result] : 0;
        if (!place)
            entry->steps.items[kept++] = step;
        else if (place != NOWHERE)
            segment_insert(program, &program->segments.items[place], 0, step);
    }
    entry->steps.count = kept;
}
