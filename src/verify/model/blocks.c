/* Literals and __block variables are known by the headers that the Blocks ABI gives them. What
 * their helpers manage is found by running each dispose helper on its own. */
#include "verify/model/blocks.h"

#include "verify/model/entry.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/runtime.h"
#include "verify/model/storage.h"
#include "verify/model/unmanaged.h"

enum { FIELD_IS_BYREF = 8, CALLED_BY_BYREF_HELPER = 128, HAS_COPY_DISPOSE = 1 << 25 };

/* Both headers have one or two words, then two 32-bit fields, then more words. */
static Value header_word(const Machine *m, Value pointer, unsigned words, unsigned more_bytes) {
    return memory_peek(m, value_pointer(pointer.node, words * m->program->word + more_bytes));
}

static bool has_class(const Machine *m, Value pointer, const char *name) {
    LLVMValueRef isa =
        machine_local(m, pointer) ? machine_constant(m, header_word(m, pointer, 0, 0)) : NULL;
    return isa && string_equal(value_name(isa), name);
}

static bool is_stack_block(const Machine *m, Value pointer) {
    return has_class(m, pointer, "_NSConcreteStackBlock");
}

/* A literal that cannot escape poses as a global block, so that nobody copies it. */
bool block_is_literal(const Machine *m, Value pointer) {
    return is_stack_block(m, pointer) || has_class(m, pointer, "_NSConcreteGlobalBlock");
}

static const Slots *disposed_slots(const Machine *m, Value owner, LLVMValueRef helper) {
    static const Slots none = {0};
    const Oracle *oracle = &m->exploration->oracle;
    bool is_called = LLVMIsAFunction(helper) && !(machine_node(m, owner)->flags & NODE_HELPERLESS);
    const Slots *slots = is_called ? oracle->disposed_slots(oracle->context, helper) : NULL;
    return slots ? slots : &none;
}

static const Slots *block_slots(const Machine *m, Value block) {
    LLVMValueRef descriptor = machine_constant(m, header_word(m, block, 2, 8));
    return disposed_slots(m, block, descriptor ? descriptor_helpers(descriptor).dispose : NULL);
}

static Value forwarding_of(const Machine *m, Value variable) {
    return header_word(m, variable, 1, 0);
}

const Slots *byref_slots(Machine *m, Value pointer) {
    Value forwarding = forwarding_of(m, pointer);
    const Node *target = machine_node(m, forwarding);
    bool is_byref = target && !forwarding.number &&
                    header_word(m, pointer, 0, 0).kind == VALUE_NUMBER &&
                    (forwarding.node == pointer.node || target->kind == NODE_BYREF);
    return is_byref ? disposed_slots(m, pointer, machine_constant(m, header_word(m, pointer, 3, 8)))
                    : NULL;
}

void block_note_flags(Machine *m, Value address, Value flags) {
    Node *local = machine_local(m, address);
    int64_t word = m->program->word;
    if (!local || flags.kind != VALUE_NUMBER || flags.number & HAS_COPY_DISPOSE)
        return;
    if ((address.number == word && is_stack_block(m, address)) ||
        (address.number == 2 * word && byref_slots(m, address)))
        local->flags |= NODE_HELPERLESS;
}

/* The variable may or may not have moved, and one state stands for both: the heap has its value,
 * and the stack has another that stands for the case that it stayed. */
static void move_to_heap(Machine *m, Value variable, const Slots *slots) {
    Value heap = node_create(m, NODE_BYREF, EVENT_MOVE);
    machine_node(m, heap)->slots = machine_node(m, variable)->slots = slots;
    machine_node(m, variable)->flags |= NODE_COPIED;
    storage_hand_over(m, variable, INT32_MAX, slots);
    memory_poke(m, value_displace(variable, m->program->word), m->program->word, heap);
    for (size_t i = 0; i < slots->list.count; i++) {
        Value slot = value_displace(variable, slots->list.items[i].offset);
        Value left = {.kind = VALUE_WEAK};
        if (slots->list.items[i].kind == SLOT_WEAK) {
            weak_check(m, slot);
        } else {
            Value value = memory_load(m, slot);
            object_give_up(m, value, EVENT_MOVE);
            object_mark(m, value, NODE_KEPT);
            left = object_owned(m, EVENT_FILL, NULL);
        }
        memory_poke(m, slot, m->program->word, left);
    }
}

void byrefs_assume_moved(Machine *m) {
    for (NodeId id = 1; id < m->state.node_count; id++) {
        Value variable = value_pointer(id, 0);
        if (m->state.nodes[id].kind != NODE_LOCAL || m->state.nodes[id].flags & NODE_DISPOSED ||
            forwarding_of(m, variable).node != id)
            continue;
        const Slots *slots = byref_slots(m, variable);
        m->state.is_approximate |= slots != NULL;
        if (slots)
            move_to_heap(m, variable, slots);
    }
}

static void share_variable(Machine *m, Value variable) {
    const Node *local = machine_local(m, variable);
    const Slots *slots = local ? byref_slots(m, variable) : NULL;
    if (!local)
        return;
    lifetime_note_contents(m, variable);
    if (m->facts->lifetimes.begins)
        machine_node(m, variable)->flags |= NODE_FILLED; /* the block may begin an object there */
    if (local->flags & NODE_DISPOSED)
        machine_report(m, FAULT_USE_AFTER_DISPOSE, local, 0,
                       "a __block variable is used after it is disposed of");
    else if (!slots)
        machine_report(m, FAULT_UNINITIALIZED, local, 0,
                       "a block is passed on while a __block variable of its has no valid header");
    else if (forwarding_of(m, variable).node == variable.node)
        move_to_heap(m, value_pointer(variable.node, 0), slots);
}

/* Its copy would keep pointing to the stack. */
static void check_not_byref(Machine *m, Value block, Value capture) {
    if (machine_local(m, capture) && !capture.number && is_stack_block(m, block) &&
        byref_slots(m, capture))
        machine_report(m, FAULT_HELPER_MISMATCH, machine_node(m, capture), 0,
                       "a block's helpers do not manage a __block variable that it captures");
}

static void check_capture(Machine *m, Value slot, SlotKind kind) {
    Value value = memory_peek(m, slot);
    if (kind == SLOT_WEAK)
        weak_check(m, slot);
    else if (value.kind == VALUE_UNINITIALIZED)
        machine_report(m, FAULT_UNINITIALIZED, machine_node(m, slot), 0,
                       "a block's copy helper retains a capture that is uninitialised");
    else if (kind == SLOT_BYREF)
        share_variable(m, value);
    else
        object_use(m, value, USE_PASS);
}

/* Other captures may point to locals, as that of a __block variable which cannot escape does. */
static void expose_plain_captures(Machine *m, Value block, const Slots *slots) {
    int64_t word = m->program->word, size = machine_node(m, block)->size;
    for (int64_t offset = 3 * word + 8; offset + word <= size; offset += word) {
        Value value = memory_peek(m, value_pointer(block.node, offset));
        if (slots_kind_at(slots, offset) == SLOT_BYREF || value.node == block.node)
            continue;
        check_not_byref(m, block, value);
        object_use_unowned(m, value);
        machine_node(m, block)->flags |= NODE_ESCAPED; /* in case it leads back here */
        memory_expose(m, value);
        machine_node(m, block)->flags &= ~NODE_ESCAPED;
    }
}

bool block_expose(Machine *m, Value pointer) {
    if (!block_is_literal(m, pointer))
        return false;
    Node *block = machine_node(m, pointer);
    if (block->flags & NODE_ESCAPED)
        return true;
    if (block->flags & NODE_DISPOSED) {
        if (!unmanaged_excuses_literal(m))
            machine_report(m, FAULT_USE_AFTER_DISPOSE, block, 0,
                           "a block is used after its captures are destroyed");
        return true;
    }
    const Slots *slots = block_slots(m, pointer);
    if (is_stack_block(m, pointer))
        block->flags |= NODE_COPIED;
    for (size_t i = 0; i < slots->list.count; i++)
        check_capture(m, value_pointer(pointer.node, slots->list.items[i].offset),
                      slots->list.items[i].kind);
    expose_plain_captures(m, pointer, slots);
    return true;
}

static void depend_on_plain_captures(Machine *m, Value copy, Value literal) {
    const Slots *slots = block_slots(m, literal);
    int64_t word = m->program->word, size = machine_node(m, literal)->size;
    for (int64_t offset = 3 * word + 8; offset + word <= size; offset += word)
        if (slots_kind_at(slots, offset) == SLOT_PLAIN)
            lifetime_add_dependence(m, copy, memory_peek(m, value_pointer(literal.node, offset)));
    if (machine_node(m, copy)->dependences[0])
        machine_node(m, copy)->flags |= NODE_HEAP_BLOCK;
}

Value block_retain(Machine *m, Value block) {
    if (block.kind != VALUE_POINTER)
        object_retain(m, block);
    if (!machine_node(m, block))
        return block;
    object_use(m, block, USE_COUNT);
    bool is_local = machine_local(m, block);
    if (is_local)
        memory_expose(m, block);
    if (block_is_literal(m, block) && !is_stack_block(m, block))
        return block;
    Value copy = object_owned(m, EVENT_RESULT, NULL);
    machine_node(m, copy)->nullness = is_local ? NOT_NIL : machine_node(m, block)->nullness;
    if (is_stack_block(m, block))
        depend_on_plain_captures(m, copy, block);
    /* A cast of the block may fall on either. */
    Node *original = machine_node(m, block);
    original->excuses = excuses_without_requirements(original->excuses);
    machine_node(m, copy)->excuses =
        is_local ? unmanaged_excuses(m, (Origin){.kind = ORIGIN_BLOCK_LITERAL}) : original->excuses;
    return copy;
}

void block_field_assign(Machine *m, Value slot, Value object, int64_t flags) {
    if (flags & CALLED_BY_BYREF_HELPER) {
        memory_store(m, slot, object, STORE_AS_DECLARED);
        return;
    }
    const Convention *own = m->exploration->convention;
    if (own->starts_as_copy && slot.node == 1 &&
        (slots_kind_at(&own->arguments[0].slots, slot.number) == SLOT_BYREF) !=
            !!(flags & FIELD_IS_BYREF))
        machine_report(m, FAULT_HELPER_MISMATCH, NULL, 0,
                       "only one of a block's helpers takes a capture for a __block variable");
    if (flags & FIELD_IS_BYREF)
        share_variable(m, object);
    object_retain(m, object);
    memory_store(m, slot, object, STORE_STRONG);
}

void block_field_dispose(Machine *m, Value object, int64_t flags) {
    if (flags & CALLED_BY_BYREF_HELPER)
        return;
    discover_object(m, object, flags & FIELD_IS_BYREF ? SLOT_BYREF : SLOT_STRONG);
    Node *local = machine_local(m, object);
    if (!local) {
        object_give_up(m, object, EVENT_RELEASE);
    } else if (flags & FIELD_IS_BYREF && !byref_slots(m, object)) {
        machine_report(m, FAULT_UNINITIALIZED, local, 0,
                       "a __block variable is disposed of, but it has no valid header");
    } else if (flags & FIELD_IS_BYREF) {
        object_give_up(m, forwarding_of(m, object), EVENT_RELEASE);
        node_record(m, local, EVENT_RELEASE);
        local->flags |= NODE_DISPOSED;
    }
}

void block_note_destruction(Machine *m, Value slot, SlotKind kind) {
    Node *local = machine_local(m, slot);
    if (!local)
        return;
    bool is_block = block_is_literal(m, slot);
    if (local->flags & NODE_COPIED &&
        slots_kind_at(is_block ? block_slots(m, slot) : local->slots, slot.number) != kind)
        machine_report(m, FAULT_HELPER_MISMATCH, local, 0,
                       is_block ? "a block literal owns a capture that its helpers do not manage"
                                : "a __block variable owns a value that its helpers do not manage");
    if (is_block && !(local->flags & NODE_DISPOSED)) {
        node_record(m, local, EVENT_RELEASE);
        local->flags |= NODE_DISPOSED;
    }
}

/* The scope's own cleanup does end the stack's copy, after the variable is disposed of. */
void block_note_store(Machine *m, Value address) {
    const Node *local = machine_local(m, address),
               *heap = machine_node(m, forwarding_of(m, address));
    bool is_value = address.number >= 2 * m->program->word + 8;
    if (is_value && heap && heap->kind == NODE_BYREF && local->flags & NODE_COPIED &&
        !(local->flags & NODE_DISPOSED) && !block_is_literal(m, address))
        lifetime_note_effect(m, EFFECT_STALE_STORE, forwarding_of(m, address));
}

void block_use_captures(Machine *m, Value block) {
    const Node *node = machine_node(m, block);
    if (node && node->kind == NODE_OBJECT && node->flags & NODE_HEAP_BLOCK)
        for (int i = 0; i < MAX_DEPENDENCES; i++)
            lifetime_note_use(m, state_dependence(&m->state, node, i), USE_INDIRECT);
    if (!block_is_literal(m, block))
        return;
    const Slots *slots = block_slots(m, block);
    int64_t word = m->program->word;
    for (int64_t offset = 3 * word + 8; offset + word <= node->size; offset += word) {
        bool is_owned = slots_kind_at(slots, offset) == SLOT_STRONG ||
                        program_releases_from(m->program, (Displaced){node->site, offset});
        Value capture = memory_peek(m, value_pointer(block.node, offset));
        lifetime_note_use(m, capture, is_owned ? USE_COUNT : USE_INDIRECT);
        if (machine_local(m, capture))
            lifetime_note_contents(m, capture);
    }
}

void block_check_escape(Machine *m, Value pointer) {
    if (block_is_literal(m, pointer) && !pointer.number && !m->facts->is_manual &&
        !unmanaged_excuses_literal(m))
        machine_report(m, FAULT_USE_AFTER_DISPOSE, machine_node(m, pointer), 0,
                       "a block leaves the function without being copied off its stack");
}
