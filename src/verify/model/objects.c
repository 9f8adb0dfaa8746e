/* Counting. An object's count is the number of retains that the function must still give up. A
 * retain adds one. A release, an autorelease, a consuming call, a retained result and a store to
 * __strong memory outside the function each take one. Taking one that is not there is an
 * over-release, and one that is left when the object goes out of reach is a leak.
 *
 * An object is dead if its count is zero and nothing else is known to keep it: neither its lender,
 * a pool nor outside memory. Using it then is a fault. Each change is also added to the object's
 * history, from which the story of a fault is told. */
#include "verify/model/objects.h"

#include "tree/type.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/storage.h"
#include "verify/model/summary.h"
#include "verify/model/unmanaged.h"

Event *node_record(Machine *m, Node *node, EventKind kind) {
    Event *event = ARENA_BOX(m->arena, Event, .previous = node->history, .kind = kind,
                             .where = m->where, .path = m->state.path, .count = node->count);
    node->history = event;
    return event;
}

static NodeId node_add(Machine *m, Node node) {
    if (m->state.node_count == MAX_NODES) {
        machine_doubt(m, "it has too many objects at once");
        m->state.is_approximate = true;
        m->state.node_count--;
    }
    m->state.nodes[m->state.node_count] = node;
    return m->state.node_count++;
}

Value node_create(Machine *m, NodeKind kind, EventKind origin) {
    bool is_counted = kind == NODE_POOL || kind == NODE_BYREF;
    NodeId id = node_add(m, (Node){.kind = kind,
                                   .count = is_counted,
                                   .nullness = kind == NODE_OBJECT ? MAYBE_NIL : NOT_NIL});
    node_record(m, &m->state.nodes[id], origin);
    return value_pointer(id, 0);
}

static Origin origin_of_step(const Machine *m, EventKind event) {
    OperationKind kind = event == EVENT_RESULT ? m->step->operation.kind : OP_NONE;
    if (event == EVENT_PARAMETER)
        return (Origin){ORIGIN_PARAMETER, .value = m->where};
    if (kind == OP_CALL || kind == OP_MESSAGE)
        return (Origin){ORIGIN_CALL, .value = m->where};
    return (Origin){.kind = kind == OP_LOAD_WEAK || kind == OP_LOAD_WEAK_RETAINED ? ORIGIN_WEAK_SLOT
                                                                                  : ORIGIN_MEMORY};
}

static Value object_create(Machine *m, EventKind origin, Origin from, const Type *type, Node node) {
    if (type && type->kind == TYPE_POINTER)
        node.type = type->pointee;
    if (type && type->kind == TYPE_OBJECT_POINTER)
        node.interface = type->object.interface;
    if (type && type_is_retainable(type) && !type_is_class(type))
        node.flags |= NODE_TYPED;
    if (m->facts->is_manual)
        node.flags |= NODE_REPORTED;
    node.excuses = unmanaged_excuses(m, from);
    /* An optimiser leaves no variables to tell by. */
    if (!m->facts->has_source && m->program->is_optimized && !m->exploration->convention->is_helper)
        node.excuses.unretained = POSSIBLY;
    node_record(m, &node, origin);
    if (from.is_read || origin == EVENT_PARAMETER ||
        (origin == EVENT_RESULT && !(m->step->operation.traits & CALL_RETURNS_CLASS)))
        lifetime_note_origin(m, &node, from, type);
    return value_pointer(node_add(m, node), 0);
}

Value object_borrowed(Machine *m, EventKind origin, const Type *type) {
    return object_create(m, origin, origin_of_step(m, origin), type, (Node){.flags = NODE_KEPT});
}

Value object_owned(Machine *m, EventKind origin, const Type *type) {
    return object_create(m, origin, origin_of_step(m, origin), type, (Node){.count = 1});
}

Value object_read(Machine *m, EventKind event, Origin origin) {
    return object_create(m, event, origin, origin.type, (Node){.flags = NODE_KEPT});
}

Value truth_unknown(Machine *m) {
    return (Value){.kind = VALUE_TEST, .is_negated = true, .node = node_add(m, (Node){0})};
}

Node *object_counted(const Machine *m, Value value) {
    Node *node = machine_node(m, value);
    return node && node->kind < NODE_LOCAL && !(node->flags & NODE_REPORTED) ? node : NULL;
}

/* Ours, and those of the outside memory that it was seen in at that epoch or later. */
static int known_retains(const Machine *m, const Node *node, unsigned epoch) {
    int count = node->count;
    for (size_t i = 0; node->count <= 0 && i < m->state.cells.count; i++) {
        const Cell *cell = &m->state.cells.items[i];
        if (!state_is_outside(&m->state, cell->base)) /* a local may have very many */
            i = state_find_cell(&m->state, cell->base + 1, INT64_MIN) - 1;
        count += cell->is_holding && cell->epoch >= epoch &&
                 machine_node(m, state_resolve(&m->state, cell->value)) == node;
    }
    return count;
}

static bool counts_freely(const Machine *m, const Node *node) {
    return m->exploration->counts_freely && node->life;
}

static void report_once(Machine *m, FaultKind kind, Node *node, int surplus, const char *message) {
    if (counts_freely(m, node) && surplus) {
        size_t count = m->result.findings.count;
        machine_report(m, kind, node, surplus, message);
        if (m->result.findings.count > count)
            vec_last(&m->result.findings).only_guides = true;
        return;
    }
    node->life = NULL;
    if (node->flags & NODE_OBSCURED)
        machine_doubt(m, "an object's pointer is taken apart or copied as raw bytes");
    else
        machine_report(m, kind, node, surplus, message);
    node->flags |= NODE_REPORTED;
    node->count = 0;
}

static bool is_garbage(Machine *m, Value value, const char *message) {
    Node *node = object_counted(m, value);
    if (node && node->flags & NODE_GARBAGE &&
        state_resolve(&m->state, node->guard).kind != VALUE_NUMBER)
        report_once(m, FAULT_UNINITIALIZED, node, 0, message);
    else if (value.kind == VALUE_UNINITIALIZED)
        machine_report(m, FAULT_UNINITIALIZED, NULL, 0, message);
    else
        return false;
    return true;
}

static bool is_dead(const Machine *m, const Node *node) {
    return node->count <= 0 && !(node->flags & (NODE_KEPT | NODE_MAYBE_OWNED)) && !node->pool &&
           !(m->program->is_optimized && node->excuses.transfers.certain) &&
           known_retains(m, node, 0) <= 0;
}

/* Whether the programmer answers for the object's being alive. */
static Certainty reliance_of(const Machine *m, const Node *node) {
    /* Optimised IR alone shows no variables, so there only an object that came at +0 is in doubt.
     */
    bool may_be_unretained =
        node->flags & NODE_SHARED || m->facts->has_source || !m->program->is_optimized;
    return may_be_unretained && node->excuses.unretained > node->excuses.bridged
               ? node->excuses.unretained
               : node->excuses.bridged;
}

void object_hand_away_pool(Machine *m, Value token) {
    Node *node = machine_node(m, token);
    if (!node || node->kind != NODE_POOL)
        return;
    machine_doubt(m, "it hands an autorelease pool to other code, which may pop it");
    node->flags |= NODE_REPORTED;
}

void object_use(Machine *m, Value value, UseKind use) {
    lifetime_note_use(m, value, use);
    Node *node = object_counted(m, value);
    if (node && node->kind == NODE_POOL && use == USE_PASS)
        object_hand_away_pool(m, value);
    if (!node || node->kind == NODE_POOL || !is_dead(m, node))
        return;
    if (node->kind == NODE_BYREF)
        report_once(m, FAULT_USE_AFTER_DISPOSE, node, -1,
                    "a __block variable is used after it is disposed of");
    else if (counts_freely(m, node) || !unmanaged_excuses_death(m, reliance_of(m, node)))
        report_once(m, FAULT_USE_AFTER_RELEASE, node, -1,
                    "an object is used after its last release");
}

void object_use_unowned(Machine *m, Value value) {
    const Node *node = object_counted(m, value);
    if (node && !counts_freely(m, node) && is_dead(m, node) &&
        !unmanaged_excuses_death(m, node->excuses.unretained))
        object_use(m, value, USE_INDIRECT);
    else
        lifetime_note_use(m, value, USE_INDIRECT);
}

void object_retain(Machine *m, Value value) {
    if (value.kind == VALUE_UNINITIALIZED && m->facts->may_read_garbage) {
        machine_doubt(m, "it retains uninitialised memory, which the source may ask for");
        return;
    }
    if (is_garbage(m, value, "uninitialised memory is retained"))
        return;
    object_use(m, value, USE_RETAIN);
    object_adjust_count(m, value, 1, EVENT_RETAIN, NULL);
}

void object_adjust_count(Machine *m, Value value, int change, EventKind how, Guess *guess) {
    Node *node = object_counted(m, value);
    if (!node)
        return;
    state_update_life(&m->state, node);
    if (!guess || guess->is_strong)
        node->count += change;
    if (node->excused > node->count)
        node->excused = node->count > 0 ? node->count : 0;
    Event *event = node_record(m, node, how);
    event->guess = guess;
    event->if_reversed = guess && guess->is_strong ? -change : change;
}

/* Whether the object may have come with retains that we did not see. */
static bool cover_deficit(Machine *m, Node *node, int amount) {
    if (counts_freely(m, node))
        return false;
    if (node->flags & NODE_MAYBE_OWNED && amount == 1) {
        machine_doubt(m, "it is sound only if an object comes retained, which only a declaration "
                         "could tell");
        node->flags &= ~NODE_MAYBE_OWNED;
    } else if ((node->excuses.transfers.certain || !storage_excuses_deficit(m, node, amount)) &&
               !unmanaged_excuses_deficit(m, node, amount)) {
        return false;
    }
    state_update_life(&m->state, node);
    node->count += amount;
    return true;
}

static void report_deficit(Machine *m, Node *node, EventKind how) {
    static const struct {
        FaultKind kind;
        const char *message;
    } faults[EVENT_COUNT] = {
        [EVENT_RELEASE] = {FAULT_OVER_RELEASE,
                           "an object is released more often than it is retained"},
        [EVENT_AUTORELEASE] = {FAULT_OVER_RELEASE, "an object is autoreleased without a retain"},
        [EVENT_CONSUME] = {FAULT_ARGUMENT_COUNT, "a consumed argument is passed without a retain"},
        [EVENT_RETURN] = {FAULT_RESULT_COUNT, "a retained result is returned without a retain"},
        [EVENT_MOVE] = {FAULT_HELPER_MISMATCH,
                        "a __block variable's helpers release an object that it does not own"},
        [EVENT_STORE] = {FAULT_OVER_RELEASE, "__strong memory is left with an object that nobody "
                                             "retained for it"},
    };
    report_once(m, faults[how].kind, node, -1, faults[how].message);
}

void object_give_up(Machine *m, Value value, EventKind how) {
    bool is_result =
        how == EVENT_RETURN || (m->step && m->step->operation.kind == OP_AUTORELEASE_RESULT);

    if (is_result && m->facts->may_fall_off) {
        if (value.kind == VALUE_UNINITIALIZED)
            return;
        if (machine_node(m, value))
            machine_node(m, value)->flags &= ~NODE_GARBAGE;
    }
    if (is_garbage(m, value,
                   how == EVENT_RELEASE || how == EVENT_AUTORELEASE
                       ? "uninitialised memory is released"
                       : "uninitialised memory is handed over as if it held a retained object"))
        return;
    Node *node = object_counted(m, value);
    if (!node)
        return;
    bool has_retain = known_retains(m, node, 0) > 0 || cover_deficit(m, node, 1);
    object_adjust_count(m, value, -1, how, NULL);
    if (!has_retain)
        report_deficit(m, node, how);
    else if (node->flags & NODE_PROMISED && how == EVENT_RELEASE && is_dead(m, node))
        report_once(m, FAULT_USE_AFTER_RELEASE, node, -1,
                    "an object that was stored for the caller loses its last retain");
    if (has_retain && how == EVENT_RELEASE && node->count < 0)
        storage_note_release(m, value);
    if (how == EVENT_RELEASE)
        lifetime_note_release(
            m, node, node->flags & NODE_POOLED || known_retains(m, node, m->state.epoch) > 0);
}

static void for_each_held(Machine *m, Value value, void (*visit)(Node *node, int), int argument) {
    const State *state = &m->state;
    if (object_counted(m, value))
        visit(object_counted(m, value), argument);
    if (!machine_local(m, value))
        return;
    for (size_t i = state_find_cell(state, value.node, 0);
         i < state->cells.count && state->cells.items[i].base == value.node; i++) {
        Node *held = object_counted(m, state_resolve(state, state->cells.items[i].value));
        if (held)
            visit(held, argument);
    }
}

static void set_flags(Node *node, int flags) {
    node->flags |= flags;
}

static void add_maybe_given(Node *node, int amount) {
    if (node->maybe_given < node->count)
        node->maybe_given += amount;
}

void object_mark(Machine *m, Value value, NodeFlag flags) {
    for_each_held(m, value, set_flags, flags);
}

void object_maybe_give_up(Machine *m, Value value) {
    if (!block_is_literal(m, value))
        for_each_held(m, value, add_maybe_given, 1);
}

bool object_is_released_on_unwind(const Machine *m, const Node *node) {
    return m->facts->releases_on_unwind || node->flags & NODE_SUBOBJECT;
}

static void excuse_one(Node *node, int amount) {
    node->excused += node->excused < node->count ? amount : 0;
}

void objects_unwind(Machine *m) {
    m->state.has_unwound = true;
    /* The standard does not say who destroys the result of a coroutine that throws. */
    if (m->facts->is_coroutine && m->exploration->convention->argument_count &&
        m->exploration->convention->arguments[0].leaves)
        for_each_held(m, value_pointer(1, 0), excuse_one, 1);
    for (NodeId id = 1; id < m->state.node_count; id++) {
        Node *node = &m->state.nodes[id];
        node->excuses = excuses_without_requirements(node->excuses);
        if (node->excuses.retains.possible && m->facts->releases_on_unwind)
            node->flags |= NODE_MAYBE_CAST;
        if (counts_freely(m, node) && !m->facts->releases_on_unwind)
            node->flags |= NODE_UNWOUND;
        if (node->count > 0 && (node->kind == NODE_POOL || !object_is_released_on_unwind(m, node)))
            node->excused = node->count;
        if (node->kind == NODE_OBJECT && node->flags & NODE_BY_HAND && node->count > 0 &&
            !node->excused)
            node->excused = 1;
        if (node->kind == NODE_LOCAL &&
            (!m->facts->releases_on_unwind || node->flags & NODE_BY_HAND))
            node->flags |= NODE_UNWOUND;
    }
}

static bool was_returned(const Machine *m, const Node *node) {
    return m->step && m->step->opcode == LLVMRet && machine_node(m, machine_operand(m, 0)) == node;
}

void object_report_leak(Machine *m, NodeId id) {
    Node *node = &m->state.nodes[id];
    if (node->kind == NODE_POOL)
        report_once(m, FAULT_UNBALANCED_POOL, node, 1, "an autorelease pool is never popped");
    else if (node->kind == NODE_BYREF)
        report_once(m, FAULT_LEAK, node, 1, "a __block variable is never disposed of");
    else if (node->flags & NODE_SUBOBJECT)
        report_once(m, FAULT_LEAK, node, 1, "a C++ object is never destroyed");
    else if (was_returned(m, node))
        report_once(m, FAULT_RESULT_COUNT, node, 1,
                    "the result is returned with a retain too many");
    else
        report_once(m, FAULT_LEAK, node, 1, "an object is retained and never released");
}

bool object_settle(Machine *m, NodeId id) {
    Node *node = object_counted(m, value_pointer(id, 0));
    if (!node || !node->count || state_node_is_gone(&m->state, id))
        return false;
    int surplus = node->count - node->excused;
    if (node->count < 0 && !cover_deficit(m, node, -node->count))
        report_deficit(m, node, EVENT_STORE);
    if (surplus <= 0 || counts_freely(m, node))
        return surplus > 0;
    if (surplus <= node->maybe_given) {
        machine_doubt(m, "it is sound only if an object is handed over retained, which only a "
                         "declaration could tell");
        return false;
    }
    return !unmanaged_excuses_surplus(m, node, surplus);
}

static void report_unwinding_leak(Machine *m, const Node *node) {
    if (node->flags & NODE_SUBOBJECT)
        machine_report(m, FAULT_LEAK, node, 1, "a C++ object is not destroyed if this call throws");
    else if (node_surplus(node) > node->excuses.retains.possible)
        machine_report(m, FAULT_LEAK, node, 1, "an object is leaked if this call throws");
    else
        machine_doubt(m, "an object is leaked if a call throws, unless it is one that is bridged");
}

void objects_audit_unwinding(Machine *m) {
    if (m->exploration->convention->is_helper || m->exploration->ignores_stores)
        return;
    for (NodeId id = 1; id < m->state.node_count; id++) {
        Node *node = &m->state.nodes[id];
        if (node->flags & NODE_BY_HAND)
            continue;
        if (node->kind == NODE_LOCAL && m->facts->releases_on_unwind)
            summary_settle(m, id);
        if (node->kind == NODE_LOCAL)
            memory_check_unregistered(m, value_pointer(id, 0), INT32_MAX,
                                      "a weak slot stays registered if this call throws");
        else if (object_is_released_on_unwind(m, node) && node->kind != NODE_POOL &&
                 node_surplus(node) > node->excuses.retains.certain &&
                 !(node->flags & (NODE_REPORTED | NODE_OBSCURED)) &&
                 !state_node_is_gone(&m->state, id))
            report_unwinding_leak(m, node);
    }
}
