#include "verify/model/lifetime.h"

#include "tree/type.h"
#include "verify/model/pools.h"
#include "verify/model/summary.h"

static Life *record(Machine *m, Node *node, Life life) {
    state_update_life(&m->state, node);
    life.previous = node->life;
    life.where = m->where;
    life.history = node->history;
    life.count = node->count;
    life.is_pooled = node->flags & NODE_POOLED;
    life.is_approximate |=
        m->state.is_approximate || (life.kind == LIFE_USE && node->flags & NODE_MAYBE_OWNED &&
                                    m->facts->has_source && !m->exploration->counts_freely);
    return node->life = life_add(m->state.lives, life);
}

/* Which element a loop reads depends on how far it has been followed, and so does not tell. */
static bool reads_some_element(const Machine *m) {
    if (!LLVMIsALoadInst(m->where))
        return false;
    LLVMValueRef base = pointer_displacement(m->program->layout, LLVMGetOperand(m->where, 0)).base;
    return LLVMIsAGetElementPtrInst(base) && !loaded_ivar_offset(LLVMGetOperand(base, 1));
}

/* What a landing pad gives is the unwinder's, and no object. */
static bool reads_exception(Machine *m) {
    const Node *whole =
        LLVMIsAExtractValueInst(m->where) ? machine_node(m, machine_operand(m, 0)) : NULL;
    return whole && whole->history && LLVMIsALandingPadInst(event_origin(whole->history)->where);
}

void lifetime_note_origin(Machine *m, Node *node, Origin origin, const Type *type) {
    if (m->facts->is_manual || reads_exception(m))
        return;
    origin.has_offset &= !reads_some_element(m);
    bool is_unmanaged = (!type && m->facts->lacks_objects) ||
                        (type && (!type_is_retainable(type) || type_is_class(type) ||
                                  type->qualifiers.ownership == OWNERSHIP_UNRETAINED)) ||
                        node->excuses.bridged == CERTAINLY || node->excuses.unretained == CERTAINLY;
    record(m, node,
           (Life){LIFE_ORIGIN, .origin.from = arena_copy(m->arena, &origin, sizeof origin),
                  .is_unmanaged = is_unmanaged,
                  .is_transferred =
                      node->excuses.transfers.possible && !m->exploration->counts_freely});
}

void lifetime_note_anonymous(Machine *m, Node *node) {
    static const Origin origin = {.kind = ORIGIN_SUMMARY};
    if (!m->anonymous) {
        record(m, node, (Life){LIFE_ORIGIN, .origin.from = &origin});
        m->anonymous = record(m, node, (Life){LIFE_USE, USE_SUMMARY, .path = m->state.path});
    }
    node->life = m->anonymous;
    node->passed = m->state.kill_points;
}

static bool is_anonymous(const Node *node) {
    return node && node->kind == NODE_OBJECT && node->flags & NODE_SUMMARIZED;
}

static bool is_pointer(const Node *node) {
    return is_anonymous(node) ||
           (node->history &&
            ir_type_holds_pointers(LLVMTypeOf(event_origin(node->history)->where)));
}

void lifetime_note_use(Machine *m, Value value, UseKind use) {
    Node *node = machine_node(m, value);
    if (is_anonymous(node) && use != USE_SUMMARY && use != USE_COUNT && use != USE_INDIRECT)
        summary_abandon(m);
    if (use == USE_AS_NUMBER && node && is_pointer(node))
        use = USE_INDIRECT;
    if (node && node->life && use != USE_AS_NUMBER)
        record(m, node, (Life){LIFE_USE, use, .path = m->state.path});
    for (int i = 0; node && use < USE_PLAIN_STORE && i < MAX_DEPENDENCES; i++) {
        Node *needed = machine_node(m, state_dependence(&m->state, node, i));
        if (needed && needed->life)
            record(m, needed, (Life){LIFE_USE, USE_INDIRECT, .path = m->state.path});
    }
}

void lifetime_add_dependence(Machine *m, Value value, Value needed) {
    Node *node = machine_node(m, value);
    const Node *other = machine_node(m, needed);
    if (is_anonymous(other))
        summary_abandon(m);
    int place = 0;
    while (node && place < MAX_DEPENDENCES && node->dependences[place])
        place++;
    if (node && other && other != node && other->life && is_pointer(other) &&
        place < MAX_DEPENDENCES)
        node->dependences[place] = needed.node;
}

void lifetime_note_contents(Machine *m, Value local) {
    const Node *node = machine_local(m, local);
    const State *state = &m->state;
    for (size_t i = state_find_cell(state, local.node, 0);
         node && i < state->cells.count && state->cells.items[i].base == local.node; i++) {
        const Cell *cell = &state->cells.items[i];
        Value held = state_resolve(state, cell->value);
        bool is_current = !(node->flags & NODE_ESCAPED) || cell->epoch >= state->call_epoch;
        if (is_current && machine_node(m, held) && is_pointer(machine_node(m, held)))
            lifetime_note_use(
                m, held,
                program_releases_from(m->program, (Displaced){node->site, cell->offset})
                    ? USE_COUNT
                    : USE_INDIRECT);
    }
}

void lifetime_note_escape(Machine *m, Value value) {
    const Node *node = machine_node(m, value);
    for (int i = 0; node && i < MAX_DEPENDENCES; i++) {
        Node *needed = machine_node(m, state_dependence(&m->state, node, i));
        if (!needed || !needed->life)
            continue;
        /* A branch of its own, as the function's later uses have no part in this. */
        Node outlived = *needed;
        outlived.count = 0;
        outlived.passed = m->state.kill_points;
        record(m, &outlived,
               (Life){LIFE_SPAN, .span.last = ARENA_BOX(m->arena, KillPoint, NULL, EVENT_OUTLIVED,
                                                        m->where, .path = m->state.path)});
        record(m, &outlived, (Life){LIFE_USE, USE_INDIRECT, .path = m->state.path});
    }
}

void lifetime_pass_kill_point(Machine *m, EventKind kind) {
    const KillPoint *previous = m->state.kill_points;
    KillPoint *passed =
        ARENA_BOX(m->arena, KillPoint, previous, kind, m->where, .path = m->state.path);
    passed->latest_call = kind == EVENT_CALL_MAY_FREE ? passed
                          : previous                  ? previous->latest_call
                                                      : NULL;
    m->state.kill_points = passed;
    m->state.epoch++;
}

void lifetime_note_release(Machine *m, Node *node, bool is_alive) {
    /* Clang marks no release in a destructor as imprecise, but a member has no precise lifetime. */
    bool is_of_member =
        m->facts->has_cxx && m->facts->has_inlined && !m->facts->has_precise_variables;
    if (node->life && m->step->operation.is_precise && !is_of_member)
        record(m, node, (Life){LIFE_PRECISE_RELEASE, .path = m->state.path});
    if (!is_alive)
        lifetime_pass_kill_point(m, EVENT_RELEASE_MAY_FREE);
}

static void note_guesses(Life *end) {
    for (const Event *event = end->history; event; event = event->previous) {
        bool is_member = event->kind == EVENT_LOAD && !LLVMIsALoadInst(event->where) &&
                         !ir_is_call(event->where) && !LLVMIsAAtomicRMWInst(event->where);
        end->was_shared |= is_member || (event->guess &&
                                         (event->kind == EVENT_SHARE || event->kind == EVENT_FILL));
        end->was_guessed |= event->guess && event->guess->reversals == 1;
    }
}

void lifetime_note_end(Machine *m, NodeId id, const Segment *next, bool is_certain) {
    Node *node = &m->state.nodes[id];
    if (!node->life || state_node_is_gone(&m->state, id))
        return;
    Life *end =
        record(m, node,
               (Life){LIFE_END, .is_approximate = !is_certain || node->flags & NODE_OBSCURED,
                      .has_unwound = node->flags & NODE_UNWOUND, .path = m->state.path,
                      .next = next ? next->block : NULL});
    end->count -= node->excused;
    if (m->exploration->counts_freely)
        note_guesses(end);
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
    /* A pool that will never be popped is out of reach, and so may be missing from the state. */
    const Node *lost = machine_node(m, machine_read(m, (Operand){.reg = m->program->lost}));
    if (kind <= EFFECT_AUTORELEASE && m->has_pushed_pool && !m->can_return &&
        (!pool || pool == lost))
        return;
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
