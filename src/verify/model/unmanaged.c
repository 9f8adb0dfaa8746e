/* Each object carries the excuses that the source gives it (program/excuses.h). When its count does
 * not balance, an excuse is spent in place of a report. One that is only possibly this object's
 * makes the function undecided, and one that is required but never spent is a fault. */
#include "verify/model/unmanaged.h"

#include "tree/type.h"
#include "verify/model/objects.h"

const char unmanaged_unknown_cast[] = "it cannot be told which object a bridged cast is applied to";

Excuses unmanaged_excuses(const Machine *m, Origin origin) {
    const Oracle *oracle = &m->exploration->oracle;
    return oracle->excuses(oracle->context, &origin);
}

bool unmanaged_excuses_death(Machine *m, Certainty certainty) {
    if (certainty == POSSIBLY)
        machine_doubt(m, "an object is used after its last release, which is right only if it is "
                         "bridged or __unsafe_unretained");
    return certainty != NEVER;
}

bool unmanaged_excuses_literal(Machine *m) {
    Excuses excuses = unmanaged_excuses(m, (Origin){.kind = ORIGIN_BLOCK_LITERAL});
    return unmanaged_excuses_death(m, excuses.bridged > excuses.unretained ? excuses.bridged
                                                                           : excuses.unretained);
}

void unmanaged_disown(Machine *m, Value value) {
    Node *node = machine_node(m, value);
    if (node && node->excuses.unretained != CERTAINLY)
        node->flags = (node->flags & ~NODE_KEPT) | NODE_SHARED;
}

/* Without a source, a variable that nothing releases may be __unsafe_unretained. */
void unmanaged_note_unowned_copy(Machine *m, Value value) {
    Node *node = machine_node(m, value);
    if (node && !m->facts->has_source && !m->exploration->convention->is_helper &&
        !node->excuses.unretained)
        node->excuses.unretained = POSSIBLY;
}

/* A cast in a loop is settled at once, so that the loop's states repeat. */
static void pass_as_c_pointer(Machine *m, Value value) {
    Node *node = machine_node(m, value);
    CastCount *retains = &node->excuses.retains;
    if (node->count <= 0)
        return;
    if (retains->possible != UNLIMITED) {
        retains->certain += retains->certain < retains->possible;
    } else if (!retains->certain && node->history && node->history->kind <= EVENT_RETAIN) {
        object_adjust_count(m, value, -1, EVENT_BRIDGE, NULL);
        node->flags |= NODE_KEPT | NODE_BRIDGED_OUT;
    }
}

/* An object that shows up on the other side is one that was cast. An optimiser may use one pointer
 * for an equal one. */
void unmanaged_note_use_as(Machine *m, Value value, const Type *type) {
    Node *node = machine_node(m, value);
    if (!node || m->exploration->counts_freely)
        return;
    bool is_object = type && type_is_retainable(type);
    CastCount *casts = is_object ? &node->excuses.transfers : &node->excuses.retains;
    if (type && casts->certain && !casts->required && node->excuses.has_only_counting_casts &&
        !m->program->is_optimized)
        casts->required = 1;
    if (is_object || !casts->possible)
        return;
    node->flags |= NODE_MAYBE_CAST;
    if (type || m->facts->passes_all_retains)
        pass_as_c_pointer(m, value);
}

static uint8_t reduce(uint8_t bound, int amount) {
    return bound == UNLIMITED ? bound : bound > amount ? bound - amount : 0;
}

/* `used` counts the casts of the whole path, which cannot be more than the source has. */
static bool spend(Machine *m, CastCount *casts, uint8_t *used, unsigned allowed, int amount) {
    if ((casts->possible != UNLIMITED && amount > casts->possible) ||
        (allowed != UNLIMITED && *used + amount > (int)allowed))
        return false;
    if (amount > casts->certain)
        machine_doubt(m, unmanaged_unknown_cast);
    *used += allowed == UNLIMITED ? 0 : amount;
    *casts = (CastCount){reduce(casts->required, amount), reduce(casts->certain, amount),
                         reduce(casts->possible, amount)};
    return true;
}

bool unmanaged_excuses_surplus(Machine *m, Node *node, int amount) {
    if (m->facts->passes_all_retains && !(node->flags & NODE_MAYBE_CAST) &&
        amount > node->excuses.retains.certain)
        return false;
    return node->kind == NODE_OBJECT && spend(m, &node->excuses.retains, &m->state.bridged_retains,
                                              m->facts->bridged_retains, amount);
}

/* Read from memory and given up once, with nothing else done to its count. */
static bool looks_transferred(const Node *node) {
    const Event *event = node->history;
    if (event && (event->kind == EVENT_RELEASE || event->kind == EVENT_AUTORELEASE))
        event = event->previous;
    return event && event->kind == EVENT_LOAD && node->count < 0;
}

bool unmanaged_excuses_deficit(Machine *m, Node *node, int amount) {
    if (node->kind != NODE_OBJECT)
        return false;
    node->excuses.has_only_counting_casts = false; /* one has been made */
    if (spend(m, &node->excuses.transfers, &m->state.bridged_transfers, m->facts->bridged_transfers,
              amount))
        return true;
    if (node->flags & NODE_BRIDGED_OUT)
        machine_doubt(m, unmanaged_unknown_cast);
    else if (!m->facts->has_source && !m->exploration->convention->is_helper &&
             looks_transferred(node))
        machine_doubt(m, "it is sound only if a pointer in memory comes retained, which only the "
                         "source could tell");
    else
        return false;
    return true;
}

void unmanaged_check_required(Machine *m, NodeId id) {
    Node *node = &m->state.nodes[id];
    if (state_node_is_gone(&m->state, id) || node->maybe_given || m->exploration->counts_freely ||
        node->flags & (NODE_REPORTED | NODE_OBSCURED | NODE_MAYBE_OWNED))
        return;
    if (node->excuses.retains.required)
        machine_report(m, FAULT_OVER_RELEASE, node, -1,
                       "__bridge_retained hands over an object without a retain");
    else if (node->excuses.transfers.required)
        machine_report(m, FAULT_LEAK, node, 1,
                       "the retain that __bridge_transfer takes over is never released");
}
