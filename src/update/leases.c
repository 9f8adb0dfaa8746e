#include "update/leases.h"

#include <stdint.h>
#include <sys/param.h>

static void refresh(size_t *tree, size_t node) {
    tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);
}

static void grow(Arena *arena, Leases *leases) {
    Leases old = *leases;
    leases->capacity = old.capacity ? 2 * old.capacity : 1;
    leases->free_from = ARENA_ARRAY(arena, size_t, 2 * leases->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        leases->free_from[leases->capacity + i] = old.free_from[old.capacity + i];
    for (size_t node = leases->capacity - 1; node; node--)
        refresh(leases->free_from, node);
}

size_t leases_first_free(Arena *arena, Leases *leases, size_t now) {
    if (!leases->capacity || leases->free_from[1] > now)
        grow(arena, leases);
    size_t node = 1;
    while (node < leases->capacity)
        node = 2 * node + (leases->free_from[2 * node] > now);
    return node - leases->capacity;
}

void leases_take(Leases *leases, size_t number, size_t until) {
    size_t node = leases->capacity + number;
    leases->free_from[node] = until == SIZE_MAX ? until : until + 1;
    while ((node /= 2))
        refresh(leases->free_from, node);
}
