/* Releasing as early as ARC allows. An unoptimised reference keeps each variable's object to the
 * end of its scope, and so survives uses that its source does not protect. An optimiser may release
 * right after the variable's last use.
 *
 * So each pointer that comes from outside gets an *origin*, which travels with its bytes through
 * registers and locals. A first run notes, for each imprecise release, when a pointer of that
 * origin was last used. A second run performs the release at the next call or release after that
 * use. If the second run goes wrong, the source has promised nothing. */
#include "execute/runtime/runtime.h"

void origin_begin(Machine *m, Byte *pointer) {
    if (!m->mode.is_reference || !bytes_are_defined(pointer, m->pointer_size))
        return;
    Region *region = object_at(m, bytes_read(pointer, m->pointer_size));
    pointer->origin = 0;
    if (!region || !region->is_counted || m->origins.count + 1 >= FIRST_MARK)
        return;
    vec_push(m->arena, &m->origins, (PointerOrigin){region, .last_use = m->tick});
    pointer->origin = m->origins.count;
}

static PointerOrigin *origin_of(const Machine *m, unsigned number) {
    return number && number <= m->origins.count ? &m->origins.items[number - 1] : NULL;
}

void origin_use(Machine *m, const Byte *pointer) {
    PointerOrigin *origin = origin_of(m, pointer->origin);
    if (origin)
        origin->last_use = m->tick;
}

/* Destructors come at other times in the second run, so time stands still in them. */
void origin_tick(Machine *m) {
    const EarlyReleaseVec *planned = m->mode.early_releases;
    if (m->quiet)
        return;
    while (planned && m->next_early_release < planned->count &&
           planned->items[m->next_early_release].tick <= m->tick) {
        PointerOrigin *origin = origin_of(m, planned->items[m->next_early_release++].origin);
        if (origin) {
            origin->released_early++;
            release_region(m, origin->region);
        }
    }
    m->tick++;
}

bool origin_release(Machine *m, const Byte *pointer) {
    PointerOrigin *origin = m->quiet ? NULL : origin_of(m, pointer->origin);
    if (!origin || origin->region->address != bytes_read(pointer, m->pointer_size))
        return true;
    if (origin->released_early) {
        origin->released_early--;
        return false;
    }
    if (origin->last_use + 1 < m->tick)
        vec_push(m->arena, &m->outcome.early_releases,
                 (EarlyRelease){origin->last_use, pointer->origin});
    return true;
}
