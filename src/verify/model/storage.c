/* Outside memory normally keeps its retains. Code that manages storage by hand may put a retain
 * there without taking one, or take one without putting one back. Which memory is alive is beyond
 * us, so unoptimised code is held to its source instead: it must end as many things as that does,
 * and none twice in a row. Optimised code has no such check here, and is marked as trusting its
 * storage so that it is compared with a reference. */
#include "verify/model/storage.h"

#include "verify/model/cells.h"
#include "verify/model/objects.h"

static bool has_unwound(const Decision *path) {
    while (path && !path->is_unwind)
        path = path->previous;
    return path != NULL;
}

/* A throw ends what was only partly made. An optimiser may part a store from its release. */
static bool may_end(const Machine *m, const Decision *path) {
    const ManualLifetimes *lifetimes = &m->facts->lifetimes;
    return lifetimes->ends || (lifetimes->begins && (m->facts->has_inlined || has_unwound(path)));
}

static void count_end(Machine *m, LLVMValueRef where, const Decision *path) {
    bool is_normal = !has_unwound(path);
    const void *key[] = {where, &m->result.ends};
    if (!map_get_bytes(&m->reported, key, sizeof key)) {
        map_put_bytes(m->arena, &m->reported, key, sizeof key, m);
        m->result.ends += is_normal || !m->facts->lifetimes.begins;
        m->result.normal_ends += is_normal;
    }
}

void storage_note_end(Machine *m) {
    count_end(m, m->where, m->state.path);
}

void storage_note_possible_end(Machine *m) {
    const void *key[] = {m->where, &m->result.normal_ends};
    m->result.ends += !map_get_bytes(&m->reported, key, sizeof key);
    map_put_bytes(m->arena, &m->reported, key, sizeof key, m);
}

void storage_begin(Machine *m, Value address, int64_t size) {
    for (size_t i = state_find_cell(&m->state, address.node, address.number);
         cell_overlaps(m, i, address, size); i++)
        if (m->state.cells.items[i].is_holding)
            object_mark(m, state_resolve(&m->state, m->state.cells.items[i].value), NODE_KEPT);
    cells_erase(m, address, size);
}

void storage_end(Machine *m, Value address, int64_t size) {
    const Cell *cell = size ? cell_at(m, address) : NULL;
    if (cell && cell->value.kind == VALUE_DESTROYED && cell->epoch >= m->state.call_epoch &&
        !address.is_inexact)
        machine_report(m, FAULT_OVER_RELEASE, NULL, 0, "a C++ object is destroyed twice");
    else if (size && !may_end(m, m->state.path) && !m->exploration->counts_freely)
        machine_doubt(m, "it destroys a C++ object that does not seem to be its own");
    storage_note_end(m);
    storage_begin(m, address, size);
    m->ended = (Cell){address.node, .offset = address.number, .size = size,
                      .value = {.kind = VALUE_DESTROYED}};
}

bool storage_is_trusted(const Machine *m) {
    const ManualLifetimes *lifetimes = &m->facts->lifetimes;
    return m->exploration->ignores_stores ||
           (m->facts->has_inlined && (lifetimes->begins || lifetimes->ends) &&
            !m->exploration->counts_freely);
}

void storage_may_take(Machine *m, Value object) {
    Node *node = object_counted(m, object);
    if (!node || node->kind != NODE_OBJECT || node->count <= node->excused ||
        (m->exploration->counts_freely && node->life))
        return;
    node->excused++;
    node_record(m, node, EVENT_KEEP);
    m->result.trusts_storage = true;
}

void storage_may_give(Machine *m, Value object) {
    Node *node = object_counted(m, object);
    if (!node || node->kind != NODE_OBJECT || m->exploration->counts_freely)
        return;
    object_adjust_count(m, object, 1, EVENT_OVERWRITE, NULL);
    node->excused += node->count > node->excused;
    node->flags |= NODE_ENDED;
    m->result.trusts_storage = true;
}

void storage_hand_over(Machine *m, Value address, int64_t size, const Slots *slots) {
    if (!m->facts->lifetimes.begins || (m->exploration->counts_freely && !storage_is_trusted(m)))
        return;
    for (size_t i = state_find_cell(&m->state, address.node, address.number);
         cell_overlaps(m, i, address, size); i++) {
        Cell *cell = &m->state.cells.items[i];
        Node *held = object_counted(m, state_resolve(&m->state, cell->value));
        if (slots && slots_kind_at(slots, cell->offset - address.number) != SLOT_PLAIN)
            continue;
        if (cell->value.kind == VALUE_WEAK)
            cell->value = UNKNOWN;
        if (held && held->count > held->excused && held->kind == NODE_OBJECT) {
            storage_may_take(m, state_resolve(&m->state, cell->value));
            cell->value = UNKNOWN;
        }
    }
}

bool storage_may_be_raw(const Machine *m, const Cell *cell) {
    const ManualLifetimes *lifetimes = &m->facts->lifetimes;
    if (!cell || cell->value.kind == VALUE_DESTROYED)
        return cell || lifetimes->begins;
    const Node *old = machine_node(m, state_resolve(&m->state, cell->value));
    return lifetimes->places && !cell_is_fresh(m, cell) && old && old->count >= 0 &&
           !m->exploration->counts_freely;
}

bool storage_excuses_deficit(Machine *m, Node *node, int amount) {
    const Event *last = node->history;
    EventKind origin = last ? event_origin(last)->kind : EVENT_COUNT;
    bool is_settled = node->count < 0;
    for (const Event *event = last; event && event->previous; event = event->previous)
        origin = event->kind == EVENT_FILL && event->count ? EVENT_COUNT : origin;
    if ((origin != EVENT_LOAD && origin != EVENT_FILL) || amount != 1 || node->flags & NODE_ENDED ||
        !may_end(m, is_settled ? last->path : m->state.path))
        return false;
    node->flags |= NODE_ENDED;
    m->result.trusts_storage = true;
    count_end(m, is_settled ? last->where : m->where, is_settled ? last->path : m->state.path);
    return true;
}

void storage_note_release(Machine *m, Value object) {
    Node *node = machine_node(m, object);
    for (size_t i = 0; i < m->state.cells.count && node->count < 0; i++) {
        Cell *cell = &m->state.cells.items[i];
        if (!cell->is_holding || machine_node(m, state_resolve(&m->state, cell->value)) != node ||
            node->excuses.transfers.possible)
            continue;
        /* Free counts keep their deficit, to be compared with a reference's. */
        bool is_free = m->exploration->counts_freely && node->life;
        if (is_free ? !may_end(m, m->state.path) : !storage_excuses_deficit(m, node, 1))
            return;
        state_update_life(&m->state, node);
        node->count += !is_free;
        cell->is_holding = false;
        cell->value = (Value){.kind = VALUE_DESTROYED};
    }
}

static bool is_all_reached(const Program *program) {
    for (size_t i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        if (!segment->is_reached && segment->can_return)
            return false;
    }
    return true;
}

void storage_audit(Machine *m) {
    const ManualLifetimes *lifetimes = &m->facts->lifetimes;
    if (m->exploration->counts_freely || m->result.doubt || m->result.findings.count ||
        !lifetimes->ends)
        return;
    m->where = first_instruction(m->program->function);
    m->state.path = NULL;
    m->state.is_approximate = false;
    if (m->result.ends < lifetimes->certain_ends && is_all_reached(m->program))
        machine_report(m, FAULT_LEAK, NULL, 0,
                       "it does not destroy an object that its source does");
    else if (m->result.normal_ends > lifetimes->ends)
        machine_report(m, FAULT_OVER_RELEASE, NULL, 0,
                       "it destroys more objects than its source does");
}
