#include "compare/outline.h"

#include <ctype.h>
#include <string.h>

/* The names that the Blocks ABI gives these functions; a helper's may contain any other. */
static const struct {
    const char *mark, *name;
} roles[ROLE_COUNT] = {
    [ROLE_BLOCK] = {"_block_invoke", "block"},
    [ROLE_BLOCK_COPY] = {"__copy_helper_block_", "copy helper"},
    [ROLE_BLOCK_DISPOSE] = {"__destroy_helper_block_", "dispose helper"},
    [ROLE_BYREF_COPY] = {"__Block_byref_object_copy_", "byref copy helper"},
    [ROLE_BYREF_DISPOSE] = {"__Block_byref_object_dispose_", "byref dispose helper"},
};

Role role_of(const char *function_name) {
    for (Role role = ROLE_COUNT - 1; role > ROLE_NONE; role--)
        if (strstr(function_name, roles[role].mark))
            return role;
    return ROLE_NONE;
}

const char *role_name(Role role) {
    return roles[role].name;
}

Outline *outline_add(ModuleOutline *module, const char *name, bool is_function) {
    Outline *outline =
        ARENA_BOX(module->arena, Outline, .name = arena_strdup(module->arena, name),
                  .is_function = is_function, .role = is_function ? role_of(name) : ROLE_NONE);
    vec_push(module->arena, &module->items, outline);
    map_put(module->arena, &module->by_name, name, outline);
    return outline;
}

size_t outline_refer(Arena *arena, Outline *outline, const char *function_name) {
    const size_t *place = map_get(&outline->places, function_name);
    if (place)
        return *place;
    StringVec *known = &outline->generated[role_of(function_name)];
    vec_push(arena, known, arena_strdup(arena, function_name));
    map_put(arena, &outline->places, function_name, ARENA_BOX(arena, size_t, known->count));
    return known->count;
}

void outline_take_line(Outline *outline, Text *key, Text *shown) {
    Arena *arena = key->arena;
    Line line = {.key = arena_strdup(arena, key->data)};
    line.shown = string_equal(key->data, shown->data) ? line.key : arena_strdup(arena, shown->data);
    vec_push(arena, &outline->lines, line);
    text_truncate(key, 0);
    text_truncate(shown, 0);
}

static size_t without_number(const char *name, size_t length, char joiner) {
    size_t end = length;
    while (end && isdigit((unsigned char)name[end - 1]))
        end--;
    if (!end)
        return 0;
    return end < length && name[end - 1] == joiner ? end - 1 : length;
}

const char *name_stem(Arena *arena, const char *name) {
    size_t length = without_number(name, strlen(name), '.');
    if (role_of(name) == ROLE_BLOCK)
        length = without_number(name, length, '_');
    return arena_strndup(arena, name, length);
}

size_t serial_of(Arena *arena, Serials *serials, const void *key, size_t length, bool *is_new) {
    const size_t *known = map_get_bytes(&serials->numbers, key, length);
    if (is_new)
        *is_new = !known;
    if (known)
        return *known;
    map_put_bytes(arena, &serials->numbers, key, length,
                  ARENA_BOX(arena, size_t, ++serials->count));
    return serials->count;
}
