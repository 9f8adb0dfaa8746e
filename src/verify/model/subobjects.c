/* A constructor fills the __strong and __weak members of its object, and a destructor ends them, so
 * a missing or doubled destructor shows in their counts. But a class may own objects that are none
 * of its members, as a vector does. So each C++ object in a local also gets a token: a node with
 * one retain, which its destructor takes. Tokens live in a shadow of the local, at offsets that no
 * access can reach, and so are stored, joined and audited like any other object.
 *
 * A destructor takes all the tokens within its object, because the members of an aggregate are
 * constructed one by one. An object may also begin without a call, and then has no token. */
#include "verify/model/subobjects.h"

#include "verify/model/entry.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/passing.h"
#include "verify/model/runtime.h"
#include "verify/model/storage.h"

#define SHADOW (INT64_C(1) << 40)

static Value shadow_of(Value address) {
    return value_displace(address, SHADOW);
}

static int64_t size_of(const Type *type) {
    return (int64_t)type->record->cxx->data_size;
}

/* Whether the local is a class of that size, and so no buffer for one. */
static bool is_whole_local(const Machine *m, Value address, const Type *type) {
    const Node *local = machine_node(m, address);
    LLVMTypeRef allocated =
        LLVMIsAAllocaInst(local->site) ? LLVMGetAllocatedType(local->site) : NULL;
    const char *name = allocated && LLVMGetTypeKind(allocated) == LLVMStructTypeKind
                           ? LLVMGetStructName(allocated)
                           : NULL;
    return name && !string_starts_with(name, "union.") && local->size == (int64_t)type->size;
}

/* A token is of use only if the object stays where it is, must be destroyed, and has a destructor
 * that stays a call. */
static bool gets_token(const Machine *m, Value address, const Type *type) {
    const Outline *destructor = type->record->cxx->outlined_destructor;
    const SourceFacts *facts = m->facts;
    return destructor && !type->record->cxx->is_trivial_for_calls && !facts->is_manual &&
           size_of(type) >= m->program->word && !destructor->is_always_inlined &&
           (!facts->lifetimes.places || is_whole_local(m, address, type)) &&
           !(facts->has_inlined && (destructor->is_defined || facts->lifetimes.begins));
}

static bool needs_construction(const Machine *m, const Type *type) {
    const Outline *destructor = type->record->cxx->outlined_destructor;
    return destructor && destructor->needs_construction && size_of(type) >= m->program->word;
}

void subobjects_receive(Machine *m, Value address, const Slots *slots, EventKind origin) {
    for (size_t i = 0; machine_local(m, address) && i < slots->objects.count; i++) {
        const Subobject *object = &slots->objects.items[i];
        Value place = shadow_of(value_displace(address, object->offset));
        if (machine_node(m, address)->kind != NODE_LOCAL || address.is_inexact ||
            !gets_token(m, address, object->type))
            continue;
        Value token = node_create(m, NODE_OBJECT, origin);
        Node *node = machine_node(m, token);
        node->nullness = NOT_NIL;
        node->flags = NODE_SUBOBJECT;
        node->count = ((Event *)node->history)->count = 1;
        memory_poke(m, place, m->program->word, token);
    }
}

/* Returns whether some of the range has been destroyed. */
static bool take_tokens(Machine *m, Value address, int64_t size, EventKind how) {
    Value shadow = shadow_of(address);
    bool is_destroyed = false;
    for (size_t i = state_find_cell(&m->state, shadow.node, shadow.number);
         cell_overlaps(m, i, shadow, size); i++) {
        Value held = state_resolve(&m->state, m->state.cells.items[i].value);
        is_destroyed |= held.kind == VALUE_DESTROYED;
        if (machine_node(m, held))
            object_adjust_count(m, held, -1, how, NULL);
    }
    cells_erase(m, shadow, size);
    return is_destroyed;
}

void subobjects_hand_over(Machine *m, Value address, const Slots *slots, EventKind how) {
    for (size_t i = 0; machine_local(m, address) && i < slots->objects.count; i++) {
        const Subobject *object = &slots->objects.items[i];
        Value place = value_displace(address, object->offset);
        if (take_tokens(m, place, size_of(object->type), how) && !m->facts->lifetimes.ends)
            machine_report(m, FAULT_OVER_RELEASE, machine_node(m, address), 0,
                           "a C++ object is handed over after it is destroyed");
    }
}

void subobjects_note_write(Machine *m, Value address, int64_t size) {
    Value shadow = shadow_of(address);
    for (size_t i = state_find_cell(&m->state, shadow.node, shadow.number);
         cell_overlaps(m, i, shadow, size);) {
        Cell cell = m->state.cells.items[i];
        if (cell.value.kind == VALUE_DESTROYED)
            cells_erase(m, value_pointer(cell.base, cell.offset), cell.size);
        else
            i++;
    }
}

void subobjects_forget(Machine *m, Value local) {
    cells_erase(m, shadow_of(value_pointer(local.node, 0)), SHADOW);
}

void subobject_construct(Machine *m, const Passing *passing, Value address) {
    int64_t size = size_of(passing->object);
    Node *local = machine_local(m, address);
    if (!local) {
        storage_begin(m, address, size);
        return;
    }
    if (!local->type && !address.number && local->size == (int64_t)passing->object->size)
        local->type = passing->object;
    if (m->facts->lifetimes.places)
        storage_hand_over(m, address, size, NULL);
    memory_fill(m, address, size, UNKNOWN);
    node_record(m, local, EVENT_CONSTRUCT);
    passing_receive_slots(m, address, &passing->slots, EVENT_CONSTRUCT);
}

static bool is_untouched(const Machine *m, Value address, int64_t size) {
    return !(machine_node(m, address)->flags & NODE_FILLED) && !address.is_inexact &&
           !cell_overlaps(m, state_find_cell(&m->state, address.node, address.number), address,
                          size);
}

/* The destructor may write through the pointers that its object has to other locals. */
static void expose_referents(Machine *m, Value address, int64_t size) {
    for (int64_t offset = 0; offset < size;) {
        size_t index = state_find_cell(&m->state, address.node, address.number + offset);
        if (!cell_overlaps(m, index, address, size))
            break;
        Cell cell = m->state.cells.items[index];
        offset = cell.offset + cell.size - address.number;
        if (cell.value.node != address.node)
            memory_expose(m, state_resolve(&m->state, cell.value));
    }
}

void subobject_destroy(Machine *m, const Passing *passing, Value address) {
    const Type *type = passing->object;
    int64_t size = size_of(type);
    address = memory_locate(m, address, 1);
    Node *local = machine_local(m, address);
    if (!local) {
        storage_end(m, address, type->record->cxx->is_empty ? 0 : size);
        return;
    }
    m->touched_locals = true;
    /* An inlined callee's certain ends may be of a local. */
    if (m->facts->lifetimes.ends >= ANY_NUMBER_OF_ENDS)
        storage_note_possible_end(m);
    /* A compiler may call the destructor of a base in place of one that would only call that. */
    if (slots_are_empty(&passing->slots)) {
        if (machine_node(m, memory_peek(m, shadow_of(address))))
            take_tokens(m, address, 1, EVENT_DESTROY);
        return;
    }
    discover_subobjects(m, address, &passing->slots);
    bool is_checked = needs_construction(m, type) && !address.is_inexact;
    if (is_checked && !m->facts->has_inlined && is_untouched(m, address, size)) {
        machine_report(m, FAULT_UNINITIALIZED, local, 0,
                       "a C++ object is destroyed that was never constructed");
        return;
    }
    node_record(m, local, EVENT_DESTROY);
    if (take_tokens(m, address, size, EVENT_DESTROY) && is_checked) {
        machine_report(m, FAULT_OVER_RELEASE, local, 0, "a C++ object is destroyed twice");
        return;
    }
    expose_referents(m, address, size);
    storage_hand_over(m, address, size, &passing->slots);
    runtime_apply_helper(m, &(StructHelper){STRUCT_DESTRUCTOR, .slots = passing->slots}, address,
                         UNKNOWN);
    if (is_checked)
        memory_poke(m, shadow_of(address), size, (Value){.kind = VALUE_DESTROYED});
}
