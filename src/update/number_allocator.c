/* A segment tree of minima over the times at which the numbers come free. The lowest free number
 * is found by going down from the root, to the left wherever that side has one, so both
 * operations take logarithmic time. When none is free, the tree doubles. */
#include "update/number_allocator.h"

#include <stdint.h>
#include <sys/param.h>

static void refresh(size_t *tree, size_t node) {
    tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);
}

static void grow(Arena *arena, NumberAllocator *allocator) {
    NumberAllocator old = *allocator;
    allocator->capacity = old.capacity ? 2 * old.capacity : 1;
    allocator->free_from = ARENA_ARRAY(arena, size_t, 2 * allocator->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        allocator->free_from[allocator->capacity + i] = old.free_from[old.capacity + i];
    for (size_t node = allocator->capacity - 1; node; node--)
        refresh(allocator->free_from, node);
}

size_t allocator_lowest_free(Arena *arena, NumberAllocator *allocator, size_t now) {
    if (!allocator->capacity || allocator->free_from[1] > now)
        grow(arena, allocator);
    size_t node = 1;
    while (node < allocator->capacity)
        node = 2 * node + (allocator->free_from[2 * node] > now);
    return node - allocator->capacity;
}

void allocator_reserve(NumberAllocator *allocator, size_t number, size_t until) {
    size_t node = allocator->capacity + number;
    allocator->free_from[node] = until == SIZE_MAX ? until : until + 1;
    while ((node /= 2))
        refresh(allocator->free_from, node);
}
