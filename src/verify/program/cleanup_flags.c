/* A conditional cleanup saves its operand in one variable and raises a flag in another. The saved
 * value is read only under the flag, so it is dead wherever the flag is lowered. Left alive, such
 * values would tell apart states that are the same. */
#include "verify/program/cleanup_flags.h"

#define UNGUARDED UINT32_MAX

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

static VariableUses *find_uses(Arena *arena, const Program *program) {
    VariableUses *uses = ARENA_ARRAY(arena, VariableUses, program->registers.count);
    for (Position at = {0}; at.segment < program->segments.count; at.segment++)
        for (at.step = 0; at.step < program->segments.items[at.segment].steps.count; at.step++) {
            const Step *step = program_step_at(program, at);
            if (step->variable && step->opcode == LLVMStore)
                vec_push(arena, &uses[step->variable].stores, at);
            else if (step->variable &&
                     (step->opcode == LLVMLoad || step->operation.kind == OP_STORE_STRONG))
                vec_push(arena, &uses[step->variable].loads, at);
            else if (step->variable && step->opcode != LLVMAlloca)
                uses[step->variable].has_markers = true;
        }
    return uses;
}

static bool is_stored_before(const Program *program, Register flag, Position position) {
    while (position.step--)
        if (program_step_at(program, position)->variable == flag &&
            program_step_at(program, position)->opcode == LLVMStore)
            return true;
    return false;
}

/* The one flag under which the variable is read, or 0. */
static Register flag_of(const Program *program, const VariableUses *variable) {
    Register flag = 0;
    for (size_t i = 0; i < variable->loads.count; i++) {
        Register before = flag_before(program, variable->loads.items[i].segment);
        if (before == UNGUARDED || (flag && before != flag) ||
            is_stored_before(program, before, variable->loads.items[i]))
            return 0;
        flag = before;
    }
    return flag;
}

static bool comes_before(Position a, Position b) {
    return a.segment < b.segment || (a.segment == b.segment && a.step < b.step);
}

/* Whether the variable is stored afresh in each segment that leaves the flag raised. */
static bool is_saved_with(const Program *program, const VariableUses *variable,
                          const VariableUses *flag) {
    const Position *stores = flag->stores.items;
    Position fresh = {0};
    for (size_t i = 0, next = 0; i < flag->stores.count; i++) {
        bool is_lowered = step_stores_zero(program_step_at(program, stores[i]));
        if (is_lowered || fresh.segment != stores[i].segment)
            fresh = (Position){stores[i].segment, is_lowered ? stores[i].step : 0};
        if (is_lowered || (i + 1 < flag->stores.count && stores[i + 1].segment == fresh.segment))
            continue;
        while (next < variable->stores.count && comes_before(variable->stores.items[next], fresh))
            next++;
        if (next == variable->stores.count || variable->stores.items[next].segment != fresh.segment)
            return false;
    }
    return true;
}

/* Declares the saved operands anew after each store that lowers their flag. */
static void forget_where_lowered(Program *program, Segment *segment, const IndexVec *saved) {
    size_t count = segment->steps.count;
    const Step *steps = segment->steps.items;
    bool is_rewritten = false;
    for (size_t i = 0; i < count; i++) {
        const IndexVec *dead = &saved[steps[i].variable];
        if (is_rewritten)
            vec_push(program->arena, &segment->steps, steps[i]);
        if (!dead->count || steps[i].opcode != LLVMStore || !step_stores_zero(&steps[i]))
            continue;
        if (!is_rewritten) {
            segment->steps.items = arena_copy(program->arena, steps, (i + 1) * sizeof *steps);
            segment->steps.count = segment->steps.capacity = i + 1;
            is_rewritten = true;
        }
        for (size_t j = 0; j < dead->count; j++)
            vec_push(program->arena, &segment->steps,
                     (Step){.instruction = program->registers.items[dead->items[j]].value,
                            .opcode = LLVMAlloca,
                            .result = dead->items[j],
                            .variable = dead->items[j]});
    }
}

static bool makes_no_call(const Segment *segment) {
    for (size_t i = 0; i < segment->steps.count; i++)
        if (ir_is_call(segment->steps.items[i].instruction))
            return false;
    return true;
}

static void find_tested_flags(Program *program, const IndexVec *saved) {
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
        else if (flag != UNGUARDED && saved[flag].count)
            segment->tested_flag = flag;
    }
}

void program_forget_saved_operands(Program *program) {
    Arena *scratch = arena_create();
    VariableUses *uses = find_uses(scratch, program);
    IndexVec *saved = ARENA_ARRAY(scratch, IndexVec, program->registers.count); /* by flag */
    for (Register variable = 1; variable < program->registers.count; variable++) {
        Register flag = flag_of(program, &uses[variable]);
        if (flag && is_saved_with(program, &uses[variable], &uses[flag])) {
            uses[variable].flag = flag;
            vec_push(scratch, &saved[flag], variable);
        }
    }
    program_prove_cleanups(scratch, program, uses);
    for (size_t i = 0; i < program->segments.count; i++)
        forget_where_lowered(program, &program->segments.items[i], saved);
    find_tested_flags(program, saved);
    arena_destroy(scratch);
}
