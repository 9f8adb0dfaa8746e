#include "verify/model/lifetime.h"

#include "tree/type.h"
#include "verify/model/pools.h"

static Life *record(Machine *m, Node *node, Life life) {
    state_update_life(&m->state, node);
    life.previous = node->life;
    life.where = m->where;
    life.history = node->history;
    life.count = node->count;
    life.is_pooled = node->flags & NODE_POOLED;
    life.is_approximate |= m->state.is_approximate;
    return node->life = life_add(m->state.lives, life);
}

/* Which element a loop reads depends on how far it has been followed, and so does not tell. */
static bool reads_some_element(const Machine *m) {
    if (!LLVMIsALoadInst(m->where))
        return false;
    LLVMValueRef base = pointer_displacement(m->program->layout, LLVMGetOperand(m->where, 0)).base;
    return LLVMIsAGetElementPtrInst(base) && !loaded_ivar_offset(LLVMGetOperand(base, 1));
}

void lifetime_note_origin(Machine *m, Node *node, Origin origin, const Type *type) {
    if (m->facts->is_manual)
        return;
    origin.has_offset &= !reads_some_element(m);
    bool is_unmanaged = (type && (!type_is_retainable(type) || type_is_class(type) ||
                                  type->qualifiers.ownership == OWNERSHIP_UNRETAINED)) ||
                        node->excuses.bridged == CERTAINLY || node->excuses.unretained == CERTAINLY;
    record(m, node,
           (Life){LIFE_ORIGIN, .origin = {arena_copy(m->arena, &origin, sizeof origin),
                                          .is_unmanaged = is_unmanaged,
                                          .is_transferred = node->excuses.transfers.possible &&
                                                            !m->exploration->counts_freely}});
}

void lifetime_note_use(Machine *m, Value value, UseKind use) {
    Node *node = machine_node(m, value);
    if (node && node->life && use != USE_AS_NUMBER)
        record(m, node, (Life){LIFE_USE, use, .path = m->state.path});
    if (node && node->owner && use < USE_PLAIN_STORE)
        lifetime_note_use(m, state_resolve(&m->state, value_pointer(node->owner, 0)), USE_INDIRECT);
}

void lifetime_pass_kill_point(Machine *m) {
    m->state.kill_points =
        ARENA_BOX(m->arena, KillPoint, m->state.kill_points, m->where, m->state.path);
    m->state.epoch++;
}

void lifetime_note_release(Machine *m, Node *node, bool is_alive) {
    if (node->life && m->step->operation.is_precise)
        record(m, node, (Life){LIFE_PRECISE_RELEASE, .path = m->state.path});
    if (!is_alive)
        lifetime_pass_kill_point(m);
}

static bool was_shared(const Machine *m, const Node *node) {
    for (const Event *event = node->history; event && m->exploration->counts_freely;
         event = event->previous)
        if ((event->guess && (event->kind == EVENT_SHARE || event->kind == EVENT_FILL ||
                              event->guess->reversals == 1)) ||
            (event->kind == EVENT_LOAD && !LLVMIsALoadInst(event->where) &&
             !ir_is_call(event->where) && !LLVMIsAAtomicRMWInst(event->where)))
            return true;
    return false;
}

void lifetime_note_end(Machine *m, NodeId id, const Segment *next, bool is_certain) {
    Node *node = &m->state.nodes[id];
    if (node->life && !state_node_is_gone(&m->state, id))
        record(m, node,
               (Life){LIFE_END, .is_approximate = !is_certain || node->flags & NODE_OBSCURED,
                      .was_shared = was_shared(m, node), .has_unwound = node->flags & NODE_UNWOUND,
                      .path = m->state.path, .next = next ? next->block : NULL})
            ->count -= node->excused;
}

void lifetime_set_flag(Machine *m, Value value, NodeFlag flag, bool is_set) {
    Node *node = machine_node(m, value);
    if (!node || !node->life || !!(node->flags & flag) == is_set)
        return;
    state_update_life(&m->state, node);
    node->flags ^= flag;
}

void lifetime_note_effect(Machine *m, EffectKind kind, Value address) {
    const Node *subject = kind == EFFECT_STALE_STORE ? machine_node(m, address) : NULL;
    Origin place = {ORIGIN_MEMORY,  machine_constant(m, address),
                    NULL,           !address.is_inexact,
                    address.number, true};
    const Node *pool = kind <= EFFECT_AUTORELEASE ? autorelease_pool_innermost(m) : NULL;
    const void *key[] = {(const void *)(uintptr_t)(2 * kind + m->state.is_approximate), m->where,
                         pool ? pool->site : (void *)(intptr_t)address.number};
    if (m->facts->is_manual || map_get_bytes(&m->reported, key, sizeof key))
        return;
    map_put_bytes(m->arena, &m->reported, key, sizeof key, m);
    vec_push(m->arena, &m->state.lives->effects,
             (Effect){kind, m->state.is_approximate, m->where, pool ? pool->site : NULL, place,
                      m->state.path, subject ? subject->history : NULL});
}

void lifetime_checkpoint(Machine *m) {
    for (NodeId id = 1; id < m->state.node_count; id++) {
        state_update_life(&m->state, &m->state.nodes[id]);
        m->state.nodes[id].passed = NULL;
    }
    m->state.kill_points = NULL;
}
