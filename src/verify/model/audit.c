/* An object that no live register leads to can never be released, so a retain that is left on it is
 * a leak. That is checked whenever a state is stored, and at each exit. ARC allows a leak on the
 * way to an abort, into an endless loop, and by default to a throw, so the verdict depends on how
 * the path can still end. */
#include "verify/model/audit.h"

#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/passing.h"
#include "verify/model/summary.h"
#include "verify/model/unmanaged.h"

static void check_weak_slots(Machine *m, NodeId local) {
    memory_check_unregistered(m, value_pointer(local, 0), INT32_MAX,
                              "a weak slot dies without destroyWeak");
}

static bool unwinds(const Machine *m, const Segment *segment) {
    return segment->can_resume && !m->exploration->convention->is_helper;
}

/* Where the path is sure not to halt, its fate is known from the segment alone. */
static void judge_leak(Machine *m, const Segment *segment, NodeId id) {
    const Node *node = &m->state.nodes[id];
    if (segment->can_return ||
        (unwinds(m, segment) && object_is_released_on_unwind(m, node) && node->kind != NODE_POOL))
        object_report_leak(m, id);
}

/* A leak is no fault on the way to a throw or an abort, so the path carries one leaked node along
 * until it has chosen its way. */
NodeId audit_unreached(Machine *m, const Segment *segment, const NodeId *renumbered) {
    const Node *lost = machine_node(m, machine_read(m, (Operand){.reg = m->program->lost}));
    NodeId carried = 0;
    for (NodeId id = 1; id < m->state.node_count; id++) {
        const Node *node = &m->state.nodes[id];
        if (renumbered[id] || summary_settle(m, id))
            continue;
        if (node->kind == NODE_LOCAL && (segment->can_return || unwinds(m, segment)))
            check_weak_slots(m, id);
        bool has_surplus = object_settle(m, id);
        if (!(has_surplus && segment->can_halt) &&
            (segment->can_return || (unwinds(m, segment) && m->facts->releases_on_unwind)))
            lifetime_note_end(m, id, segment, true);
        if (!has_surplus) {
            if (segment->can_return && !segment->can_halt)
                unmanaged_check_required(m, id);
            continue;
        }
        if (!segment->can_halt) {
            judge_leak(m, segment, id);
        } else if (node->kind != NODE_POOL || !lost || lost->count <= lost->excused) {
            if (lost && segment->can_return)
                lifetime_note_end(m, lost - m->state.nodes, segment, false);
            lost = node;
            carried = id;
        }
    }
    return carried;
}

static int count_before_loop(const Machine *m, const Node *node, const Segment *header) {
    const Decision *entry = m->state.path;
    while (entry && !(entry->is_loop_entry && entry->target == header->block))
        entry = entry->previous;
    if (!entry)
        return node->count;
    const Event *event = node->history;
    while (event && event->path && event->path->depth >= entry->depth)
        event = event->previous;
    return event ? event->count : 0;
}

/* What a loop leaks on each pass is a fault even if it only ends by halting. */
void audit_pass(Machine *m, const Segment *header) {
    Value lost = machine_read(m, (Operand){.reg = m->program->lost});
    const Node *node = machine_node(m, lost);
    if (node && node->count > count_before_loop(m, node, header) && object_settle(m, lost.node))
        object_report_leak(m, lost.node);
}

/* A loop that is left unfinished may be one that never ends. */
void audit_unfinished_loop(Machine *m) {
    for (NodeId id = 1; id < m->state.node_count; id++)
        if (node_surplus(&m->state.nodes[id]) > MAX_PASSES) {
            const Event *last = m->state.nodes[id].history;
            int net = 0;
            for (const Event *event = last->previous; event && !net; event = event->previous)
                net = event->where == last->where ? last->count - event->count : 0;
            if (net > 0 && object_settle(m, id))
                object_report_leak(m, id);
        }
}

static void audit_exit(Machine *m, bool must_release) {
    for (NodeId id = 1; id < m->state.node_count; id++) {
        summary_settle(m, id);
        if (m->state.nodes[id].kind == NODE_LOCAL)
            check_weak_slots(m, id);
        if (object_settle(m, id) && (must_release || m->state.nodes[id].flags & NODE_SUBOBJECT))
            object_report_leak(m, id);
        if (must_release)
            lifetime_note_end(m, id, NULL, true);
    }
}

void audit_return(Machine *m) {
    audit_exit(m, true);
    for (NodeId id = 1; id < m->state.node_count; id++)
        unmanaged_check_required(m, id);
}

void audit_resume(Machine *m) {
    const Convention *convention = m->exploration->convention;
    /* A constructor of C++ may throw in a copy helper, which must then undo what it has copied. */
    bool undoes_copy = convention->starts_as_copy && m->facts->has_cxx && !m->facts->has_inlined;
    if (undoes_copy)
        passing_hand_over_slots(m, value_pointer(2, 0), &convention->arguments[1].slots,
                                EVENT_RETURN);
    if (!convention->is_helper || undoes_copy)
        audit_exit(m, m->facts->releases_on_unwind);
}
