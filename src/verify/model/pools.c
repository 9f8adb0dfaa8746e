#include "verify/model/pools.h"

#include "verify/model/lifetime.h"
#include "verify/model/objects.h"

const Node *autorelease_pool_innermost(const Machine *m) {
    const Node *innermost = NULL;
    for (NodeId id = 1; m->has_pushed_pool && id < m->state.node_count; id++) {
        const Node *node = &m->state.nodes[id];
        if (node->kind == NODE_POOL && node->count > 0 &&
            (!innermost || node->pool > innermost->pool))
            innermost = node;
    }
    return innermost;
}

Value autorelease_pool_push(Machine *m) {
    const Node *outer = autorelease_pool_innermost(m);
    Value token = node_create(m, NODE_POOL, EVENT_RESULT);
    machine_node(m, token)->pool = outer ? outer->pool + 1 : 1;
    machine_node(m, token)->site = m->where;
    m->has_pushed_pool = true;
    return token;
}

void autorelease_pool_pop(Machine *m, Value token) {
    Node *pool = machine_node(m, token);
    if (pool && pool->kind != NODE_POOL) {
        machine_doubt(m, "it pops an autorelease pool that was pushed elsewhere");
        return;
    }
    if (!pool || pool->count <= 0) {
        machine_report(m, FAULT_UNBALANCED_POOL, pool, 0,
                       "an autorelease pool is popped that is not pushed");
        return;
    }
    for (NodeId id = 1; id < m->state.node_count; id++) {
        Node *node = &m->state.nodes[id];
        if (node->pool < pool->pool)
            continue;
        lifetime_set_flag(m, value_pointer(id, 0), NODE_POOLED, false);
        if (node->kind == NODE_POOL)
            node->count = node->excused = 0;
        else
            node->pool = 0;
        node_record(m, node, EVENT_DRAIN);
    }
    lifetime_pass_kill_point(m, EVENT_POP_MAY_FREE);
}

void object_autorelease(Machine *m, Value value) {
    object_give_up(m, value, EVENT_AUTORELEASE);
    Node *node = object_counted(m, value);
    if (!node)
        return;
    lifetime_note_effect(m, EFFECT_AUTORELEASE, UNKNOWN);
    const Node *pool = autorelease_pool_innermost(m);
    if (!pool)
        node->flags |= NODE_KEPT;
    else if (!node->pool && !(node->flags & NODE_POOLED))
        node->pool = pool->pool;
    OperationKind kind = m->step->operation.kind;
    bool is_result = kind == OP_AUTORELEASE_RESULT || kind == OP_RETAIN_AUTORELEASE_RESULT;
    /* A result lasts until it is claimed. An optimiser that inlines may drop that, so a reference
     * promises nothing by it. */
    if (is_result && m->exploration->is_reference)
        return;
    if (!(node->flags & NODE_POOLED) || !is_result)
        lifetime_set_flag(m, value, NODE_RETURNED, is_result);
    lifetime_set_flag(m, value, NODE_POOLED, true);
}
