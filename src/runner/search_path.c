#include "runner/search_path.h"

#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"
#include "support/words.h"

#include <string.h>

static bool is_system_folder(const char *folder) {
    return words_find_choice("/usr/bin|/bin", folder, NULL);
}

static bool is_same_file(Arena *arena, const char *a, const char *b) {
    return string_equal(a, b) || string_equal(file_real_path(arena, a), file_real_path(arena, b));
}

void search_path_use_compiler(Arena *arena, TestSuite *suite, const char *program) {
    const char *named = file_real_path(arena, path_directory(arena, program));
    const char *real = path_directory(arena, file_real_path(arena, program));
    suite->has_other_llvm = !is_same_file(arena, real, installation_llvm_programs);
    /* A link in /usr/bin, or to it, says nothing about its neighbours. */
    if (string_equal(named, real) ? suite->has_other_llvm : !is_system_folder(named))
        vec_push(arena, &suite->compiler_folders, named);
    if (suite->has_other_llvm && !string_equal(named, real) && !is_system_folder(real))
        vec_push(arena, &suite->compiler_folders, real);
}

const char *search_path_arrange(Arena *arena, const TestSuite *suite, const char *inherited,
                                const char *stand_ins) {
    const char *here = file_real_path(arena, ".");
    StringVec folders = {0};
    strings_append(arena, &folders, suite->compiler_folders.items, suite->compiler_folders.count);
    char *rest = arena_strdup(arena, inherited ? inherited : "/usr/bin:/bin");
    const char *folder;
    while ((folder = strsep(&rest, ":")) && !is_system_folder(folder))
        if (!suite->has_other_llvm || !is_same_file(arena, folder, installation_llvm_programs))
            vec_push(arena, &folders, path_join(arena, here, folder));
    if (stand_ins)
        vec_push(arena, &folders, stand_ins);
    vec_push(arena, &folders, installation_llvm_programs);
    for (; folder; folder = strsep(&rest, ":"))
        vec_push(arena, &folders, path_join(arena, here, folder));
    return strings_join(arena, &folders, ":");
}

bool search_path_leads_to_our_llvm(Arena *arena, const char *search_path, const char *command) {
    const char *ours = path_join(arena, installation_llvm_programs, path_name(command));
    if (strchr(command, '/'))
        return is_same_file(arena, command, ours);
    char *rest = search_path ? arena_strdup(arena, search_path) : NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        if (string_equal(folder, installation_llvm_programs))
            return true;
        const char *found = process_find(arena, command, folder);
        if (found)
            return is_same_file(arena, found, ours);
    }
    return false;
}
