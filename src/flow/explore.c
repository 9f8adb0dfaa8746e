/* The paths: where they split, where they meet, and in what order they are followed. */
#include "flow/machine.h"

#include <stdlib.h>
#include <string.h>

enum {
    STATES_BEFORE_JOINING = 8,

    MAX_STATES = 2048, /* at one segment */
    JOIN_CANDIDATES = 32,
    PASSES_BEFORE_WIDENING = 3,
    MAX_COUNTED_PASSES = 2 * MAX_SLOTS, /* of a loop over a local array, which is simply run */
    MAX_WRITTEN_PASSES = 64,            /* of such a loop that keeps its place in a variable */
    ALL_ELEMENTS = 8,    /* of a longer array, an unknown index picks the first and the last */
    NODES_PER_STEP = 64, /* a call looks at them all */
    WORK_PER_SEGMENT = 1000,
    BASE_WORK = 6000000, /* steps, and the sizes of the states that are stored */
};

static const char too_many_paths[] = "it has too many different paths to follow each one";

typedef struct {
    const Snapshot *snapshot;
    bool is_pending, is_joined;
} Arrival;

typedef struct {
    VEC(Arrival) arrivals;
    size_t first_pending;
} Meeting;

typedef struct {
    Register reg;
    Value value;
} Undo;

typedef struct {
    Machine machine;
    Arena *scratch;
    Meeting *meetings; /* for each segment */
    size_t earliest;   /* no segment before it has a state pending */
    State joined;
    NodeId *renumbered;
    size_t work, budget, counted_passes;
    unsigned seed;
    bool has_decided; /* a branch's condition was known, since the last pass began */

    /* What a path is put back to, to follow another of its ways out of a segment. */
    State saved;
    VEC(Undo) undo;
} Explorer;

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

static void set_register(Explorer *explorer, Register reg, Value value) {
    Value *registers = explorer->machine.state.registers;
    vec_push(explorer->scratch, &explorer->undo, (Undo){reg, registers[reg]});
    registers[reg] = value;
}

static void add_arrival(Explorer *explorer, unsigned target, const Snapshot *snapshot,
                        bool is_joined) {
    vec_push(explorer->scratch, &explorer->meetings[target].arrivals,
             (Arrival){snapshot, true, is_joined});
    if (target < explorer->earliest)
        explorer->earliest = target;
}

/* An exact path is still worth following where only an approximate one has been. */
static bool has_arrived(const Meeting *meeting, const Snapshot *snapshot) {
    for (size_t i = meeting->arrivals.count; i--;) {
        const Snapshot *other = meeting->arrivals.items[i].snapshot;
        if (other->state.is_approximate <= snapshot->state.is_approximate &&
            snapshot_equal(other, snapshot))
            return true;
    }
    return false;
}

static void add_joined(Explorer *explorer, unsigned target, size_t partner) {
    const Program *program = explorer->machine.program;
    Meeting *meeting = &explorer->meetings[target];
    const Snapshot *joined = state_freeze(explorer->scratch, program, &explorer->joined,
                                          &program->segments.items[target], explorer->renumbered);
    if (has_arrived(meeting, joined))
        return;
    Arrival *replaced = &meeting->arrivals.items[partner];
    if (replaced->is_joined && replaced->is_pending)
        replaced->snapshot = joined;
    else
        add_arrival(explorer, target, joined, true);
}

/* Too many alike states meet here. Half of the newcomers take a waiting one's place, so that the
 * paths which go on do not all begin the same way. */
static void sample(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    Meeting *meeting = &explorer->meetings[target];
    size_t waiting = meeting->arrivals.count - meeting->first_pending;
    size_t place = waiting ? rand_r(&explorer->seed) % (2 * waiting) : 0;
    machine_doubt(&explorer->machine, too_many_paths);
    if (place < waiting)
        meeting->arrivals.items[meeting->first_pending + place].snapshot = snapshot;
}

/* Returns whether the snapshot needs no place of its own. */
static bool try_joining(Explorer *explorer, unsigned target, const Snapshot *snapshot,
                        bool is_crowded) {
    Machine *m = &explorer->machine;
    const Meeting *meeting = &explorer->meetings[target];
    size_t count = meeting->arrivals.count;
    for (size_t tried = 0; tried < count && tried < JOIN_CANDIDATES; tried++) {
        size_t i = count - 1 - tried;
        Arena *pairs = arena_create();
        JoinOutcome outcome =
            state_join(pairs, m->program, &m->program->segments.items[target],
                       meeting->arrivals.items[i].snapshot, snapshot, &explorer->joined);
        explorer->work += snapshot->register_count + snapshot->state.cells.count;
        bool is_taken = outcome == JOIN_WIDENED || (outcome == JOIN_LOSSY && is_crowded);
        if (is_taken && outcome == JOIN_LOSSY && m->exploration->exact_states)
            sample(explorer, target, snapshot);
        else if (is_taken)
            add_joined(explorer, target, i);
        arena_destroy(pairs);
        if (is_taken)
            return true;
    }
    return false;
}

/* A loop that is left unfinished may be one that never ends. */
static void check_growth(Machine *m) {
    for (NodeId id = 1; id < m->state.node_count; id++)
        if (node_surplus(&m->state.nodes[id]) > MAX_PASSES) {
            const Event *last = m->state.nodes[id].history;
            int net = 0;
            for (const Event *event = last->previous; event && !net; event = event->previous)
                net = event->where == last->where ? last->count - event->count : 0;
            if (net > 0 && ledger_settle(m, id))
                ledger_report_leak(m, id);
        }
}

static void meet(Explorer *explorer, unsigned target, const Snapshot *snapshot) {
    Machine *m = &explorer->machine;
    const Segment *segment = &m->program->segments.items[target];
    const Meeting *meeting = &explorer->meetings[target];
    unsigned passes = segment->loop ? snapshot->state.passes[segment->loop] : 0;
    if (segment->is_merge) {
        if (has_arrived(meeting, snapshot))
            return;
        if (passes > MAX_PASSES) {
            check_growth(m);
            return;
        }
        bool is_crowded =
            meeting->arrivals.count >=
            (m->exploration->exact_states ? m->exploration->exact_states : STATES_BEFORE_JOINING);
        if ((is_crowded || passes >= PASSES_BEFORE_WIDENING) &&
            try_joining(explorer, target, snapshot, is_crowded))
            return;
        if (meeting->arrivals.count >= MAX_STATES) {
            machine_doubt(m, too_many_paths);
            return;
        }
    }
    add_arrival(explorer, target, snapshot, false);
}

static bool unwinds(const Machine *m, const Segment *segment) {
    return segment->can_resume && !m->exploration->convention->is_helper;
}

/* Where the path is sure not to halt, its fate is known from the segment alone. */
static void judge_leak(Machine *m, const Segment *segment, NodeId id) {
    const Node *node = &m->state.nodes[id];
    if (segment->can_return ||
        (unwinds(m, segment) && m->licence->releases_on_unwind && node->kind != NODE_POOL))
        ledger_report_leak(m, id);
}

/* A leak is no fault on the way to a throw or an abort, so the path carries one leaked node along
 * until it has chosen its way. Returns whether it now carries another. */
static bool audit_unreached(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    bool has_changed = false;
    for (NodeId id = 1; id < m->state.node_count; id++) {
        const Node *node = &m->state.nodes[id];
        if (explorer->renumbered[id])
            continue;
        if (node->kind == NODE_LOCAL && (segment->can_return || unwinds(m, segment)))
            memory_check_unregistered(m, value_pointer(id, 0), INT32_MAX,
                                      "a weak slot dies without destroyWeak");
        if (!ledger_settle(m, id))
            continue;
        const Node *lost = machine_node(m, machine_read(m, (Operand){.reg = m->program->lost}));
        if (!segment->can_halt) {
            judge_leak(m, segment, id);
        } else if (node->kind != NODE_POOL || !lost || lost->count <= lost->excused) {
            set_register(explorer, m->program->lost, value_pointer(id, 0));
            has_changed = true;
        }
    }
    return has_changed;
}

/* Stores the state for later, and holds what it can no longer reach to account. */
static void suspend(Explorer *explorer, unsigned target) {
    Machine *m = &explorer->machine;
    const Segment *segment = &m->program->segments.items[target];
    Snapshot *snapshot =
        state_freeze(explorer->scratch, m->program, &m->state, segment, explorer->renumbered);
    explorer->work += m->state.node_count + m->state.cells.count + segment->live.count;
    if (audit_unreached(explorer, segment))
        snapshot =
            state_freeze(explorer->scratch, m->program, &m->state, segment, explorer->renumbered);
    snapshot->state.bridged_retains = m->state.bridged_retains;
    snapshot->state.bridged_transfers = m->state.bridged_transfers;
    meet(explorer, target, snapshot);
}

/* What a loop leaks on each pass is a fault even if it only ends by halting. */
static void audit_pass(Machine *m, const Segment *header) {
    Value lost = machine_read(m, (Operand){.reg = m->program->lost});
    const Node *node = machine_node(m, lost);
    const Turn *turn = node && node->history ? node->history->path : NULL;
    if (!turn)
        return;
    for (const Turn *since = m->state.path; since && since->depth > turn->depth;
         since = since->previous)
        if (since->is_loop_entry && since->target == header->block)
            return;
    if (ledger_settle(m, lost.node))
        ledger_report_leak(m, lost.node);
}

static Turn *record_turn(Machine *m, const Edge *edge) {
    const Turn *previous = m->state.path;
    Turn *turn =
        ARENA_BOX(m->arena, Turn, .previous = previous, .depth = previous ? previous->depth + 1 : 1,
                  .instruction = m->where, .is_unwind = edge->is_unwind,
                  .target = m->program->segments.items[edge->target].block);
    m->state.path = turn;
    return turn;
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
        set_register(explorer, reg, widens ? widen(m, reg, values[i]) : values[i]);
    }
}

/* A loop over a local array, with no choice to make, is run to its end. */
static bool is_counted_pass(Explorer *explorer, const Edge *edge) {
    Machine *m = &explorer->machine;
    bool is_counted =
        explorer->has_decided && m->touched_locals && m->state.node_count < MAX_NODES / 2 &&
        explorer->counted_passes++ < (edge->moves.count ? MAX_COUNTED_PASSES : MAX_WRITTEN_PASSES);
    explorer->has_decided = m->touched_locals = false;
    return is_counted;
}

/* Returns the segment to go on with, or NULL if the state has been stored. */
static const Segment *follow(Explorer *explorer, const Segment *from, const Edge *edge,
                             bool is_only_way) {
    Machine *m = &explorer->machine;
    const Segment *target = &m->program->segments.items[edge->target];
    bool is_back = target <= from;
    bool goes_on = is_only_way && (is_back ? is_counted_pass(explorer, edge) : !target->is_merge);
    uint8_t *passes = &m->state.passes[target->loop];
    if (is_back)
        audit_pass(m, target);
    if (target->loop && !is_back)
        record_turn(m, edge)->is_loop_entry = true;
    if (target->loop && !goes_on)
        *passes = is_back ? *passes + 1 : 0;
    if (edge->moves.count)
        move_phis(explorer, edge, is_back && !goes_on && *passes >= PASSES_BEFORE_WIDENING);
    if (goes_on)
        return target;
    suspend(explorer, edge->target);
    return NULL;
}

static void assume(Explorer *explorer, unsigned operand, int64_t number) {
    Machine *m = &explorer->machine;
    Value value = machine_operand(m, operand);
    if (value.kind == VALUE_TEST)
        state_assume(&m->state, value, number);
    if (m->step->operands[operand].reg && value.kind != VALUE_POINTER)
        set_register(explorer, m->step->operands[operand].reg, value_number(number));
}

static void branch_off(Explorer *explorer, const Segment *segment, const Edge *edge) {
    record_turn(&explorer->machine, edge);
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
           m->program->has_lengths ||

           machine_node(m, chosen(m, true)) || machine_node(m, chosen(m, false));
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
        set_register(explorer, m->step->result, chosen(m, truth));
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
    save(explorer);
    for (int64_t i = 0; i<count; i += count> ALL_ELEMENTS ? count - 1 : 1) {
        set_register(explorer, m->step->result, step_address(m, i, &(int64_t){0}));
        follow(explorer, segment, segment->edges.items, false);
        restore(explorer);
    }
    return NULL;
}

/* An exception that no clause matches does not stop at a landing pad that has no cleanup. */
static bool pad_may_be_skipped(LLVMBasicBlockRef block) {
    LLVMValueRef pad = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(pad))
        pad = LLVMGetNextInstruction(pad);
    if (!LLVMIsALandingPadInst(pad) || LLVMIsCleanup(pad))
        return false;
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++)
        if (LLVMIsNull(LLVMGetClause(pad, i)))
            return false;
    return true;
}

static const Segment *invoke(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    const Edge *unwind = &segment->edges.items[1];
    call_begin(m);
    if (call_may_throw(m->step) &&
        pad_may_be_skipped(m->program->segments.items[unwind->target].block))
        ledger_audit_unwinding(m);
    /* ARC assumes that the runtime's own operations, and the helpers made of them, do not throw. */
    if (!m->step->helper && !operation_is_arc(m->step->operation.kind)) {
        save(explorer);
        ledger_unwind(m);
        branch_off(explorer, segment, unwind);
    }
    call_finish(m);
    return follow(explorer, segment, segment->edges.items, true);
}

static void call(Machine *m) {
    if (find_attribute(m->where, LLVMAttributeFunctionIndex, "returns_twice"))
        machine_doubt(m, "it calls a function that returns twice");
    call_begin(m);
    if (call_may_throw(m->step) &&
        !find_attribute(m->program->function, LLVMAttributeFunctionIndex, "nounwind"))
        ledger_audit_unwinding(m);
    call_finish(m);
}

static const Segment *end_segment(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    switch (m->step->opcode) {
    case LLVMRet: function_return(m); return NULL;
    case LLVMResume: function_leave(m, true); return NULL;
    case LLVMInvoke: return invoke(explorer, segment);
    case LLVMGetElementPtr: return pick_element(explorer, segment);
    case LLVMSelect:
    case LLVMAnd:
    case LLVMOr: return choose(explorer, segment);
    case LLVMCleanupRet:
        if (!segment->edges.count)
            function_leave(m, true);
        return branch(explorer, segment);
    default: return branch(explorer, segment);
    }
}

static void run(Explorer *explorer, const Segment *segment) {
    Machine *m = &explorer->machine;
    explorer->has_decided = m->touched_locals = false;
    explorer->counted_passes = 0;
    while (segment && segment->steps.count && explorer->work < explorer->budget) {
        explorer->work += segment->steps.count + m->state.node_count / NODES_PER_STEP;
        for (size_t i = 0; i < segment->steps.count; i++) {
            m->step = &segment->steps.items[i];
            m->where = m->step->instruction;
            if (i + 1 == segment->steps.count)
                break;
            if (m->step->opcode == LLVMCall)
                call(m);
            else
                step_perform(m);
        }
        explorer->undo.count = 0;
        segment = end_segment(explorer, segment);
    }
}

/* The earliest segment goes first, so that all paths into a later one can meet there. */
static bool resume(Explorer *explorer) {
    Machine *m = &explorer->machine;
    for (; explorer->earliest < m->program->segments.count; explorer->earliest++) {
        Meeting *meeting = &explorer->meetings[explorer->earliest];
        if (meeting->first_pending == meeting->arrivals.count)
            continue;
        Arrival *arrival = &meeting->arrivals.items[meeting->first_pending++];
        const Segment *segment = &m->program->segments.items[explorer->earliest];
        arrival->is_pending = false;
        m->state.registers[m->program->lost] = UNKNOWN;
        state_thaw(m->arena, m->program, arrival->snapshot, segment, &m->state);
        if (meeting->arrivals.count > 2 * STATES_BEFORE_JOINING && !m->exploration->exact_states &&
            !m->program->is_optimized)
            byrefs_assume_moved(m);
        run(explorer, segment);
        return true;
    }
    return false;
}

Explored explore(Arena *arena, const Exploration *exploration) {
    Program *program = exploration->program;
    Arena *scratch = arena_create();
    Explorer explorer = {
        .machine = {.arena = arena,
                    .program = program,
                    .exploration = exploration,
                    .licence = &exploration->licence,
                    .state = state_allocate(scratch, program)},
        .scratch = scratch,
        .budget = BASE_WORK + WORK_PER_SEGMENT * program->segments.count,
        .meetings = ARENA_ARRAY(scratch, Meeting, program->segments.count),
        .joined = state_allocate(scratch, program),
        .saved = state_allocate(scratch, program),
    };
    explorer.renumbered = malloc(MAX_NODES * sizeof(NodeId));
    if (!explorer.renumbered)
        abort();
    function_enter(&explorer.machine);
    run(&explorer, program->segments.items);
    while (explorer.work < explorer.budget && resume(&explorer))
        continue;
    if (explorer.work >= explorer.budget)
        machine_doubt(&explorer.machine, too_many_paths);
    free(explorer.machine.state.nodes);
    free(explorer.joined.nodes);
    free(explorer.saved.nodes);
    free(explorer.renumbered);
    arena_destroy(scratch);
    return explorer.machine.result;
}
