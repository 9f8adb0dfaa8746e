#include "verify/model/entry.h"

#include "verify/model/audit.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/passing.h"
#include "verify/model/unmanaged.h"

static Value create_pinned(Machine *m, const Passing *passing) {
    Value memory = node_create(m, NODE_LOCAL, EVENT_PARAMETER);
    Node *node = machine_node(m, memory);
    node->site = m->where;
    node->type = passing->object;
    node->flags = passing->enters ? NODE_FILLED : 0;
    m->state.pinned_count++;
    return memory;
}

/* A method that is sent to nil never runs, and its caller keeps the arguments. */
static void guard_by_receiver(Machine *m, Value receiver) {
    object_mark(m, receiver, NODE_RECEIVER | NODE_SELF);
    if (machine_node(m, receiver))
        machine_node(m, receiver)->flags &= ~NODE_OPEN;
    for (NodeId id = 1; id < m->state.node_count && machine_node(m, receiver); id++)
        if (id != receiver.node && m->state.nodes[id].count &&
            m->exploration->convention->is_direct)
            m->state.nodes[id].guard =
                (Value){.kind = VALUE_TEST, .is_negated = true, .node = receiver.node};
}

void function_enter(Machine *m) {
    const Convention *convention = m->exploration->convention;
    LLVMValueRef function = m->program->function;
    Value *parameters = m->state.registers + 1;
    unsigned count = LLVMCountParams(function);
    machine_check_convention(m, convention);
    const Segment *entry = m->program->segments.items;
    for (size_t i = 0; i < entry->live.count; i++)
        if (entry->live.items[i] != m->program->lost)
            m->state.registers[entry->live.items[i]] = UNINITIALIZED;
    for (unsigned i = 0; i < count; i++) {
        m->where = LLVMGetParam(function, i);
        if (passing_at(convention, i)->is_indirect)
            parameters[i] = create_pinned(m, passing_at(convention, i));
    }
    for (unsigned i = 0; i < count; i++) {
        const Passing *passing = passing_at(convention, i);
        m->where = LLVMGetParam(function, i);
        if (m->program->registers.items[i + 1].is_length)
            parameters[i] = value_number(m->exploration->length);
        else if (!passing->is_indirect)
            parameters[i] = passing_receive(m, passing, m->where, EVENT_PARAMETER);
        else if (passing->enters)
            passing_receive_slots(m, parameters[i], &passing->slots, EVENT_PARAMETER);
        if (find_attribute(function, i + 1, "nonnull"))
            object_mark(m, parameters[i], NODE_RECEIVER);
    }
    const Slots *copied = &passing_at(convention, 1)->slots;
    for (size_t i = 0; convention->starts_as_copy && i < copied->list.count; i++)
        memory_poke(m, value_displace(parameters[0], copied->list.items[i].offset),
                    m->program->word,
                    memory_load(m, value_displace(parameters[1], copied->list.items[i].offset)));
    unsigned first = first_declared_argument(function);
    Node *own = count > first ? machine_node(m, parameters[first]) : NULL;
    if (convention->has_receiver && count > first)
        guard_by_receiver(m, parameters[first]);
    if (own && convention->is_block)
        own->flags |= NODE_OWN_BLOCK;
    if (own && own->life)
        own->life->outlives_call =
            convention->is_block || (convention->has_receiver && !own->count);
}

static void check_emptied(Machine *m, Value memory, const Slots *slots) {
    for (size_t i = 0; i < slots->list.count; i++) {
        Value left = memory_peek(m, value_displace(memory, slots->list.items[i].offset));
        if (machine_node(m, left))
            machine_report(m, FAULT_HELPER_MISMATCH, machine_node(m, left), 0,
                           "a struct that is moved from keeps its object, to release it again");
    }
}

void function_return(Machine *m) {
    const Convention *convention = m->exploration->convention;
    if (m->step->operand_count) {
        Value result = machine_operand(m, 0);
        object_use(m, result,
                   ir_type_is_pointer(machine_operand_type(m, 0)) ? USE_PASS : USE_AS_NUMBER);
        unmanaged_note_use_as(m, result, convention->result.type);
        passing_note_data(m, &convention->result, result);
        block_check_escape(m, result);
        lifetime_note_escape(m, result);
        passing_hand_over(m, &convention->result, LLVMGetOperand(m->where, 0), result,
                          EVENT_RETURN);
    }
    NodeId pinned = 0;
    for (unsigned i = 0; i < convention->argument_count; i++) {
        const Passing *passing = &convention->arguments[i];
        Value memory = value_pointer(pinned += passing->is_indirect, 0);
        if (passing->leaves)
            passing_hand_over_slots(m, memory, &passing->slots, EVENT_RETURN);
        if (passing->is_emptied)
            check_emptied(m, memory, &passing->slots);
    }
    audit_return(m);
}

static void discover(Machine *m, int64_t offset, SlotKind kind) {
    Slots *slots = m->exploration->discovered;
    if (slots_kind_at(slots, offset) == SLOT_PLAIN)
        slots_add(m->program->arena, slots, offset, kind);
}

void discover_slot(Machine *m, Value slot, SlotKind kind) {
    if (m->exploration->discovered && slot.node == 1)
        discover(m, slot.number, kind);
}

void discover_subobjects(Machine *m, Value address, const Slots *slots) {
    Slots *found = m->exploration->discovered;
    for (size_t i = 0; found && address.node == 1 && i < slots->list.count; i++)
        discover(m, address.number + slots->list.items[i].offset, slots->list.items[i].kind);
    for (size_t i = 0; found && address.node == 1 && i < slots->objects.count; i++) {
        Subobject object = slots->objects.items[i];
        object.offset += address.number;
        bool is_new = true;
        for (size_t j = 0; j < found->objects.count; j++)
            is_new &= found->objects.items[j].offset != object.offset;
        if (is_new)
            vec_push(m->program->arena, &found->objects, object);
    }
}

void discover_object(Machine *m, Value object, SlotKind kind) {
    const Node *node = m->exploration->discovered ? machine_node(m, object) : NULL;
    const Event *origin = node && node->history ? event_origin(node->history) : NULL;
    if (origin && origin->kind == EVENT_LOAD && origin->offset)
        discover(m, origin->offset, kind);
}
