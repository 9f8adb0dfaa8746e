#include "support/path.h"

#include "support/text.h"

#include <string.h>

const char *path_join(Arena *arena, const char *directory, const char *path) {
    if (!directory || !*directory || path[0] == '/' || string_equal(path, "-"))
        return path;
    return arena_printf(arena, "%s%s%s", directory, string_ends_with(directory, "/") ? "" : "/",
                        path);
}

const char *path_directory(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *path_with_extension(Arena *arena, const char *path, const char *extension) {
    return arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
    Text way = text_new(arena);
    for (; *folder == '/' && folder[1]; folder = path_directory(arena, folder)) {
        if (string_starts_with(path, folder) && path[strlen(folder)] == '/')
            return arena_printf(arena, "%s%s", way.data, path + strlen(folder) + 1);
        text_append(&way, "../");
    }
    return path;
}
