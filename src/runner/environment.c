#include "runner/environment.h"

#include <string.h>

static bool has_name(const char *entry, const char *name, size_t length) {
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

const char *environment_get(const StringVec *environment, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < environment->count; i++)
        if (has_name(environment->items[i], name, length))
            return environment->items[i] + length + 1;
    return NULL;
}

void environment_change(Arena *arena, StringVec *environment, const char *change) {
    size_t length = strcspn(change, "=");
    StringVec changed = {0};
    for (size_t i = 0; i < environment->count; i++)
        if (!has_name(environment->items[i], change, length))
            vec_push(arena, &changed, environment->items[i]);
    if (change[length])
        vec_push(arena, &changed, change);
    *environment = changed;
}
