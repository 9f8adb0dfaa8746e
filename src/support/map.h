/* Hash maps in an arena, from byte strings or from pointers to pointers. A zeroed Map
 * is empty. Keys are copied. A missing key reads as NULL, so storing NULL removes one.
 * There is no iteration: output must not depend on hash order. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

void *map_get(const Map *map, const char *key);
void map_put(Arena *arena, Map *map, const char *key, const void *value);

void *map_get_bytes(const Map *map, const void *key, size_t length);
void map_put_bytes(Arena *arena, Map *map, const void *key, size_t length, const void *value);

void *map_get_pointer(const Map *map, const void *key);
void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value);

#endif
