/* Symbolic execution of one path at a time. A path runs through the steps of its segments, and the
 * model in model/ says what each does to the state. Where the way on is known, it goes straight on.
 * Where there is a choice (a branch, a select, an invoke, a cmpxchg, an unknown index into a local
 * array), the state is saved, each way is taken with what it implies, and its state goes to the
 * worklist.
 *
 * A loop is followed until its states repeat. To make them do so, a counter becomes unknown after a
 * few passes. A loop over a local array is the exception: it is run to its end, so that each
 * element is accounted for. All of this is paid for from a budget of work, and a function that uses
 * it up is undecided. */
#include "verify/explore/explorer.h"

#include "verify/model/audit.h"
#include "verify/model/call.h"
#include "verify/model/entry.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/step.h"
#include "verify/model/storage.h"
#include "verify/model/summary.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_COUNTED_PASSES = 2 * MAX_SLOTS, /* of a loop over a local array, which is simply run */
    MAX_WRITTEN_PASSES = 64,            /* of such a loop that keeps its place in a variable */
    SMALL_STATE = 256,                  /* nodes and cells */
    ALL_ELEMENTS = 8, /* of a longer array, an unknown index picks those that differ */
    MAX_DIFFERENT_ELEMENTS = 64,
    NODES_PER_STEP = 64, /* a call looks at them all */
    WORK_PER_SEGMENT = 1000,
    CXX_SHARE = 16,      /* an inlined library that needs more is seldom decided by more */
    BASE_WORK = 8000000, /* steps, and the sizes of the states that are stored */
};

static State state_allocate(Arena *arena, const Program *program) {
    State state = {.registers = ARENA_ARRAY(arena, Value, program->registers.count),
                   .nodes = malloc(MAX_NODES * sizeof(Node)), /* few of its pages are touched */
                   .node_count = 1,
                   .passes = ARENA_ARRAY(arena, uint8_t, program->loop_count + 1)};
    if (!state.nodes)
        abort();
    state.nodes[0] = (Node){0};
    return state;
}

static void save(Explorer *explorer) {
    const State *state = &explorer->machine.state;
    State room = explorer->saved;
    explorer->saved = *state;
    explorer->saved.nodes = memcpy(room.nodes, state->nodes, state->node_count * sizeof(Node));
    explorer->saved.passes =
        memcpy(room.passes, state->passes, explorer->machine.program->loop_count + 1);
    explorer->undo.count = 0;
}

static void restore(Explorer *explorer) {
    State *state = &explorer->machine.state, room = *state;
    *state = explorer->saved;
    state->nodes = memcpy(room.nodes, state->nodes, state->node_count * sizeof(Node));
    state->passes = memcpy(room.passes, state->passes, explorer->machine.program->loop_count + 1);
    while (explorer->undo.count) {
        Undo undo = explorer->undo.items[--explorer->undo.count];
        state->registers[undo.reg] = undo.value;
    }
}

void explorer_set_register(Explorer *explorer, Register reg, Value value) {
    Value *registers = explorer->machine.state.registers;
    vec_push(explorer->scratch, &explorer->undo, (Undo){reg, registers[reg]});
    registers[reg] = value;
}

static Decision *record_decision(Machine *m, const Edge *edge) {
    const Decision *previous = m->state.path;
    Decision *decision = ARENA_BOX(m->arena, Decision, .previous = previous,
                                   .depth = previous ? previous->depth + 1 : 1,
                                   .instruction = m->where, .is_unwind = edge->is_unwind,
                                   .target = m->program->segments.items[edge->target].block);
    m->state.path = decision;
    return decision;
}

/* A counter or a pointer that changes on every pass is let go, so that the loop can end. */
static Value widen(Machine *m, Register reg, Value value) {
    const RegisterFacts *facts = &m->program->registers.items[reg];
    if (value.kind == VALUE_NUMBER && !facts->is_control &&
        !ir_type_is_pointer(LLVMTypeOf(facts->value)))
        return UNKNOWN;
    return value;
}

static void move_phis(Explorer *explorer, const Edge *edge, bool widens) {
    Machine *m = &explorer->machine;
    Value *values = ARENA_ARRAY(explorer->scratch, Value, edge->moves.count);
    for (size_t i = 0; i < edge->moves.count; i++)
        values[i] = machine_read(m, edge->moves.items[i].from);
    for (size_t i = 0; i < edge->moves.count; i++) {
        Register reg = edge->moves.items[i].to;
        explorer_set_register(explorer, reg, widens ? widen(m, reg, values[i]) : values[i]);
    }
}

/* Only while the state is small, as it is when the elements are nil. */
static bool has_longer_array(const Machine *m, size_t passes) {
    const State *state = &m->state;
    for (NodeId id = 1;
         state->node_count + state->cells.count < SMALL_STATE && id < state->node_count; id++)
        if (state->nodes[id].kind == NODE_LOCAL &&
            state->nodes[id].size / m->program->word >= (int64_t)passes)
            return true;
    return false;
}

/* A loop over a local array, with no choice to make, is run to its end. */
static bool is_counted_pass(Explorer *explorer, const Edge *edge) {
    Machine *m = &explorer->machine;
    bool is_counted =
        explorer->has_decided && m->touched_locals && m->state.node_count < MAX_NODES / 2;
    size_t passes = explorer->counted_passes += is_counted;
    is_counted &= edge->moves.count ? passes <= MAX_COUNTED_PASSES || has_longer_array(m, passes)
                                    : passes <= MAX_WRITTEN_PASSES;
    explorer->has_decided = m->touched_locals = false;
    return is_counted;
}

/* Returns the segment to go on with, or NULL if the state has been stored. */
static const Segment *follow(Explorer *explorer, const Segment *from, const Edge *edge,
                             bool is_only_way) {
    Machine *m = &explorer->machine;
    const Segment *target = &m->program->segments.items[edge->target];
    bool is_back = target <= from;
    bool goes_on =
        is_only_way && (is_back ? is_counted_pass(explorer, edge) : !worklist_merges_at(m, target));
    uint8_t *passes = &m->state.passes[target->loop];
    if (target->loop)
        m->state.loop = target->loop;
    if (is_back)
        audit_pass(m, target);
    if (target->loop && !is_back)
        record_decision(m, edge)->is_loop_entry = true;
    if (target->loop && !goes_on)
        *passes = is_back ? *passes + 1 : 0;
    if (edge->moves.count)
        move_phis(explorer, edge, is_back && !goes_on && *passes >= PASSES_BEFORE_WIDENING);
    if (goes_on && !(is_back && m->result.is_summarized && summary_is_unwinding(&m->state)))
        return target;
    worklist_push(explorer, edge->target);
    return NULL;
}

static void assume(Explorer *explorer, unsigned operand, int64_t number) {
    Machine *m = &explorer->machine;
    Value value = machine_operand(m, operand);
    if (value.kind == VALUE_TEST)
        state_assume(&m->state, value, number);
    if (m->step->operands[operand].reg && value.kind != VALUE_POINTER)
        explorer_set_register(explorer, m->step->operands[operand].reg, value_number(number));
}

static void branch_off(Explorer *explorer, const Segment *segment, const Edge *edge) {
    record_decision(&explorer->machine, edge);
    follow(explorer, segment, edge, false);
    restore(explorer);
}

/* The value of the condition that leads down an edge; unknown for a default. */
static Value edge_condition(const Machine *m, size_t edge) {
    if (m->step->opcode == LLVMBr)
        return value_number(edge == 0);
    return m->step->opcode == LLVMSwitch && edge
               ? program_constant(m->program, LLVMGetSwitchCaseValue(m->where, edge))
               : UNKNOWN;
}

static const Segment *branch(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    const Edge *edges = segment->edges.items;
    bool has_condition = m->step->opcode == LLVMBr || m->step->opcode == LLVMSwitch;
    Value condition = has_condition ? machine_operand(m, 0) : UNKNOWN;
    if (segment->edges.count == 1)
        return follow(explorer, segment, edges, true);
    if (condition.kind == VALUE_NUMBER) {
        size_t edge = segment->edges.count - 1;
        while (edge && !value_equal(edge_condition(m, edge), condition))
            edge--;
        explorer->has_decided = true;
        return follow(explorer, segment, &edges[edge], true);
    }
    save(explorer);
    unsigned truths_left = 3; /* a bit for each of 0 and 1 that no case has taken */
    for (size_t i = segment->edges.count; i--;) {
        Value value = edge_condition(m, i);
        if (condition.kind == VALUE_TEST) {
            if (!value.kind && truths_left != 3)
                value = value_number(truths_left ? (int)truths_left >> 1 : -1);
            if (value.kind && value.number & ~1)
                continue;
            truths_left &= value.kind ? ~(1U << value.number) : 3;
        }
        if (value.kind)
            assume(explorer, 0, value.number);
        branch_off(explorer, segment, &edges[i]);
    }
    return NULL;
}

/* The result of a select, an `and` or an `or`, given its first operand. */
static Value chosen(const Machine *m, bool truth) {
    if (m->step->opcode == LLVMSelect)
        return machine_operand(m, truth ? 1 : 2);
    return truth == (m->step->opcode == LLVMAnd) ? machine_operand(m, 1) : value_number(truth);
}

static bool choice_matters(const Machine *m) {
    const RegisterFacts *facts = &m->program->registers.items[m->step->result];
    LLVMTypeRef type = LLVMTypeOf(m->where);
    return ir_type_holds_pointers(type) || facts->is_control || facts->is_released ||
           m->program->has_lengths || machine_node(m, chosen(m, true)) ||
           machine_node(m, chosen(m, false));
}

static const Segment *choose(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    Value condition = machine_operand(m, 0);
    if (condition.kind == VALUE_NUMBER || !choice_matters(m)) {
        m->state.registers[m->step->result] =
            condition.kind == VALUE_NUMBER ? chosen(m, condition.number) : UNKNOWN;
        return follow(explorer, segment, segment->edges.items, true);
    }
    save(explorer);
    for (int truth = 0; truth < 2; truth++) {
        assume(explorer, 0, truth);
        explorer_set_register(explorer, m->step->result, chosen(m, truth));
        follow(explorer, segment, segment->edges.items, false);
        restore(explorer);
    }
    return NULL;
}

static const Segment *pick_element(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    int64_t count = 1;
    m->state.registers[m->step->result] = step_address(m, 0, &count);
    if (count == 1) {
        const Edge *edge = segment->edges.items;
        return &m->program->segments.items[edge->target];
    }
    /* An optimiser knows which elements a loop's other passes have had, and we no longer do. */
    m->state.is_approximate |= m->program->is_optimized && m->state.passes[m->state.loop];
    if (count > ALL_ELEMENTS)
        machine_node(m, m->state.registers[m->step->result])->stand_in = STAND_IN_ALIKE;
    save(explorer);
    Value previous = UNKNOWN;
    for (int64_t i = 0, followed = 0; i < count; i++) {
        if (i && count > ALL_ELEMENTS && !memory_changes_after(m, previous))
            i = count - 1;
        Value element = step_address(m, i, &(int64_t){0});
        if (count > ALL_ELEMENTS && i && i + 1 < count &&
            memory_is_alike(m, previous, element, (element.number - previous.number))) {
            previous = element;
            continue;
        }
        if (followed++ == MAX_DIFFERENT_ELEMENTS) {
            machine_give_up(m, "an unknown index picks from too many different elements");
            break;
        }
        previous = element;
        explorer_set_register(explorer, m->step->result, element);
        follow(explorer, segment, segment->edges.items, false);
        restore(explorer);
    }
    return NULL;
}

static const Segment *compare_exchange(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    save(explorer);
    for (int succeeds = 0; succeeds < 2; succeeds++) {
        /* A saved state shares its cells, which no other choice changes. */
        m->state.cells.items =
            arena_copy(m->arena, m->state.cells.items, m->state.cells.count * sizeof(Cell));
        m->state.cells.capacity = m->state.cells.count;
        explorer_set_register(explorer, m->step->result, atomic_compare_exchange(m, succeeds));
        follow(explorer, segment, segment->edges.items, false);
        restore(explorer);
    }
    return NULL;
}

/* An exception that no clause matches does not stop at a landing pad that has no cleanup. */
static bool pad_may_be_skipped(LLVMBasicBlockRef block) {
    LLVMValueRef pad = block_first_effect(block);
    if (!LLVMIsALandingPadInst(pad) || LLVMIsCleanup(pad))
        return false;
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++)
        if (LLVMIsNull(LLVMGetClause(pad, i)))
            return false;
    return true;
}

static bool is_marked_nounwind(LLVMValueRef call) {
    static const char name[] = "nounwind";
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                        LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static const Segment *invoke(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    const Edge *unwind = &segment->edges.items[1];
    call_begin(m);
    if (call_may_throw(m->step) &&
        pad_may_be_skipped(m->program->segments.items[unwind->target].block))
        objects_audit_unwinding(m);
    /* ARC assumes that the runtime's own operations, and the helpers made of them, do not throw. */
    OperationKind kind = m->step->operation.kind;
    if (!m->step->helper && !operation_is_arc(kind) && kind != OP_MARKER &&
        !is_marked_nounwind(m->where) && !(m->step->operation.traits & CALL_ENDS_CATCH)) {
        save(explorer);
        objects_unwind(m);
        branch_off(explorer, segment, unwind);
    }
    call_finish(m);
    /* What the unwinding path has just folded, this one should not carry along either. */
    return follow(explorer, segment, segment->edges.items, !m->result.is_summarized);
}

/* An optimiser may leave a branch that only this shows to be impossible. Returns false if the path
 * contradicts it. */
static bool apply_assumption(Explorer *explorer) {
    Machine *m = &explorer->machine;
    if (!(m->step->operation.traits & CALL_ASSUMES) || !m->step->operand_count)
        return true;
    if (value_is_nil(machine_operand(m, 0)))
        return false;
    assume(explorer, 0, 1);
    return true;
}

/* C leaves a variable-length array of no elements undefined. */
static bool allocates_no_elements(const Machine *m) {
    return m->step->opcode == LLVMAlloca && m->step->operand_count &&
           m->program->registers.items[m->step->operands[0].reg].is_length &&
           value_is_nil(machine_operand(m, 0));
}

static void call(Machine *m) {
    if (find_attribute(m->where, LLVMAttributeFunctionIndex, "returns_twice"))
        machine_give_up(m, "it calls a function that returns twice");
    call_begin(m);
    if (call_may_throw(m->step) &&
        !find_attribute(m->program->function, LLVMAttributeFunctionIndex, "nounwind"))
        objects_audit_unwinding(m);
    call_finish(m);
}

/* Storing the state drops what is out of reach. It is done once the state has doubled. */
static const Segment *call_and_collect(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    call(m);
    return follow(explorer, segment, segment->edges.items,
                  m->state.node_count < 2 * explorer->resumed_nodes);
}

static const Segment *end_segment(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    switch (m->step->opcode) {
    case LLVMRet: function_return(m); return NULL;
    case LLVMResume: audit_resume(m); return NULL;
    case LLVMCall: return call_and_collect(explorer, segment);
    case LLVMInvoke: return invoke(explorer, segment);
    case LLVMGetElementPtr: return pick_element(explorer, segment);
    case LLVMAtomicCmpXchg: return compare_exchange(explorer, segment);
    case LLVMSelect:
    case LLVMAnd:
    case LLVMOr: return choose(explorer, segment);
    case LLVMCleanupRet:
        if (!segment->edges.count)
            audit_resume(m);
        return branch(explorer, segment);
    default: return branch(explorer, segment);
    }
}

static bool may_go_on(const Explorer *explorer) {
    const Explored *result = &explorer->machine.result;
    return explorer->work < explorer->budget && !(result->is_summarized && result->is_incomplete);
}

static void run(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    explorer->has_decided = m->touched_locals = m->is_at_dead_end = false;
    explorer->counted_passes = 0;
    explorer->resumed_nodes = m->state.node_count;
    while (segment && segment->steps.count && may_go_on(explorer)) {
        m->program->segments.items[segment - m->program->segments.items].is_reached = true;
        m->can_return = segment->can_return;
        explorer->work += segment->steps.count + m->state.node_count / NODES_PER_STEP;
        for (size_t i = 0; i < segment->steps.count; i++) {
            m->step = &segment->steps.items[i];
            m->where = m->step->instruction;
            if (m->result.is_summarized)
                summary_unfold_operands(m);
            if (i + 1 == segment->steps.count)
                break;
            m->result.is_incomplete |= allocates_no_elements(m);
            if (!apply_assumption(explorer) || allocates_no_elements(m))
                return;
            if (m->step->opcode == LLVMCall)
                call(m);
            else if (!m->program->has_proven_cleanups || !summary_perform_cleanup_step(m))
                step_perform(m);
            if (m->is_at_dead_end)
                return;
        }
        explorer->undo.count = 0;
        segment = end_segment(explorer, segment);
    }
}

Explored explore(Arena *arena, const Exploration *exploration) {
    Program *program = exploration->program;
    bool has_inlined_cxx = exploration->facts.has_cxx && exploration->facts.has_inlined;
    /* No proof covers a call that throws between a cleanup's saving and its test. */
    if (!exploration->summarizes || exploration->facts.releases_on_unwind)
        program_forget_proven_cleanups(program);
    Arena *scratch = arena_create();
    Explorer explorer = {
        .machine = {.arena = arena,
                    .program = program,
                    .exploration = exploration,
                    .facts = &exploration->facts,
                    .state = state_allocate(scratch, program)},
        .scratch = scratch,
        .budget = (has_inlined_cxx ? BASE_WORK / CXX_SHARE : BASE_WORK) +
                  WORK_PER_SEGMENT * program->segments.count,
        .state_sets = ARENA_ARRAY(scratch, StateSet, program->segments.count),
        .arenas = ARENA_ARRAY(scratch, Arena *, program->segments.count / SEGMENTS_PER_ARENA + 1),
        .joined = state_allocate(scratch, program),
        .saved = state_allocate(scratch, program),
    };
    explorer.renumbered = malloc(MAX_NODES * sizeof(NodeId));
    if (!explorer.renumbered)
        abort();
    explorer.machine.result.lives = explorer.machine.state.lives = explorer.joined.lives =
        ARENA_BOX(arena, LifeGraph, .arena = arena);
    function_enter(&explorer.machine);
    for (const Segment *segment = program->segments.items; segment && may_go_on(&explorer);
         segment = worklist_pop(&explorer))
        run(&explorer, segment);
    worklist_close(&explorer);
    storage_audit(&explorer.machine);
    explorer.machine.result.work = explorer.work;
    explorer.machine.result.budget = explorer.budget;
    free(explorer.machine.state.nodes);
    free(explorer.joined.nodes);
    free(explorer.saved.nodes);
    free(explorer.renumbered);
    arena_destroy(scratch);
    return explorer.machine.result;
}
