/* Hands out numbers from 0, always the lowest that is free, each until a given time. Time does not
 * go backwards. A zeroed Leases has every number free. */
#ifndef UPDATE_LEASES_H
#define UPDATE_LEASES_H

#include "support/arena.h"

typedef struct {
    size_t capacity; /* a power of two */
    /* A binary tree from index 1. A leaf has the time when its number comes free, and any other
     * node the earliest below it. */
    size_t *free_from;
} Leases;

size_t leases_first_free(Arena *arena, Leases *leases, size_t now);

/* Takes a number that leases_first_free gave, up to and including a time; SIZE_MAX is for ever. */
void leases_take(Leases *leases, size_t number, size_t until);

#endif
