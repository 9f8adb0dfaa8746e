/* When every owner has let go, each retain that is left must belong to memory that is still there.
 * What `new` has allocated counts as there only if other such memory, or the adversary, leads to
 * it: otherwise a container that is never destroyed would excuse its own elements. */
#include "execute/runtime/runtime.h"

/* Memory that is still there may own what it points to: a cycle of blocks, a static variable, or
 * memory whose ownership nothing declares. */
static bool may_own(const Machine *m, const Region *holder) {
    if (holder->is_outside)
        return holder->state != REGION_DEAD || !machine_knows_ownership(m);
    if (holder->is_from_new)
        return holder->is_reachable && holder->state == REGION_ALIVE;
    return holder->kind == REGION_HEAP ||
           (holder->state == REGION_ALIVE && !(holder->symbol && holder->symbol->is_constant));
}

static void reach(Machine *m, Address address, RegionVec *pending) {
    Region *region = object_at(m, address);
    if (region && region->is_from_new && !region->is_reachable) {
        region->is_reachable = true;
        vec_push(m->arena, pending, region);
    }
}

static void mark_reachable(Machine *m) {
    RegionVec pending = {0};
    bool has_new = false;
    for (size_t page = 0; page < m->pages.count; page++)
        has_new |= m->pages.items[page] && m->pages.items[page]->is_from_new;
    for (size_t page = 0; has_new && page < m->pages.count; page++)
        if (m->pages.items[page] && may_own(m, m->pages.items[page]))
            vec_push(m->arena, &pending, m->pages.items[page]);
    for (size_t i = 0; i < m->kept.count; i++)
        reach(m, m->kept.items[i], &pending);
    while (pending.count) {
        const Region *holder = pending.items[--pending.count];
        for (uint64_t at = 0; may_own(m, holder) && at + m->pointer_size <= holder->capacity;
             at += m->pointer_size)
            reach(m, bytes_read(holder->bytes + at, m->pointer_size), &pending);
    }
}

static int count_references(Machine *m, const Region *object) {
    int found = 0;
    for (size_t page = 0; page < m->pages.count; page++) {
        const Region *holder = m->pages.items[page];
        if (!holder || !may_own(m, holder) || (page && m->pages.items[page - 1] == holder) ||
            (holder == object && holder->kind == REGION_BYREF))
            continue;
        for (uint64_t at = 0; at + m->pointer_size <= holder->capacity; at += m->pointer_size)
            found += bytes_read(holder->bytes + at, m->pointer_size) == object->address;
    }
    for (size_t i = 0; i < m->kept.count; i++)
        found += m->kept.items[i] == object->address;
    for (size_t i = 0; i < m->constructions.count; i++)
        found += m->constructions.items[i].token == object &&
                 may_own(m, region_at(m, m->constructions.items[i].address));
    for (size_t i = 0; i < m->weak_slots.count; i++)
        found -= m->weak_slots.items[i].object == object->address;
    return found;
}

/* Unless the flags ask otherwise, ARC lets an exception leak what it unwinds past. It must still
 * end weak references. */
static bool is_forgiven(Machine *m, const Region *object) {
    const CompileOptions *options = m->program->options;
    bool is_lenient = m->outcome.has_thrown && !(options && options->arc_exceptions);
    m->outcome.has_forgiven |= is_lenient;
    return is_lenient &&
           !(object->kind == REGION_BYREF && object->weak_count && options && options->exceptions);
}

static void note_dangling_elements(Machine *m) {
    for (size_t i = 0; i < m->outside.count; i++) {
        const Region *elements = m->outside.items[i];
        for (size_t j = 0;
             elements->is_range && elements->state == REGION_ALIVE && j < elements->slots.count;
             j++) {
            const Slot *slot = &elements->slots.items[j];
            if (leaf_ownership(slot->leaf) != OWNERSHIP_STRONG)
                continue;
            const Region *held =
                object_at(m, bytes_read(elements->bytes + slot->leaf.offset, m->pointer_size));
            if (held && held->state == REGION_DEAD && !held->is_from_storage)
                vec_push(m->arena, &m->outcome.dangling,
                         (Moment){held->key, .address = held->address});
        }
    }
}

void objects_audit(Machine *m) {
    enum { MAX_SUSPECTS = 256 };
    unsigned suspects = 0;
    mark_reachable(m);
    note_dangling_elements(m);
    for (size_t page = m->program->pages.count; page < m->pages.count; page++) {
        const Region *object = m->pages.items[page];
        int surplus = object && object->is_counted ? object->count - object->claims : 0;
        if (!surplus || (surplus < 0 && object->state == REGION_DEAD))
            continue;
        if (++suspects > MAX_SUSPECTS)
            break;
        if (surplus > 0 && object->state != REGION_DEAD) {
            surplus -= count_references(m, object);
            surplus = surplus > 0 ? surplus : 0;
        }
        if (surplus && !is_forgiven(m, object))
            vec_push(m->arena, &m->outcome.imbalances,
                     (Imbalance){object->key, object->address, object->kind, surplus,
                                 object->is_immortal || object->may_be_consumed,
                                 object->is_from_memory});
    }
}
