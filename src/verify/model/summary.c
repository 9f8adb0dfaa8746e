/* A branch costs as much as the objects that are alive at it. A function that takes thousands of
 * objects, with a way out after each, would so be quadratic. Most such objects are only *held*:
 * they have one retain, in one place, and nothing happens to them until it is released. Two kinds
 * of place need not say which object that is.
 *
 * - The elements of a local array are *folded* into runs of VALUE_HELD, each a single cell, and the
 *   local's count is the number of them. A path that unwinds also forgets the elements above the
 *   last run. After one pass of the loop that destroys a partly built array, it is then in the
 * state in which the path from the element before began that loop, and the two merge.
 * - A *proven* conditional cleanup (program/proven_cleanups.c) is sure to release what is saved for
 *   it. So its object is dropped once nothing else leads to it, and its flag is not followed.
 *
 * What comes out again is an *anonymous* object, which may be nil and which nothing else keeps. No
 * object has a worse prospect, as long as it is only released or left to a callee in its array. Any
 * other use abandons the exploration, as does a read of a forgotten element. reference/summaries.c
 * does the same where it matters which object it was. */
#include "verify/model/summary.h"

#include "verify/model/cells.h"
#include "verify/model/lifetime.h"
#include "verify/model/objects.h"

enum { FEWEST_FOLDED = 32 };

static const Value held = {.kind = VALUE_HELD};

void summary_abandon(Machine *m) {
    machine_give_up(m, "its objects cannot be summarised");
}

static bool is_only_held(const Node *node) {
    const unsigned harmless =
        NODE_KEPT | NODE_SHARED | NODE_TYPED | NODE_RECEIVER | NODE_SUMMARIZED;
    return node->kind == NODE_OBJECT && node->count == 1 && !(node->flags & ~harmless) &&
           !node->pool && !node->maybe_given && !node->guard.kind && !node->dependences[0] &&
           !node->excuses.retains.possible && !node->excuses.transfers.possible;
}

static void make_anonymous(Machine *m, NodeId id) {
    lifetime_note_use(m, value_pointer(id, 0), USE_SUMMARY);
    m->state.nodes[id] = (Node){0};
    m->result.is_summarized = true;
}

static Value anonymous_object(Machine *m) {
    Value value = node_create(m, NODE_OBJECT, EVENT_FILL);
    Node *node = machine_node(m, value);
    node->count = 1;
    node->flags = NODE_SUMMARIZED;
    lifetime_note_anonymous(m, node);
    m->result.is_summarized = true;
    return value;
}

static bool is_folded(const Node *node) {
    return node && node->kind == NODE_LOCAL && node->flags & NODE_SUMMARIZED;
}

static bool has_runs(const State *state) {
    for (NodeId id = 1; id < state->node_count; id++)
        if (is_folded(&state->nodes[id]) && state->nodes[id].count)
            return true;
    return false;
}

bool summary_is_unwinding(const State *state) {
    return state->has_unwound && has_runs(state);
}

/* Arrays. */

static bool is_long_private_array(const Machine *m, const Node *node) {
    if (node->kind != NODE_LOCAL || node->size < FEWEST_FOLDED * m->program->word ||
        node->flags & ~(NODE_SUMMARIZED | NODE_UNWOUND) || !LLVMIsAAllocaInst(node->site))
        return false;
    LLVMTypeRef whole = LLVMGetAllocatedType(node->site), element = whole;
    while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
        element = LLVMGetElementType(element);
    return element != whole && ir_type_is_pointer(element);
}

typedef struct {
    unsigned in_cells, elsewhere;
} References;

static void note_reference(const State *state, References *references, Value value) {
    value = state_resolve(state, value);
    if (node_is_in_state(value.node))
        references[value.node].elsewhere++;
    if (value.kind == VALUE_TEST && node_is_in_state(value.number))
        references[value.number].elsewhere++;
}

static References *count_references(Arena *arena, const State *state, const Segment *segment) {
    References *references = ARENA_ARRAY(arena, References, state->node_count);
    for (size_t i = 0; i < segment->live.count; i++)
        note_reference(state, references, state->registers[segment->live.items[i]]);
    for (NodeId id = 1; id < state->node_count; id++) {
        references[id].elsewhere += id <= state->pinned_count;
        note_reference(state, references, state->nodes[id].guard);
        for (int i = 0; i < MAX_DEPENDENCES; i++)
            note_reference(state, references, state_dependence(state, &state->nodes[id], i));
    }
    for (size_t i = 0; i < state->cells.count; i++) {
        Value value = state_resolve(state, state->cells.items[i].value);
        if (state_node(state, value))
            references[value.node].in_cells++;
        else
            note_reference(state, references, value);
        note_reference(state, references, value_pointer(state->cells.items[i].base, 0));
    }
    return references;
}

/* The object that only this cell leads to, if there is one and it is only held; otherwise 0. */
static NodeId foldable_object(const Machine *m, const References *references, const Cell *cell) {
    Value value = state_resolve(&m->state, cell->value);
    const Node *node = machine_node(m, value);
    return node && is_only_held(node) && !node->due_at && !value.number && !value.is_inexact &&
                   cell->size == m->program->word && cell->offset % cell->size == 0 &&
                   references[value.node].in_cells == 1 && !references[value.node].elsewhere
               ? value.node
               : 0;
}

/* Only by a register can a step come to an array that no cell points to. */
static bool is_worth_folding(const Machine *m, const References *references, size_t first,
                             size_t end) {
    NodeId id = m->state.cells.items[first].base;
    if (!node_is_in_state(id) || !is_long_private_array(m, &m->state.nodes[id]) ||
        references[id].in_cells)
        return false;
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += foldable_object(m, references, &m->state.cells.items[i]) != 0;
    return is_folded(&m->state.nodes[id]) || count >= (m->state.has_unwound ? 1 : FEWEST_FOLDED);
}

static bool may_be_forgotten(const Machine *m, const Cell *cell) {
    Value value = state_resolve(&m->state, cell->value);
    const Node *node = machine_node(m, value);
    return node ? node->kind == NODE_OBJECT && !node->count : value.kind <= VALUE_NUMBER;
}

/* Appends the array's cells to `to`. */
static void fold_array(Machine *m, const References *references, size_t first, size_t end,
                       CellVec *to) {
    Node *array = &m->state.nodes[m->state.cells.items[first].base];
    size_t start = to->count;
    for (size_t i = first; i < end; i++) {
        Cell cell = m->state.cells.items[i];
        NodeId object = foldable_object(m, references, &cell);
        if (object) {
            make_anonymous(m, object);
            cell.value = held;
            array->count++;
        }
        Cell *last = to->count > start ? &vec_last(to) : NULL;
        if (last && last->value.kind == VALUE_HELD && cell.value.kind == VALUE_HELD &&
            last->offset + last->size == cell.offset)
            last->size += cell.size;
        else
            vec_push(m->arena, to, cell);
    }
    while (m->state.has_unwound && to->count > start && may_be_forgotten(m, &vec_last(to)))
        to->count--;
    array->flags |= NODE_SUMMARIZED;
    array->excused = 0;
}

static bool may_have_array_to_fold(const Machine *m) {
    for (NodeId id = 1; id < m->state.node_count; id++)
        if (is_long_private_array(m, &m->state.nodes[id]))
            return true;
    return false;
}

void summary_fold_arrays(Machine *m, const Segment *segment) {
    State *state = &m->state;
    if (!m->exploration->summarizes || !may_have_array_to_fold(m))
        return;
    Arena *scratch = arena_create();
    const References *references = count_references(scratch, state, segment);
    CellVec cells = {0};
    size_t copied = 0;
    for (size_t first = 0, end = 0; first < state->cells.count; first = end) {
        end = state_find_cell(state, state->cells.items[first].base + 1, INT64_MIN);
        if (!is_worth_folding(m, references, first, end))
            continue;
        while (copied < first)
            vec_push(m->arena, &cells, state->cells.items[copied++]);
        fold_array(m, references, first, end, &cells);
        copied = end;
    }
    if (copied) {
        while (copied < state->cells.count)
            vec_push(m->arena, &cells, state->cells.items[copied++]);
        state->cells = cells;
    }
    arena_destroy(scratch);
}

static void unfold_element(Machine *m, Value address, bool is_read) {
    const Cell *cell = cell_at(m, address);
    if (is_read && (!cell || cell->value.kind == VALUE_UNINITIALIZED))
        summary_abandon(m);
    if (!cell || cell->value.kind != VALUE_HELD)
        return;
    machine_node(m, address)->count--;
    memory_poke(m, address, m->program->word, anonymous_object(m));
}

static void unfold_array(Machine *m, NodeId id) {
    Node *array = &m->state.nodes[id];
    for (int64_t offset = 0; offset < array->size && !m->result.is_incomplete;
         offset += m->program->word)
        unfold_element(m, value_pointer(id, offset), true);
    array->flags &= ~NODE_SUMMARIZED;
}

static bool is_only_an_address(const Machine *m, unsigned operand) {
    const Step *step = m->step;
    for (unsigned i = 1; step->opcode == LLVMGetElementPtr && i < step->operand_count; i++)
        if (machine_operand(m, i).kind != VALUE_NUMBER)
            return false;
    return step->opcode == LLVMGetElementPtr || step->opcode == LLVMICmp ||
           (step->opcode == LLVMStore && step->variable && !operand);
}

static bool accesses_element(const Machine *m, unsigned operand, Value address) {
    if (address.is_inexact || address.number % m->program->word)
        return false;
    switch (m->step->opcode) {
    case LLVMLoad: return machine_is_word(m, LLVMTypeOf(m->where));
    case LLVMStore: return operand && machine_is_word(m, machine_operand_type(m, 0));
    default: return m->step->operation.kind == OP_STORE_STRONG && !operand;
    }
}

void summary_unfold_operands(Machine *m) {
    const Step *step = m->step;
    for (unsigned i = 0; i < step->operand_count; i++) {
        Value operand = machine_operand(m, i);
        const Node *array = machine_node(m, operand);
        if (!is_folded(array) || is_only_an_address(m, i) ||
            (step->operation.traits & CALL_MARKS_LIFETIME && !array->count))
            continue;
        if (accesses_element(m, i, operand))
            unfold_element(m, operand, step->opcode != LLVMStore);
        else
            unfold_array(m, operand.node);
    }
    if ((step->operation.kind == OP_CALL || step->operation.kind == OP_MESSAGE) &&
        has_runs(&m->state))
        vec_push(m->arena, &m->state.lives->calls_over_runs, m->where);
}

/* Cleanups. */

static void save_for_cleanup(Machine *m, unsigned test) {
    Value value = machine_operand(m, 0);
    Node *node = machine_node(m, value);
    m->result.is_summarized = true;
    if (node && node->kind == NODE_OBJECT && !node->due_at && !value.number)
        node->due_at = test;
    else if (!value_is_nil(value))
        summary_abandon(m);
}

/* The object that was saved for the cleanup, if it is still in the state; otherwise NULL. */
static Node *object_due_at(const Machine *m, unsigned test) {
    for (NodeId id = 1; id < m->state.node_count; id++)
        if (m->state.nodes[id].due_at == test && !state_node_is_gone(&m->state, id))
            return &m->state.nodes[id];
    return NULL;
}

static Value load_flag(Machine *m, unsigned test) {
    const Node *node = object_due_at(m, test);
    m->result.is_summarized = true;
    if (node && m->state.is_approximate) /* it may be there on only one of the joined paths */
        summary_abandon(m);
    return node ? value_number(1) : truth_unknown(m);
}

static Value load_saved(Machine *m, unsigned test) {
    Node *node = object_due_at(m, test);
    if (!node)
        return anonymous_object(m);
    node->due_at = 0;
    return value_pointer(node - m->state.nodes, 0);
}

bool summary_perform_cleanup_step(Machine *m) {
    const Step *step = m->step;
    const RegisterFacts *facts = &m->program->registers.items[step->variable];
    if (!facts->proven_test)
        return false;
    if (step->opcode == LLVMLoad)
        m->state.registers[step->result] =
            (facts->is_released ? load_saved : load_flag)(m, facts->proven_test);
    else if (step->opcode == LLVMStore && facts->is_released)
        save_for_cleanup(m, facts->proven_test);
    return true;
}

bool summary_settle(Machine *m, NodeId id) {
    const Node *node = &m->state.nodes[id];
    if (is_folded(node) && node->count)
        summary_abandon(m);
    if (!node->due_at || state_node_is_gone(&m->state, id))
        return false;
    if (!is_only_held(node))
        summary_abandon(m);
    make_anonymous(m, id);
    return true;
}
