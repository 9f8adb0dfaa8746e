/* Growable arrays in an arena. A zeroed VEC is empty. Pushing may move the items. */
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include "support/arena.h"

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define VEC(T)                                                                                     \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The item is evaluated first, so it may itself push to the same array. */
#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_item = (__VA_ARGS__);                                     \
        if ((vec)->count == (vec)->capacity)                                                       \
            (vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, sizeof pushed_item);  \
        (vec)->items[(vec)->count++] = pushed_item;                                                \
    } while (0)

/* Gives an empty array room for that many items, which saves the copies that growth leaves. */
#define vec_reserve(arena, vec, room)                                                              \
    ((vec)->capacity = (room),                                                                     \
     (vec)->items = arena_alloc((arena), (vec)->capacity * sizeof *(vec)->items))

#define vec_last(vec) ((vec)->items[(vec)->count - 1])

typedef VEC(const char *) StringVec;

/* Returns a larger copy of a full array, and updates its capacity. */
void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);

#endif
