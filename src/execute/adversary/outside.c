/* Outside memory: globals, the ivars of objects, and what the adversary's pointers lead to.
 *
 * Nothing in it has a value until the program touches it. The value then depends only on the
 * region's key, the offset and the *epoch*, so it does not matter when, or whether, an optimiser
 * has left the load in. A *sweep* starts a new epoch: each slot gives up its object and has no
 * value again. One sweep does all that any callee could do to free an object. */
#include "execute/adversary/adversary.h"

enum { INVOKE_AFTER_ISA = 8, LONGEST_STRING = 3 };

void outside_assume_class(Machine *m, Region *region, const ClassDecl *interface) {
    if (!region || !region->is_outside || !interface ||
        (region->layout && class_inherits_from(region->layout, interface)))
        return;
    if (region->type || (region->layout && !class_inherits_from(interface, region->layout)))
        machine_end(m, END_IMPLAUSIBLE, NULL);
    region->layout = interface;
}

/* A constant offset does not say whose ivar it is. */
static const IvarDecl *find_ivar(Machine *m, Region *region, uint64_t offset) {
    const IvarDecl *ivar = ivar_at(region->layout, offset);
    if (ivar || region->kind != REGION_OBJECT || offset < m->pointer_size ||
        (region->layout && offset < region->layout->data_size))
        return ivar;
    const Declarations *declarations = m->program->declarations;
    for (size_t i = 0; !ivar && i < declarations->class_list.count; i++) {
        const ClassDecl *candidate = declarations->class_list.items[i];
        if (candidate->impl && (!region->layout || class_inherits_from(candidate, region->layout)))
            ivar = ivar_at(candidate, offset);
        if (ivar) {
            region->layout = candidate;
            m->outcome.has_guessed = true;
        }
    }
    return ivar;
}

static Slot find_slot(Machine *m, Region *region, uint64_t offset) {
    const Type *type = region->type;
    const IvarDecl *ivar = type ? NULL : find_ivar(m, region, offset);
    uint64_t start = 0;
    if (ivar) {
        type = ivar->type;
        start = ivar->offset / 8;
    } else if (type && type->size) {
        start = offset - offset % type->size;
    }
    if (ivar && ivar->is_bit_field)
        return (Slot){{offset, .size = 1}, ivar, .is_declared = true};
    if (!type && region->layout && offset >= m->pointer_size && offset < region->layout->size)
        return (Slot){{offset, 1, .is_padding = true}, .is_declared = true};
    if (!type)
        return (Slot){.leaf = {offset - offset % m->pointer_size, .size = m->pointer_size}};
    Leaf leaf = leaf_at(type, offset - start);
    leaf.offset += start;
    return (Slot){leaf, ivar, .is_declared = true};
}

const char *slot_name(Machine *m, const Region *region, const Slot *slot) {
    uint64_t offset = slot->leaf.offset - (slot->ivar ? slot->ivar->offset / 8 : 0);
    const char *name = slot->ivar ? machine_text(m, "%s of %s", slot->ivar->name, region->name)
                       : region->symbol ? region->name
                       : region->depth > 1
                           ? machine_text(m, "memory that is %u pointers away", region->depth + 1)
                           : machine_text(m, "what %s points to", region->name);
    return offset ? machine_text(m, "%s at offset %llu", name, (unsigned long long)offset) : name;
}

static void choose_undeclared(Machine *m, Wish wish, Access access, Byte *out) {
    m->outcome.has_guessed = true;
    bool is_pointer = m->mode.is_observed ? choose_whether(m, key_mix(wish.key, 'p'), 5)
                                          : access == ACCESS_READ || access == ACCESS_WRITE;
    if (is_pointer)
        bytes_write(out, m->pointer_size, invent_pointer(m, NULL, wish));
    else
        bytes_write(out, m->pointer_size,
                    choose_number(m, wish.key) & (m->mode.is_observed ? 1 : -1));
}

static bool is_blank(const Machine *m, const Region *region, const Slot *slot) {
    const Type *type = region->type;
    if (leaf_bounds_elements(slot->leaf))
        return region->blank_epoch || region->is_unconstructed;
    bool ends_string =
        type && !region->symbol && type->size == 1 && slot->leaf.offset >= LONGEST_STRING;
    return region->blank_epoch == m->epoch || region->is_unconstructed ||
           region->state != REGION_ALIVE || m->is_closing || ends_string;
}

/* Storage that is written before it is read has held no object. */
static bool is_raw(const Machine *m, const Region *region, Access access) {
    return region->is_storage && access >= ACCESS_WRITE && !m->mode.is_observed;
}

static void choose_slot(Machine *m, Region *region, Slot *slot, Access access, Byte *out) {
    uint64_t offset = slot->leaf.offset;
    Wish wish = {key_mix(key_mix(region->key, leaf_choice_offset(slot->leaf)),
                         region->is_swept && !leaf_bounds_elements(slot->leaf) ? m->epoch : 0),
                 slot_name(m, region, slot),
                 region->is_swept ? RUN_OWNER_UNTIL_SWEEP : RUN_OWNER_UNTIL_END,
                 region->depth + 1,
                 .is_in_memory = true,
                 .move = {RUN_MOVE_SUPPLY, .name = region->symbol ? region->name : NULL,
                          .offset = offset,
                          .holder = region->symbol ? 0 : run_value(m, region->address, 0).number}};
    if (m->epoch > 1 && region->is_swept)
        wish.name = machine_text(m, "%s after sweep %u", wish.name, m->epoch - 1);
    wish.is_unique = !region->is_swept;
    wish.is_nonnull = region->is_vtable;
    if (slot->is_declared)
        invent_leaf(m, slot->leaf, wish, region->address + offset, out);
    else
        choose_undeclared(m, wish, access, out);
    Region *owned = region->is_storage && leaf_ownership(slot->leaf) == OWNERSHIP_STRONG
                        ? object_at(m, bytes_read(out, m->pointer_size))
                        : NULL;
    if (owned)
        owned->is_from_storage = true;
}

static void supply(Machine *m, Region *region, uint64_t offset, Access access) {
    Byte value[2 * sizeof(Address)] = {0};
    if (region->kind == REGION_OBJECT && region->type) {
        uint64_t invoke = m->pointer_size + INVOKE_AFTER_ISA;
        bytes_write(region->bytes + offset, 1,
                    offset - invoke < m->pointer_size ? region->address >> 8 * (offset - invoke)
                                                      : 0);
        return;
    }
    Slot slot = find_slot(m, region, offset);
    uint64_t end = slot.leaf.offset + slot.leaf.size;
    bool fits = end <= region->size && slot.leaf.size <= COUNT(value);
    if (fits)
        region_reserve(m, region, end);
    for (uint64_t at = slot.leaf.offset; fits && at < end; at++)
        fits = region->bytes[at].origin == UNCHOSEN;
    if (!fits)
        slot = (Slot){{offset, .size = 1}, .is_declared = true};
    machine_spend(m, 1);
    if (region->class && !region->is_class && !slot.leaf.offset &&
        slot.leaf.size == m->pointer_size && slot.leaf.type && type_is_class(slot.leaf.type))
        bytes_write(value, m->pointer_size, class_address(m, region->class));
    else if (!is_blank(m, region, &slot) && !is_raw(m, region, access))
        choose_slot(m, region, &slot, access, value);
    for (uint64_t i = 0; i < slot.leaf.size; i++)
        region->bytes[slot.leaf.offset + i] = value[i];
    slot.chosen = slot.seen = bytes_read(value, slot.leaf.size < 8 ? slot.leaf.size : 8);
    vec_push(m->arena, &region->slots, slot);
}

void outside_supply(Machine *m, Region *region, uint64_t offset, uint64_t size, Access access) {
    for (uint64_t at = offset; at < offset + size; at++)
        if (region->bytes[at].origin == UNCHOSEN)
            supply(m, region, at, access);
}

static bool is_destructed(const Slot *slot, const Class *destructed) {
    return slot->ivar && slot->ivar->interface->impl && destructed && destructed->declaration &&
           class_inherits_from(destructed->declaration, slot->ivar->interface);
}

/* Memory that nothing declares may own an object that the program has put there. */
static bool must_stay(Machine *m, const Region *region, const Slot *slot) {
    Address held = bytes_read(region->bytes + slot->leaf.offset, m->pointer_size);
    const Region *object = object_at(m, held);
    if (object && held == slot->chosen && object->state == REGION_DEAD && object->claims > 0 &&
        region->state == REGION_ALIVE)
        m->outcome.doubt = "it releases a pointer that it has only read from memory";
    return object && held != slot->chosen;
}

void outside_empty(Machine *m, Region *region, const Class *destructed) {
    RegionVec owned = {0};
    size_t kept = 0;
    for (size_t i = 0; i < region->slots.count; i++) {
        Slot slot = region->slots.items[i];
        Byte *bytes = region->bytes + slot.leaf.offset;
        Ownership ownership = leaf_ownership(slot.leaf);
        if (ownership >= OWNERSHIP_STRONG && is_destructed(&slot, destructed))
            continue;
        keep_allocations(m, bytes, slot.leaf.size);
        if (slot.leaf.size == m->pointer_size &&
            (!slot.leaf.is_managed || slot.leaf.is_sole_pointer))
            object_adopt(m, slot.leaf.type, bytes_read(bytes, m->pointer_size));
        if (slot.leaf.is_managed && !ownership) {
            region->slots.items[kept++] = slot;
            continue;
        }
        if (ownership == OWNERSHIP_STRONG)
            vec_push(m->arena, &owned, object_at(m, value_of(m, bytes, m->pointer_size)));
        if (ownership == OWNERSHIP_WEAK)
            weak_load(m, region->address + slot.leaf.offset);
        if (region->weak_count)
            weak_unregister(m, region->address + slot.leaf.offset);
        if (!slot.is_declared && must_stay(m, region, &slot))
            region->slots.items[kept++] = slot;
        else
            bytes_fill(bytes, slot.leaf.size, (Byte){.origin = UNCHOSEN});
    }
    region->slots.count = kept;
    for (size_t i = 0; i < owned.count; i++)
        object_let_go(m, owned.items[i]);
}

static void empty_all(Machine *m) {
    bool was_sweeping = m->is_sweeping;
    m->is_sweeping = true;
    machine_spend(m, m->outside.count / 16);
    for (size_t i = 0; i < m->outside.count; i++) {
        Region *region = m->outside.items[i];
        if (region->slots.count && region->state == REGION_ALIVE && !region->is_storage &&
            (region->is_swept || m->is_closing))
            outside_empty(m, region, NULL);
    }
    m->is_sweeping = was_sweeping;
}

void outside_sweep(Machine *m) {
    m->epoch++;
    empty_all(m);
    objects_unclaim_all(m, &m->until_sweep);
}

void outside_sweep_unseen(Machine *m) {
    if (!m->script->temper.sweeps_on_dealloc || m->is_sweeping || m->quiet || m->is_closing)
        return;
    record_move(m, (RunMove){.kind = RUN_MOVE_SWEEP},
                "the -dealloc of another object empties the globals and ivars");
    empty_all(m);
}
