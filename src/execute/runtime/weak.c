/* Weak references. As in the real runtimes, a slot is registered only while it holds an object, so
 * zeroed memory is a valid weak slot. */
#include "execute/runtime/runtime.h"

static WeakSlot *find_slot(Machine *m, Address slot) {
    machine_spend(m, m->weak_slots.count / 64);
    for (size_t i = 0; i < m->weak_slots.count; i++)
        if (m->weak_slots.items[i].slot == slot)
            return &m->weak_slots.items[i];
    return NULL;
}

void weak_register(Machine *m, Address slot, Address object) {
    if (!object)
        return;
    Region *home = region_at(m, slot);
    home->weak_count++;
    vec_push(m->arena, &m->weak_slots, (WeakSlot){slot, object});
    machine_note(m, home, "a weak slot in it is registered", 0);
}

void weak_unregister(Machine *m, Address slot) {
    WeakSlot *entry = find_slot(m, slot);
    if (!entry)
        return;
    Region *home = region_at(m, slot);
    home->weak_count--;
    *entry = m->weak_slots.items[--m->weak_slots.count];
    machine_note(m, home, "a weak slot in it is unregistered", 0);
}

void weak_forget_slots(Machine *m, const Region *region) {
    for (size_t i = m->weak_slots.count; i--;)
        if (region_at(m, m->weak_slots.items[i].slot) == region)
            weak_unregister(m, m->weak_slots.items[i].slot);
}

void weak_clear_references(Machine *m, const Region *object) {
    for (size_t i = m->weak_slots.count; i--;) {
        WeakSlot entry = m->weak_slots.items[i];
        if (entry.object != object->address)
            continue;
        Region *home = region_at(m, entry.slot);
        bytes_write(home->bytes + (entry.slot - home->address), m->pointer_size, 0);
        weak_unregister(m, entry.slot);
    }
}

static bool is_undeclared(const Region *home, Address slot) {
    for (size_t i = 0; i < home->slots.count; i++)
        if (home->address + home->slots.items[i].leaf.offset == slot)
            return !home->slots.items[i].is_declared;
    return false;
}

Address weak_load(Machine *m, Address slot) {
    Address held = memory_read_pointer(m, slot);
    const WeakSlot *entry = find_slot(m, slot);
    const Region *home = region_at(m, slot);
    if (entry && entry->object != held)
        machine_fault(m, RUN_WEAK_UNREGISTERED, home,
                      "a weak slot was written without the runtime");
    if (entry || !held)
        return held;
    if (!is_undeclared(home, slot))
        machine_fault(m, RUN_WEAK_UNREGISTERED, home, "a weak slot is used that is not registered");
    const Region *object = object_at(m, held);
    held = object && object->state != REGION_ALIVE ? 0 : held;
    weak_store(m, slot, held);
    return held;
}

static void assign(Machine *m, Address slot, Address address) {
    const Region *object = object_at(m, address);
    if (object)
        region_check_alive(m, object, "stored in a weak slot");
    address = object && object->state == REGION_DYING ? 0 : address;
    memory_write(m, slot, m->pointer_size, address);
    weak_unregister(m, slot);
    weak_register(m, slot, address);
}

void weak_initialize(Machine *m, Address slot, Address object) {
    if (find_slot(m, slot))
        machine_fault(m, RUN_WEAK_REGISTERED_TWICE, region_at(m, slot),
                      "a weak slot is initialised while it is registered");
    assign(m, slot, object);
}

void weak_store(Machine *m, Address slot, Address object) {
    memory_read_pointer(m, slot);
    if (!is_undeclared(region_at(m, slot), slot))
        weak_load(m, slot);
    assign(m, slot, object);
}

void weak_destroy(Machine *m, Address slot) {
    weak_store(m, slot, 0);
    if (!region_at(m, slot)->is_outside)
        bytes_undefine(memory_access(m, slot, m->pointer_size, ACCESS_WRITE), m->pointer_size);
}
