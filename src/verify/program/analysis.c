/* What can be told of a program without following its paths. Each fact keeps states few or small:
 *
 * - Live registers, by the usual backward data flow. A stored state keeps only those, so paths that
 *   differ in dead values merge.
 * - How each segment can end: by a return, by unwinding or by halting. That says whether an object
 *   which is lost there is leaked, without following the path to its end.
 * - What each register is for: it is released, it steers a branch, or it is an array's length.
 * These facts spread from a use back through the copies that lead to it. */
#include "verify/program/program.h"

void segment_insert(Program *program, Segment *segment, size_t position, Step step) {
    vec_push(program->arena, &segment->steps, step);
    for (size_t i = segment->steps.count - 1; i > position; i--)
        segment->steps.items[i] = segment->steps.items[i - 1];
    segment->steps.items[position] = step;
}

static void link_segments(Program *program) {
    enum { MAX_LOOPS = 127 };
    unsigned loops = 0;
    program->cfg.nodes.count = program->segments.count;
    program->cfg.nodes.items = ARENA_ARRAY(program->arena, CfgNode, program->segments.count);
    for (unsigned i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        for (size_t j = 0; j < segment->edges.count; j++) {
            unsigned to = segment->edges.items[j].target;
            Segment *target = &program->segments.items[to];
            cfg_add_edge(program->arena, &program->cfg, i, to);
            target->is_merge |= program->cfg.nodes.items[to].predecessors.count > 1;
            if (to <= i && !target->loop)
                target->loop = 1 + loops++ % MAX_LOOPS;
        }
    }
    program->loop_count = loops < MAX_LOOPS ? loops : MAX_LOOPS;
}

static void find_lowest_reachable(Program *program) {
    Segment *segments = program->segments.items;
    unsigned lowest = program->segments.count;
    for (unsigned i = program->segments.count; i--;) {
        lowest = i < lowest ? i : lowest;
        for (size_t j = 0; j < segments[i].edges.count; j++)
            if (segments[i].edges.items[j].target < lowest)
                lowest = segments[i].edges.items[j].target;
        segments[i].lowest_reachable = lowest;
    }
    for (size_t i = 0; i < program->segments.count; i++)
        segments[i].lowest_reachable = segments[segments[i].lowest_reachable].lowest_reachable;
}

static bool raise_flag(bool *flag, bool value) {
    bool changes = value && !*flag;
    *flag |= value;
    return changes;
}

static bool resumes(const Step *last) {
    return last->opcode == LLVMResume ||
           ((last->opcode == LLVMCleanupRet || last->opcode == LLVMCatchSwitch) &&
            !LLVMGetUnwindDest(last->instruction));
}

/* An optimiser drops the releases after a loop that it knows to be endless on one path. A lone
 * `unreachable` that a switch leads to is only its default. */
static bool halts(const Program *program, const Segment *segment) {
    if (segment->loop && program->is_optimized)
        return true;
    if (segment->can_return || !segment->steps.count)
        return false;
    const Step *last = &vec_last(&segment->steps);
    if (segment->loop)
        return true;
    if (last->opcode != LLVMInvoke)
        return last->opcode == LLVMUnreachable && segment->steps.count > 1;
    const Segment *next = &program->segments.items[segment->edges.items[0].target];
    return next->steps.count && vec_last(&next->steps).opcode == LLVMUnreachable;
}

static bool spread_exits(Program *program, Segment *segment) {
    const Step *last =
        segment->steps.count ? &vec_last(&segment->steps) : &(Step){.opcode = LLVMUnreachable};
    bool changed = raise_flag(&segment->can_return, last->opcode == LLVMRet);
    changed |= raise_flag(&segment->can_resume, resumes(last));
    for (size_t i = 0; i < segment->edges.count; i++) {
        const Edge *edge = &segment->edges.items[i];
        const Segment *target = &program->segments.items[edge->target];
        changed |= raise_flag(&segment->can_return, target->can_return && !edge->is_unwind);
        changed |= raise_flag(&segment->can_halt, target->can_halt && !edge->is_unwind);
        changed |= raise_flag(&segment->can_resume, target->can_resume);
    }
    return changed;
}

typedef struct {
    IndexVec reads;       /* the segments that read it before they write it */
    IndexVec writes;      /* and those that write it */
    unsigned phi_segment; /* plus 1 */
} Accesses;

static void note_read(Arena *arena, Accesses *accesses, Register reg, unsigned segment) {
    const IndexVec *writes = &accesses[reg].writes;
    if (reg && (!writes->count || vec_last(writes) != segment))
        vec_push(arena, &accesses[reg].reads, segment);
}

static void note_accesses(Arena *arena, const Program *program, unsigned index,
                          Accesses *accesses) {
    const Segment *segment = &program->segments.items[index];
    for (size_t i = 0; i < segment->steps.count; i++) {
        const Step *step = &segment->steps.items[i];
        for (unsigned j = 0; j < step->operand_count; j++)
            note_read(arena, accesses, step->operands[j].reg, index);
        if (step->opcode == LLVMLoad || step->operation.kind == OP_STORE_STRONG)
            note_read(arena, accesses, step->variable, index);
        if (step->variable && step->opcode != LLVMLoad)
            vec_push(arena, &accesses[step->variable].writes, index);
        if (step->result)
            vec_push(arena, &accesses[step->result].writes, index);
    }
    for (size_t i = 0; i < segment->edges.count; i++) {
        const Edge *edge = &segment->edges.items[i];
        for (size_t j = 0; j < edge->moves.count; j++) {
            note_read(arena, accesses, edge->moves.items[j].from.reg, index);
            accesses[edge->moves.items[j].to].phi_segment = edge->target + 1;
        }
    }
}

/* Each register spreads backwards from its reads until it meets a write. */
static void find_live_registers(Program *program) {
    Arena *arena = arena_create();
    Accesses *accesses = ARENA_ARRAY(arena, Accesses, program->registers.count);
    for (unsigned i = 0; i < program->segments.count; i++)
        note_accesses(arena, program, i, accesses);
    Register *written = ARENA_ARRAY(arena, Register, program->segments.count);
    for (Register reg = 1; reg < program->registers.count; reg++) {
        for (size_t i = 0; i < accesses[reg].writes.count; i++)
            written[accesses[reg].writes.items[i]] = reg;
        IndexVec *pending = &accesses[reg].reads;
        while (pending->count && !program->registers.items[reg].proven_test) {
            unsigned index = pending->items[--pending->count];
            Segment *segment = &program->segments.items[index];
            if (segment->live.count && vec_last(&segment->live) == reg)
                continue;
            vec_push(program->arena, &segment->live, reg);
            if (accesses[reg].phi_segment == index + 1)
                continue;
            const IndexVec *predecessors = &program->cfg.nodes.items[index].predecessors;
            for (size_t i = 0; i < predecessors->count; i++)
                if (written[predecessors->items[i]] != reg)
                    vec_push(arena, pending, predecessors->items[i]);
        }
    }
    for (size_t i = 0; i < program->segments.count; i++)
        if (program->segments.items[i].can_halt)
            vec_push(program->arena, &program->segments.items[i].live, program->lost);
    arena_destroy(arena);
}

void program_forget_proven_cleanups(Program *program) {
    if (!program->has_proven_cleanups)
        return;
    program->has_proven_cleanups = false;
    for (size_t i = 0; i < program->registers.count; i++)
        program->registers.items[i].proven_test = 0;
    for (size_t i = 0; i < program->segments.count; i++)
        program->segments.items[i].live.count = 0;
    find_live_registers(program);
}

/* A value that goes unchanged from one register to another; `from` is 0 for a constant. */
typedef struct {
    Register from, to;
} Copy;

typedef VEC(Copy) CopyVec;

static void note_copies(Arena *arena, const Step *step, CopyVec *copies) {
    if (step->variable && step->opcode == LLVMLoad) {
        vec_push(arena, copies, (Copy){step->variable, step->result});
    } else if (step->variable && step->opcode == LLVMStore) {
        vec_push(arena, copies, (Copy){step->operands[0].reg, step->variable});
    } else if (step->opcode == LLVMSelect) {
        vec_push(arena, copies, (Copy){step->operands[1].reg, step->result});
        vec_push(arena, copies, (Copy){step->operands[2].reg, step->result});
    } else if (step->opcode == LLVMIntToPtr || step->opcode == LLVMPtrToInt ||
               step->opcode == LLVMFreeze) {
        vec_push(arena, copies, (Copy){step->operands[0].reg, step->result});
    }
}

static CopyVec find_copies(const Program *program) {
    CopyVec copies = {0};
    for (size_t i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        for (size_t j = 0; j < segment->steps.count; j++)
            note_copies(program->arena, &segment->steps.items[j], &copies);
        for (size_t j = 0; j < segment->edges.count; j++)
            for (size_t k = 0; k < segment->edges.items[j].moves.count; k++) {
                const Move *move = &segment->edges.items[j].moves.items[k];
                vec_push(program->arena, &copies, (Copy){move->from.reg, move->to});
            }
    }
    return copies;
}

static void for_each_step(Program *program, void (*visit)(Program *program, Step *step)) {
    for (size_t i = 0; i < program->segments.count; i++)
        for (size_t j = 0; j < program->segments.items[i].steps.count; j++)
            visit(program, &program->segments.items[i].steps.items[j]);
}

static void mark_release(Program *program, Step *step) {
    OperationKind kind = step->operation.kind;
    if (kind == OP_RELEASE || kind == OP_AUTORELEASE || kind == OP_AUTORELEASE_RESULT ||
        (step->opcode == LLVMRet && step->operand_count))
        program->registers.items[step->operands[0].reg].is_released = true;
    if (kind == OP_STORE_STRONG)
        program->registers.items[step->variable].is_released = true;
}

static void mark_released_place(Program *program, Step *step) {
    LLVMUseRef use = step->opcode == LLVMLoad ? LLVMGetFirstUse(step->instruction) : NULL;
    bool is_released = step->operation.kind == OP_STORE_STRONG;
    if (use && !LLVMGetNextUse(use))
        is_released = operation_of(LLVMGetUser(use)).kind == OP_RELEASE;
    if (is_released && !step->variable) {
        Displaced place =
            pointer_displacement(program->layout, LLVMGetOperand(step->instruction, 0));
        map_put_bytes(program->arena, &program->released_places, &place, sizeof place, step);
    }
}

/* Even without optimisation, the inliner turns a switch of one case into a comparison. */
static void mark_control(Program *program, Step *step) {
    bool tests_constant = step->opcode == LLVMICmp && !step->operands[1].reg &&
                          !ir_type_is_pointer(LLVMTypeOf(LLVMGetOperand(step->instruction, 0)));
    if (step->opcode == LLVMSwitch || step->opcode == LLVMBr || step->opcode == LLVMSelect ||
        tests_constant)
        program->registers.items[step->operands[0].reg].is_control = true;
}

static void spread_register_facts(Program *program) {
    RegisterFacts *facts = program->registers.items;
    CopyVec copies = find_copies(program);
    bool *is_copy = ARENA_ARRAY(program->arena, bool, program->registers.count);
    bool *varies = ARENA_ARRAY(program->arena, bool, program->registers.count);
    for (size_t i = 0; i < copies.count; i++)
        is_copy[copies.items[i].to] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = copies.count; i--;) {
            Register from = copies.items[i].from, to = copies.items[i].to;
            changed |= raise_flag(&facts[from].is_released, facts[to].is_released);
            changed |= raise_flag(&facts[from].is_control, facts[to].is_control);
            changed |= raise_flag(&varies[to], from && (varies[from] || !is_copy[from]));
        }
    }
    for (size_t i = 1; i < program->registers.count; i++)
        facts[i].is_control = (facts[i].is_control && is_copy[i] && !varies[i]) ||
                              ir_type_is_truth(LLVMTypeOf(facts[i].value));
}

/* Steps come after those that they use, so one backward pass reaches the roots of a product. */
static void find_lengths(Program *program) {
    RegisterFacts *facts = program->registers.items;
    for (size_t i = program->segments.count; i--;)
        for (size_t j = program->segments.items[i].steps.count; j--;) {
            Step *step = &program->segments.items[i].steps.items[j];
            bool is_length = step->result && facts[step->result].is_length;
            bool is_arithmetic = step->opcode == LLVMMul || step->opcode == LLVMShl;
            bool is_widening = step->opcode == LLVMZExt || step->opcode == LLVMSExt;
            bool is_array = step->opcode == LLVMAlloca &&
                            ir_type_holds_pointers(LLVMGetAllocatedType(step->instruction));
            step->is_length = is_length && !is_arithmetic;
            program->has_lengths |= is_length;
            if (is_array || (is_length && (is_arithmetic || is_widening)))
                for (unsigned k = 0; k < step->operand_count; k++)
                    facts[step->operands[k].reg].is_length = step->operands[k].reg != 0;
        }
}

static void spread_all_exits(Program *program) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = program->segments.count; i--;)
            changed |= spread_exits(program, &program->segments.items[i]);
    }
}

void program_analyze(Program *program) {
    link_segments(program);
    find_lowest_reachable(program);
    spread_all_exits(program);
    for (size_t i = 0; i < program->segments.count; i++)
        program->segments.items[i].can_halt = halts(program, &program->segments.items[i]);
    spread_all_exits(program);
    program_place_allocas(program);
    program_forget_saved_operands(program);
    for_each_step(program, mark_release);
    for_each_step(program, mark_released_place);
    for_each_step(program, mark_control);
    spread_register_facts(program);
    find_lengths(program);

    program->lost = program->registers.count;
    vec_push(program->arena, &program->registers, (RegisterFacts){.is_released = true});
    find_live_registers(program);
}
