/* The cells are kept sorted by base and offset, and never overlap, so a look-up is a binary search
 * and a write replaces one run of them. */
#include "verify/model/cells.h"

#include <string.h>

enum { MOST_SEPARATE_ZEROS = 64 };

Cell *cell_at(const Machine *m, Value address) {
    size_t index = state_find_cell(&m->state, address.node, address.number);
    Cell *cell = index < m->state.cells.count ? &m->state.cells.items[index] : NULL;
    return cell && cell->base == address.node && cell->offset <= address.number ? cell : NULL;
}

/* A block's captures never change. But a second read of one must not rest on the first's retain. */
bool cell_is_fresh(const Machine *m, const Cell *cell) {
    if (!cell)
        return false;
    if (!state_is_outside(&m->state, cell->base))
        return cell->epoch >= m->state.call_epoch;
    const Node *base = machine_node(m, value_pointer(cell->base, 0));
    const Node *held = machine_node(m, state_resolve(&m->state, cell->value));
    return cell->epoch == m->state.epoch ||
           (base && base->flags & NODE_OWN_BLOCK && held && !held->history->previous);
}

bool cell_overlaps(const Machine *m, size_t index, Value address, int64_t size) {
    const Cell *cell = index < m->state.cells.count ? &m->state.cells.items[index] : NULL;
    return cell && cell->base == address.node && cell->offset < address.number + size;
}

Cell cell_part(Cell cell, int64_t start, int64_t end) {
    if (end - start != cell.size && !value_may_be_run(cell.value))
        cell.value = UNKNOWN;
    cell.offset = start;
    cell.size = end - start;
    return cell;
}

/* Zeros that are written one by one, as over a large array, stay one cell. */
static bool continues_zeros(const Machine *m, const Cell *left, const Cell *right) {
    return left->base == right->base && left->offset + left->size == right->offset &&
           value_is_nil(left->value) && value_is_nil(right->value) &&
           !state_is_outside(&m->state, left->base) && cell_is_fresh(m, left) &&
           cell_is_fresh(m, right);
}

static void join_zeros(Machine *m, size_t from, size_t end) {
    Cell *cells = m->state.cells.items;
    for (size_t i = end; i > 0 && i >= from; i--)
        if (i < m->state.cells.count && continues_zeros(m, &cells[i - 1], &cells[i])) {
            cells[i - 1].size += cells[i].size;
            memmove(cells + i, cells + i + 1, (--m->state.cells.count - i) * sizeof *cells);
        }
}

void cell_put(Machine *m, Cell cell) {
    State *state = &m->state;
    size_t first = state_find_cell(state, cell.base, cell.offset), end = first;
    while (cell_overlaps(m, end, value_pointer(cell.base, cell.offset), cell.size))
        end++;
    cell.epoch = state->epoch;
    Cell parts[3];
    size_t count = 0;
    if (end > first && state->cells.items[first].offset < cell.offset)
        parts[count++] =
            cell_part(state->cells.items[first], state->cells.items[first].offset, cell.offset);
    bool is_gap = cell.value.kind == VALUE_UNINITIALIZED && !state_is_outside(state, cell.base) &&
                  !(state->nodes[cell.base].flags & NODE_FILLED);
    if (!is_gap)
        parts[count++] = cell;
    if (end > first) {
        Cell last = state->cells.items[end - 1];
        if (last.offset + last.size > cell.offset + cell.size)
            parts[count++] = cell_part(last, cell.offset + cell.size, last.offset + last.size);
    }
    size_t tail = state->cells.count - end;
    while (state->cells.count < first + count + tail)
        vec_push(m->arena, &state->cells, cell);
    state->cells.count = first + count + tail;
    if (!state->cells.items)
        return;
    memmove(state->cells.items + first + count, state->cells.items + end, tail * sizeof cell);
    memcpy(state->cells.items + first, parts, count * sizeof cell);
    if (state->cells.count > MOST_SEPARATE_ZEROS)
        join_zeros(m, first, first + count);
}

void cells_erase(Machine *m, Value address, int64_t size) {
    State *state = &m->state;
    size_t first = state_find_cell(state, address.node, address.number), end = first;
    while (size && cell_overlaps(m, end, address, size))
        end++;
    if (end > first)
        memmove(state->cells.items + first, state->cells.items + end,
                (state->cells.count - end) * sizeof(Cell));
    state->cells.count -= end - first;
}

void memory_poke(Machine *m, Value address, int64_t size, Value value) {
    if (size > 0)
        cell_put(
            m,
            (Cell){.base = address.node, .offset = address.number, .size = size, .value = value});
}

Value memory_peek(const Machine *m, Value address) {
    const Node *local = machine_local(m, address);
    const Cell *cell = local ? cell_at(m, address) : NULL;
    if (!cell)
        return local && !(local->flags & NODE_FILLED) ? UNINITIALIZED : UNKNOWN;
    if (address.number + m->program->word > cell->offset + cell->size)
        return UNKNOWN;
    return state_resolve(&m->state, cell->value);
}

static bool values_alike(const Machine *m, Value a, Value b) {
    const Node *left = machine_node(m, a), *right = machine_node(m, b);
    if (!left || !right || left == right)
        return value_equal(a, b) ||
               (a.kind == VALUE_NUMBER && a.number && b.kind == a.kind && b.number);
    return left->kind == right->kind && left->count == right->count &&
           left->flags == right->flags && left->nullness == right->nullness && left->history &&
           right->history && left->history->where == right->history->where;
}

bool memory_is_alike(const Machine *m, Value first, Value second, int64_t size) {
    for (int64_t offset = 0; offset < size; offset += m->program->word)
        if (!values_alike(m, memory_peek(m, value_displace(first, offset)),
                          memory_peek(m, value_displace(second, offset))))
            return false;
    return true;
}

bool memory_changes_after(const Machine *m, Value address) {
    size_t index = state_find_cell(&m->state, address.node, address.number);
    return cell_overlaps(m, index + (cell_at(m, address) != NULL), value_pointer(address.node, 0),
                         INT64_MAX);
}
