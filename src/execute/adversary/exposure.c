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
    m->snapshot_count++;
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
    for (const Byte *byte = snapshot->bytes; byte < snapshot->bytes + size; byte++)
        snapshot->digest = key_mix(snapshot->digest, byte->value | byte->undefined << 8);
    return snapshot;
}

/* A __block variable that has moved is elsewhere. */
static bool can_be_viewed(const Region *region) {
    if (!region || region->is_outside || region->moved_end)
        return false;
    if (region->symbol)
        return region->symbol->is_data;
    return region->kind == REGION_HEAP ||
           (region->state == REGION_ALIVE && region->kind != REGION_METHOD &&
            region->kind != REGION_POOL);
}

static VisibleEvent *last_event(const Machine *m) {
    return &vec_last(&m->outcome.events);
}

static void add_view(Machine *m, View view) {
    enum { VIEWS_PER_FUEL = 8 };
    machine_spend(m, last_event(m)->views.count % VIEWS_PER_FUEL == VIEWS_PER_FUEL - 1);
    vec_push(m->arena, &last_event(m)->views, view);
}

/* A block is known by what it does, so a sequel has to call it. */
static void note_block(Machine *m, View view, Address block) {
    const Region *region = object_at(m, block);
    if (region->state != REGION_ALIVE || (view.may_be_ended && region->kind == REGION_STACK))
        return;
    machine_spend(m, 1);
    vec_push(m->arena, &last_event(m)->blocks,
             (ExposedBlock){view.label, block, block_function(m, block)});
}

static void view_region(Machine *m, View view, Address address) {
    static const Snapshot nothing;
    Region *region = object_at(m, address);
    if (block_function(m, address)) {
        note_block(m, view, address);
        return;
    }
    if (!can_be_viewed(region))
        return;
    view.is_freed = region->state == REGION_DEAD;
    if (!region->snapshot && !view.is_freed)
        region->snapshot = take_snapshot(m, region->bytes, region->capacity);
    view.snapshot = view.is_freed ? &nothing : region->snapshot;
    view.start = address - region->address;
    view.region = region;
    view.is_optimized = m->program->is_optimized;
    size_t now = m->outcome.events.count + m->outcome.pure_calls.count;
    view.is_repeated = region->viewed_at == now;
    if (!view.is_repeated)
        region->first_label = view.label;
    view.first_label = region->first_label;
    region->viewed_at = now;
    add_view(m, view);
}

/* Breadth first, with the event's views from `next` on as the queue. */
static void follow_links(Machine *m, size_t next) {
    enum { MAX_NAME = 160 };
    for (; next < last_event(m)->views.count; next++) {
        View from = last_event(m)->views.items[next];
        for (size_t i = 0; !from.is_repeated && i < from.snapshot->links.count; i++) {
            Link link = from.snapshot->links.items[i];
            int64_t offset = (int64_t)(link.offset - from.start);
            const char *name = from.name && strlen(from.name) > MAX_NAME
                                   ? from.name
                                   : machine_text(m, "what is reached by offset %lld of %s",
                                                  (long long)offset, from.name);
            view_region(
                m, (View){key_mix(from.label, offset), name, .may_be_ended = from.may_be_ended},
                link.target);
        }
    }
}

static bool can_change(const View *view) {
    const Symbol *symbol = view->region->symbol;
    return !view->is_freed && !(symbol && symbol->is_constant && !view->snapshot->links.count);
}

/* The view's region stays exposed, even if the way to it is cut. */
static void keep(Machine *m, Exposure exposure, const View *view) {
    exposure.address = view->region->address + view->start;
    exposure.time = exposure.viewed_at = m->outcome.events.count;
    exposure.is_superseded = false;
    Region *region = object_at(m, exposure.address);
    region->was_blank |= region->kind == REGION_STACK && !region->is_kept && !region->is_written;
    region->is_kept = true;
    vec_push(m->arena, &m->exposures, exposure);
}

/* A new view has no time in its label, since a pure call may be made at any. */
static void view_exposure(Machine *m, Exposure exposure) {
    size_t first = last_event(m)->views.count;
    bool is_old = exposure.time != 0;
    const char *name = is_old ? machine_text(m, "%s (since \"%s\")", exposure.name,
                                             m->outcome.events.items[exposure.time - 1].text)
                              : exposure.name;
    view_region(m, (View){key_mix(exposure.way, exposure.time), name, .may_be_ended = is_old},
                exposure.address);
    follow_links(m, first);
    for (size_t i = first; exposure.reach == REACH_LASTING && i < last_event(m)->views.count; i++) {
        const View *view = &last_event(m)->views.items[i];
        if (i > first) {
            exposure.way = view->label;
            exposure.name = view->name;
        }
        if (can_change(view) && (i == first ? !is_old : !view->region->is_kept))
            keep(m, exposure, view);
    }
}

void expose(Machine *m, Exposure exposure) {
    const Region *region = object_at(m, exposure.address);
    if (exposure.reach == REACH_NONE || !region || region->is_outside)
        return;
    for (size_t i = 0; exposure.reach == REACH_LASTING && region->is_kept && i < m->exposures.count;
         i++) {
        Exposure *old = &m->exposures.items[i];
        old->is_superseded |= old->way == exposure.way && old->address == exposure.address;
    }
    view_exposure(m, exposure);
}

void expose_pending(Machine *m, Key way, const char *name, Address address) {
    const Region *region = object_at(m, address);
    if (!m->mode.is_observed || !region || !region->is_dirty || region->is_known_object)
        return;
    Snapshot *snapshot = take_snapshot(m, region->bytes, region->capacity);
    add_view(m, (View){key_mix(way, region->key), machine_text(m, "what %s points to", name),
                       snapshot, .start = address - region->address});
}

void expose_bytes(Machine *m, Key way, const char *name, const Byte *bytes, uint64_t size,
                  Reach reach) {
    const Snapshot *snapshot = take_snapshot(m, bytes, size);
    add_view(m, (View){way, name, .snapshot = snapshot});
    for (size_t i = 0; i < snapshot->links.count; i++) {
        Link link = snapshot->links.items[i];
        expose(m, (Exposure){key_mix(way, link.offset),
                             machine_text(m, "what is reached by offset %llu of %s",
                                          (unsigned long long)link.offset, name),
                             link.target, .reach = reach});
    }
}

/* Unoptimised code ends a variable by storing nil in it, where optimised code leaves the pointer.
 * Such a nil shows itself to have been an assignment only when the variable is stored to again. */
const Byte *expose_strong_store(Machine *m, Address slot, const Byte *value) {
    Region *local = object_at(m, slot);
    bool was_assigned = memory_access(m, slot, m->pointer_size, ACCESS_READ)->origin == CLEARED;
    for (size_t i = local->cleared_at; was_assigned && i < m->outcome.events.count; i++) {
        const VisibleEvent *event = &m->outcome.events.items[i];
        for (size_t j = 0; j < event->views.count; j++) {
            const View *view = &event->views.items[j];
            uint64_t offset = slot - local->address;
            if (view->region == local && offset + m->pointer_size <= view->snapshot->size &&
                view->snapshot->bytes[offset].origin == CLEARED)
                bytes_write(view->snapshot->bytes + offset, m->pointer_size, 0);
        }
    }
    if (bytes_read(value, m->pointer_size))
        return value;
    local->cleared_at = m->outcome.events.count;
    Byte *nil = ARENA_ARRAY(m->arena, Byte, m->pointer_size);
    bytes_fill(nil, m->pointer_size, (Byte){.origin = CLEARED});
    return nil;
}

void expose_again(Machine *m) {
    size_t kept = 0, now = m->outcome.events.count;
    for (size_t i = 0; i < m->exposures.count; i++) {
        Exposure exposure = m->exposures.items[i];
        const Region *region = object_at(m, exposure.address);
        if (region->begun_at >= exposure.time)
            continue;
        size_t snapshots = m->snapshot_count;
        if (exposure.viewed_at < now)
            view_exposure(m, exposure);
        if (exposure.variable && m->snapshot_count > snapshots)
            vec_push(
                m->arena, &m->outcome.indirect_changes,
                (StaticChange){exposure.variable, exposure.offset, m->pointer_size, .time = now});
        exposure.viewed_at = now;
        if (region->state == REGION_ALIVE && !exposure.is_superseded)
            m->exposures.items[kept++] = exposure;
    }
    m->exposures.count = kept;
}
