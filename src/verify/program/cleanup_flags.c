/* A conditional cleanup saves its operand in one variable and raises a flag in another. The saved
 * value is read only under the flag, so it is dead wherever the flag is lowered. Left alive, such
 * values would tell apart states that are the same. */
#include "verify/program/program.h"

#define UNGUARDED UINT32_MAX

static bool stores_to(const Step *step, Register variable) {
    return step->opcode == LLVMStore && step->variable == variable;
}

static bool stores_zero(const Step *step) {
    return !step->operands[0].reg && value_is_nil(step->operands[0].constant);
}

/* The variable that must be true for the segment to be entered. */
static Register flag_before(const Program *program, unsigned index) {
    const IndexVec *predecessors = &program->cfg.nodes.items[index].predecessors;
    if (predecessors->count != 1)
        return UNGUARDED;
    const Segment *before = &program->segments.items[predecessors->items[0]];
    if (before->steps.count < 2 || before->edges.count != 2 ||
        before->edges.items[0].target != index)
        return UNGUARDED;
    const Step *branch = &vec_last(&before->steps), *load = branch - 1;
    bool tests_variable = branch->opcode == LLVMBr && load->opcode == LLVMLoad && load->variable &&
                          load->result == branch->operands[0].reg;
    return tests_variable ? load->variable : UNGUARDED;
}

static Register *find_flags(const Program *program) {
    Register *flags = ARENA_ARRAY(program->arena, Register, program->registers.count);
    for (unsigned i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        Register flag = flag_before(program, i);
        for (size_t j = 0; j < segment->steps.count; j++) {
            const Step *step = &segment->steps.items[j];
            if (step->variable &&
                (step->opcode == LLVMLoad || step->operation.kind == OP_STORE_STRONG))
                flags[step->variable] =
                    !flags[step->variable] || flags[step->variable] == flag ? flag : UNGUARDED;
        }
    }
    return flags;
}

/* For each variable, the segments that store to it. */
static IndexVec *find_stores(const Program *program) {
    IndexVec *stores = ARENA_ARRAY(program->arena, IndexVec, program->registers.count);
    for (unsigned i = 0; i < program->segments.count; i++)
        for (size_t j = 0; j < program->segments.items[i].steps.count; j++) {
            const Step *step = &program->segments.items[i].steps.items[j];
            IndexVec *list = &stores[step->variable];
            if (step->variable && step->opcode == LLVMStore &&
                (!list->count || vec_last(list) != i))
                vec_push(program->arena, list, i);
        }
    return stores;
}

/* Whether the variable is stored afresh wherever the flag is raised. */
static bool is_saved_with(const Program *program, Register variable, Register flag,
                          const IndexVec *stores) {
    for (size_t i = 0; i < stores[flag].count; i++) {
        const Segment *segment = &program->segments.items[stores[flag].items[i]];
        bool is_saved = false, is_raised = false;
        for (size_t j = 0; j < segment->steps.count; j++) {
            const Step *step = &segment->steps.items[j];
            if (stores_to(step, flag) && stores_zero(step))
                is_saved = is_raised = false;
            else
                is_raised |= stores_to(step, flag);
            is_saved |= stores_to(step, variable);
        }
        if (is_raised && !is_saved)
            return false;
    }
    return true;
}

/* Declares the variable anew after each store that lowers the flag. */
static void forget_with(Program *program, Register variable, Register flag,
                        const IndexVec *stores) {
    Step declaration = {.instruction = program->registers.items[variable].value,
                        .opcode = LLVMAlloca,
                        .result = variable,
                        .variable = variable};
    for (size_t i = 0; i < stores[flag].count; i++) {
        Segment *segment = &program->segments.items[stores[flag].items[i]];
        for (size_t j = segment->steps.count; j--;)
            if (stores_to(&segment->steps.items[j], flag) && stores_zero(&segment->steps.items[j]))
                segment_insert(program, segment, j + 1, declaration);
    }
}

static bool makes_no_call(const Segment *segment) {
    for (size_t i = 0; i < segment->steps.count; i++)
        if (ir_is_call(segment->steps.items[i].instruction))
            return false;
    return true;
}

static void find_tested_flags(Program *program, const bool *is_flag) {
    for (unsigned i = program->segments.count; i--;) {
        Segment *segment = &program->segments.items[i];
        if (!segment->edges.count || segment->loop || !makes_no_call(segment))
            continue;
        unsigned next = vec_last(&segment->edges).target;
        if (next <= i || !program->segments.items[next].is_merge)
            continue;
        Register flag = flag_before(program, segment->edges.items[0].target);
        if (segment->edges.count == 1)
            segment->tested_flag = program->segments.items[next].tested_flag;
        else if (flag != UNGUARDED && is_flag[flag])
            segment->tested_flag = flag;
    }
}

void program_forget_saved_operands(Program *program) {
    const Register *flags = find_flags(program);
    const IndexVec *stores = find_stores(program);
    bool *is_flag = ARENA_ARRAY(program->arena, bool, program->registers.count);
    for (Register variable = 1; variable < program->registers.count; variable++)
        if (flags[variable] && flags[variable] != UNGUARDED &&
            is_saved_with(program, variable, flags[variable], stores)) {
            forget_with(program, variable, flags[variable], stores);
            is_flag[flags[variable]] = true;
        }
    find_tested_flags(program, is_flag);
}
