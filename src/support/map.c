/* A hash table with open addressing and linear probing, which doubles when it is three quarters
 * full. No entry is ever removed, so the first free slot ends a search. */
#include "support/map.h"

#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct MapEntry {
    uint64_t hash;
    union {
        const void *copy;
        char bytes[sizeof(void *)]; /* if they fit, as most keys are pointers */
    } key;
    size_t size; /* the key's length plus 1; 0 in a free slot */
    const void *value;
} MapEntry;

static const void *key_of(const MapEntry *entry) {
    return entry->size - 1 <= sizeof entry->key ? entry->key.bytes : entry->key.copy;
}

static MapEntry *find_slot(const Map *map, uint64_t hash, const void *key, size_t length) {
    size_t mask = map->capacity - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        MapEntry *entry = &map->entries[i];
        if (!entry->size || (entry->hash == hash && entry->size == length + 1 &&
                             (!length || memcmp(key_of(entry), key, length) == 0)))
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->size)
            *find_slot(map, entry->hash, key_of(entry), entry->size - 1) = *entry;
    }
}

void *map_get_bytes(const Map *map, const void *key, size_t length) {
    if (!map->count)
        return NULL;
    return (void *)find_slot(map, XXH3_64bits(key, length), key, length)->value;
}

void map_put_bytes(Arena *arena, Map *map, const void *key, size_t length, const void *value) {
    if (map->count * 4 >= map->capacity * 3)
        grow(arena, map);
    uint64_t hash = XXH3_64bits(key, length);
    MapEntry *entry = find_slot(map, hash, key, length);
    if (!entry->size) {
        *entry = (MapEntry){.hash = hash, .size = length + 1};
        if (length > sizeof entry->key)
            entry->key.copy = arena_copy(arena, key, length);
        else if (length)
            memcpy(entry->key.bytes, key, length);
        map->count++;
    }
    entry->value = value;
}

void *map_get(const Map *map, const char *key) {
    return map_get_bytes(map, key, strlen(key));
}

void map_put(Arena *arena, Map *map, const char *key, const void *value) {
    map_put_bytes(arena, map, key, strlen(key), value);
}

void *map_get_pointer(const Map *map, const void *key) {
    return map_get_bytes(map, &key, sizeof key);
}

void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value) {
    map_put_bytes(arena, map, &key, sizeof key, value);
}
