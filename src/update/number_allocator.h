/* Hands out numbers from 0, always the lowest that is free, each until a given time. Time does not
 * go backwards. A zeroed NumberAllocator has every number free. */
#ifndef UPDATE_NUMBER_ALLOCATOR_H
#define UPDATE_NUMBER_ALLOCATOR_H

#include "support/arena.h"

typedef struct {
    size_t capacity; /* a power of two */
    /* A binary tree from index 1. A leaf has the time when its number comes free, and any other
     * node the earliest below it. */
    size_t *free_from;
} NumberAllocator;

size_t allocator_lowest_free(Arena *arena, NumberAllocator *allocator, size_t now);

/* Reserves a number that allocator_lowest_free gave, up to and including a time; SIZE_MAX is for
 * ever. */
void allocator_reserve(NumberAllocator *allocator, size_t number, size_t until);

#endif
