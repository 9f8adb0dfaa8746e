/* The program's own memory is *exposed* once a pointer to it has been seen from outside. Whoever
 * has that pointer may read all of the allocation, and whatever that leads to, at this event and at
 * each later one. So every such event gets a *view* for each pointer that can be followed, labelled
 * with the way to it. A view's snapshot is shared until the memory is next written.
 *
 * A side gives views only where it must keep its memory up to date. An optimiser that knows of a
 * local's scope, or of a callee that keeps no pointer, may drop stores; its side then has no view,
 * and the other's is held against nothing. */
#include "execute/adversary/adversary.h"

#include <string.h>

static Link link_at(Machine *m, const Byte *bytes, uint64_t offset) {
    /* Among 32-bit addresses, too many unaligned numbers would look like one. */
    bool may_point = (m->pointer_size == sizeof(Address) || offset % m->pointer_size == 0) &&
                     bytes_are_defined(bytes + offset, m->pointer_size);
    Address target = may_point ? bytes_read(bytes + offset, m->pointer_size) : 0;
    return (Link){offset, .target = object_at(m, target) ? target : 0};
}

static Snapshot *take_snapshot(Machine *m, const Byte *bytes, uint64_t size) {
    enum { BYTES_PER_FUEL = 128 };
    machine_spend(m, size / BYTES_PER_FUEL);
    Snapshot *snapshot = ARENA_BOX(m->arena, Snapshot, ARENA_ARRAY(m->arena, Byte, size + 1), size,
                                   .pointer_size = m->pointer_size);
    if (size)
        memcpy(snapshot->bytes, bytes, size * sizeof *bytes);
    for (uint64_t at = 0; at + m->pointer_size <= size; at++) {
        Link link = link_at(m, bytes, at);
        if (bytes[at].origin == ENDED) {
            bytes_fill(snapshot->bytes + at, m->pointer_size, (Byte){.origin = ARBITRARY});
        } else if (link.target) {
            Description meaning = describe_pointer(m, link.target);
            link.text = meaning.text;
            bytes_write(snapshot->bytes + at, m->pointer_size, meaning.key);
            vec_push(m->arena, &snapshot->links, link);
            at += m->pointer_size - 1;
        }
    }
    return snapshot;
}

/* A block is known by what it does, and a __block variable that has moved is elsewhere. */
static bool holds_data(Machine *m, const Region *region, Address address) {
    if (!region || region->is_outside || region->state != REGION_ALIVE || region->moved_end ||
        block_function(m, address))
        return false;
    return region->symbol ? region->symbol->is_data
                          : region->kind != REGION_METHOD && region->kind != REGION_POOL;
}

static void add_view(Machine *m, View view) {
    machine_spend(m, 1);
    vec_push(m->arena, &vec_last(&m->outcome.events).views, view);
}

static void view_region(Machine *m, View view, Address address) {
    Region *region = object_at(m, address);
    if (!holds_data(m, region, address))
        return;
    if (!region->snapshot)
        region->snapshot = take_snapshot(m, region->bytes, region->capacity);
    view.snapshot = region->snapshot;
    view.start = address - region->address;
    view.region = region;
    view.may_be_ended &=
        m->program->is_optimized && region->kind == REGION_STACK && !region->has_scope;
    view.is_repeated = region->viewed_at == m->outcome.events.count;
    if (!view.is_repeated)
        region->first_label = view.label;
    view.first_label = region->first_label;
    region->viewed_at = m->outcome.events.count;
    add_view(m, view);
}

/* Breadth first, with the event's views from `next` on as the queue. */
static void follow_links(Machine *m, size_t next) {
    enum { MAX_NAME = 160 };
    const VisibleEvent *event = &vec_last(&m->outcome.events);
    for (; next < event->views.count; next++) {
        View from = event->views.items[next];
        for (size_t i = 0; !from.is_repeated && i < from.snapshot->links.count; i++) {
            Link link = from.snapshot->links.items[i];
            int64_t offset = (int64_t)(link.offset - from.start);
            const char *name = from.name && strlen(from.name) > MAX_NAME
                                   ? from.name
                                   : machine_text(m, "what is reached by offset %lld of %s",
                                                  (long long)offset, from.name);
            view_region(m, (View){key_mix(from.label, offset), name, .may_be_ended = true},
                        link.target);
        }
    }
}

static void view_exposure(Machine *m, const Exposure *exposure) {
    size_t first = vec_last(&m->outcome.events).views.count;
    view_region(m,
                (View){key_mix(exposure->way, exposure->time), exposure->name,
                       .may_be_ended = exposure->time < m->outcome.events.count},
                exposure->address);
    follow_links(m, first);
}

void expose_bytes(Machine *m, Key way, const char *name, const Byte *bytes, uint64_t size) {
    size_t first = vec_last(&m->outcome.events).views.count;
    add_view(m, (View){way, name, .snapshot = take_snapshot(m, bytes, size)});
    follow_links(m, first);
    const Snapshot *snapshot = vec_last(&m->outcome.events).views.items[first].snapshot;
    for (size_t i = 0; i < snapshot->links.count; i++)
        expose(m, key_mix(way, snapshot->links.items[i].offset),
               machine_text(m, "what is reached through %s", name), snapshot->links.items[i].target,
               REACH_LASTING);
}

void expose(Machine *m, Key way, const char *name, Address address, Reach reach) {
    const Region *region = object_at(m, address);
    if (reach == REACH_NONE || !holds_data(m, region, address))
        return;
    Exposure exposure = {way, name, address, m->outcome.events.count, m->outcome.events.count};
    view_exposure(m, &exposure);
    if (reach != REACH_LASTING ||
        (region->symbol && region->symbol->is_constant && !region->snapshot->links.count))
        return;
    size_t place = 0;
    while (place < m->exposures.count &&
           (m->exposures.items[place].way != way || m->exposures.items[place].address != address))
        place++;
    if (place == m->exposures.count)
        vec_push(m->arena, &m->exposures, exposure);
    m->exposures.items[place] = exposure;
}

void expose_again(Machine *m) {
    size_t kept = 0, now = m->outcome.events.count;
    for (size_t i = 0; i < m->exposures.count; i++) {
        Exposure exposure = m->exposures.items[i];
        if (exposure.viewed_at < now)
            view_exposure(m, &exposure);
        exposure.viewed_at = now;
        if (object_at(m, exposure.address)->state == REGION_ALIVE)
            m->exposures.items[kept++] = exposure;
    }
    m->exposures.count = kept;
}
