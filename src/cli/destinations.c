#include "cli/destinations.h"

#include "support/file.h"
#include "support/path.h"

#include <string.h>

/* The source's own name, in the real path of its folder. */
static const char *locate_source(Arena *arena, const CompileJob *job) {
    const char *path = path_join(arena, job->directory, job->path);
    const char *name = string_equal(path, "-") ? "stdin" : path_name(path);
    return path_join(arena, file_real_path(arena, path_directory(arena, path)), name);
}

/* The length of the deepest folder that holds them all, with its slash. */
static size_t common_folder_length(const char *const *paths, size_t count) {
    size_t length = strlen(paths[0]);
    for (size_t i = 0; i < count; i++)
        while (length && (paths[0][length - 1] != '/' || strncmp(paths[0], paths[i], length) != 0))
            length--;
    return length;
}

static bool are_distinct(Arena *arena, const Command *command, const StringVec *paths) {
    Map taken = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = file_real_path(arena, paths->items[i]);
        if (map_get(&taken, path)) {
            command_usage_error(command, "writing %s would overwrite another file's result",
                                paths->items[i]);
            return false;
        }
        map_put(arena, &taken, path, path);
    }
    return true;
}

bool destinations_are_safe(const OverwriteQuery *query) {
    Diagnostics diags = diag_new(query->arena);
    overwrite_is_safe(query, &diags);
    return command_report(&diags) == STATUS_OK;
}

bool destinations_choose(const Command *command, Plan *plan, const char *output, bool several,
                         const char *extension, Destinations *destinations) {
    Arena *arena = plan->arena;
    size_t count = plan->jobs.count;
    bool to_stdout = string_equal(output, "-");
    *destinations = (Destinations){
        .paths = ARENA_ARRAY(arena, const char *, count),
        .in_folder =
            !to_stdout && (several || string_ends_with(output, "/") || file_is_folder(output)),
    };
    if (destinations->in_folder && file_is_regular(output)) {
        command_usage_error(command, "several results need a folder, but %s is a file", output);
        return false;
    }
    const char **sources = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        sources[i] = locate_source(arena, &plan->jobs.items[i]);
    size_t common = common_folder_length(sources, count);
    for (size_t i = 0, number = 1; i < count; i++) {
        bool is_further =
            i && plan->jobs.items[i].configuration && string_equal(sources[i], sources[i - 1]);
        number = is_further ? number + 1 : 1;
        const char *name = path_with_extension(
            arena, sources[i] + common,
            is_further ? arena_printf(arena, ".%zu%s", number, extension) : extension);
        destinations->paths[i] = destinations->in_folder ? path_join(arena, output, name) : output;
    }
    OverwriteQuery query = {arena, {destinations->paths, count, count}, .plan = plan};
    return to_stdout ||
           (destinations_are_safe(&query) && are_distinct(arena, command, &query.outputs));
}

Status destinations_write(Arena *arena, const Destinations *destinations, size_t index,
                          const Text *result) {
    const char *path = destinations->paths[index];
    if (destinations->in_folder)
        file_make_folders(arena, path_directory(arena, path)); /* the write reports a failure */
    return command_write(path, result);
}
