/* Allocas are all written in the entry block. Each is moved down to the last segment that comes
 * before all of its uses, so that a state holds only the locals that are in use. */
#include "verify/program/program.h"

static unsigned *find_places(const Program *program) {
    unsigned *places = ARENA_ARRAY(program->arena, unsigned, program->registers.count);
    for (size_t i = 0; i < program->registers.count; i++)
        places[i] = LLVMIsAAllocaInst(program->registers.items[i].value) ? NO_NODE : 0;
    for (unsigned i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        for (size_t j = 0; j < segment->steps.count; j++) {
            const Step *step = &segment->steps.items[j];
            /* Only memory is moved: a variable costs nothing until it is live. */
            places[step->variable] = 0;
            for (unsigned k = 0; k < step->operand_count; k++)
                if (places[step->operands[k].reg])
                    places[step->operands[k].reg] =
                        cfg_common_dominator(&program->cfg, places[step->operands[k].reg], i);
        }
        for (size_t j = 0; j < segment->edges.count; j++)
            for (size_t k = 0; k < segment->edges.items[j].moves.count; k++) {
                unsigned *place = &places[segment->edges.items[j].moves.items[k].from.reg];
                *place = *place ? cfg_common_dominator(&program->cfg, *place, i) : 0;
            }
    }
    return places;
}

void program_place_allocas(Program *program) {
    cfg_find_dominators(&program->cfg);
    const unsigned *places = find_places(program);
    Segment *entry = program->segments.items;
    size_t kept = 0;
    for (size_t i = 0; i < entry->steps.count; i++) {
        Step step = entry->steps.items[i];
        unsigned place =
            step.opcode == LLVMAlloca && !step.operands[0].reg ? places[step.result] : 0;
        if (!place)
            entry->steps.items[kept++] = step;
        else if (place != NO_NODE)
            segment_insert(program, &program->segments.items[place], 0, step);
    }
    entry->steps.count = kept;
}
