#include "verify/model/passing.h"

#include "tree/type.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/runtime.h"
#include "verify/model/step.h"
#include "verify/model/storage.h"
#include "verify/model/subobjects.h"

const Passing *passing_at(const Convention *convention, unsigned index) {
    static const Passing nothing = {0};
    return index < convention->argument_count ? &convention->arguments[index] : &nothing;
}

static bool is_aggregate(const Machine *m, LLVMValueRef value) {
    return ir_type_is_aggregate(m->program->layout, LLVMTypeOf(value));
}

void passing_receive_slots(Machine *m, Value address, const Slots *slots, EventKind origin) {
    machine_check_complete(m, slots);
    subobjects_receive(m, address, slots, origin);
    for (size_t i = 0; i < slots->list.count; i++) {
        Value slot = value_displace(address, slots->list.items[i].offset);
        if (slots->list.items[i].kind != SLOT_WEAK) {
            memory_store(m, slot, object_owned(m, origin, NULL), STORE_STRONG);
        } else if (machine_local(m, slot)) {
            memory_store(m, slot, (Value){.kind = VALUE_WEAK}, STORE_AS_DECLARED);
            node_record(m, machine_node(m, slot), EVENT_REGISTER);
        }
    }
}

Value passing_receive(Machine *m, const Passing *passing, LLVMValueRef value, EventKind origin) {
    Value received;
    if (is_aggregate(m, value)) {
        received = value_unknown(m, LLVMTypeOf(value), origin);
        passing_receive_slots(m, received, &passing->slots, origin);
    } else if (passing->slots.list.count) {
        received = object_owned(m, origin, passing->type);
    } else if (ir_type_is_pointer(LLVMTypeOf(value))) {
        received = object_borrowed(m, origin, passing->type);
    } else {
        received = value_unknown(m, LLVMTypeOf(value), origin);
    }
    Node *node = machine_node(m, received);
    if (passing->is_plain || passing->object)
        passing_note_data(m, passing, received);
    if (node && passing->object)
        node->type = passing->object;
    if (node && passing->is_open)
        node->flags |= node->kind == NODE_AGGREGATE ? NODE_OPEN
                       : origin == EVENT_PARAMETER  ? NODE_OPEN | NODE_MAYBE_OWNED
                                                    : NODE_MAYBE_OWNED;
    return received;
}

void passing_hand_over_slots(Machine *m, Value address, const Slots *slots, EventKind how) {
    machine_check_complete(m, slots);
    subobjects_hand_over(m, address, slots, how);
    if (machine_local(m, address))
        storage_hand_over(m, address, INT32_MAX, slots);
    for (size_t i = 0; i < slots->list.count; i++) {
        Value slot = value_displace(address, slots->list.items[i].offset);
        ValueKind state = memory_peek(m, slot).kind;
        if (how == EVENT_RETURN && m->facts->may_fall_off &&
            (state == VALUE_DESTROYED || state == VALUE_UNINITIALIZED))
            continue;
        if (slots->list.items[i].kind != SLOT_WEAK) {
            Value held = address.kind == VALUE_POINTER ? memory_load(m, slot) : address;
            if (how == EVENT_RETURN)
                block_check_escape(m, held);
            object_give_up(m, held, how);
        } else if (machine_local(m, slot) && weak_check(m, slot) &&
                   !value_is_nil(memory_peek(m, slot))) {
            memory_poke(m, slot, m->program->word, (Value){.kind = VALUE_DESTROYED});
            node_record(m, machine_node(m, slot), how);
        }
    }
}

void passing_note_data(Machine *m, const Passing *passing, Value value) {
    const Node *node = machine_node(m, value);
    bool is_data = passing->is_plain || passing->object ||
                   (passing->type && !type_is_retainable(passing->type));
    if (is_data && m->facts->has_cxx && node && !(node->flags & NODE_TYPED))
        lifetime_note_use(m, value, USE_AS_DATA);
}

void passing_hand_over(Machine *m, const Passing *passing, LLVMValueRef operand, Value value,
                       EventKind how) {
    if (passing->is_open)
        object_maybe_give_up(m, value);
    if (passing->is_indirect || is_aggregate(m, operand))
        passing_hand_over_slots(m, value, &passing->slots, how);
    else if (passing->slots.list.count)
        object_give_up(m, value, how);
}
