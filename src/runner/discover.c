#include "runner/discover.h"

#include "runner/config_file.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char test_extensions[] = ".m|.mm|.M|.ll|.test";
static const char preprocessed_extensions[] = ".mi|.mii";
static const char possible_extensions[] = ".c|.cpp|.s|.mir|.txt|.yaml";
static const char skipped_folders[] = "Inputs|Output";

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    Map seen; /* folders by their real paths, which also ends a cycle of links; and tests */
    TestList tests;
    const DiscoveryHook *hook; /* or NULL */
    bool any_extension;
    bool wants_sources; /* and not only tests */
} Search;

static void report_unreadable(Search *search, const char *name) {
    diag_report(search->diags, DIAG_ERROR, NO_LOC, "cannot read %s: %s", name, strerror(errno));
}

static bool is_first_visit(Search *search, const char *path) {
    if (map_get(&search->seen, path))
        return false;
    map_put(search->arena, &search->seen, path, path);
    return true;
}

static void add_test(Search *search, const char *name, const char *real_folder) {
    const char *path = arena_printf(search->arena, "%s/%s", real_folder, path_name(name));
    if (is_first_visit(search, path))
        vec_push(search->arena, &search->tests, (Test){.name = name, .path = path});
}

bool discover_has_run_line(const char *name) {
    Text source = text_new(arena_create());
    bool found =
        !file_read(name, &source) || memmem(source.data, source.length, "RUN:", strlen("RUN:"));
    arena_destroy(source.arena);
    return found;
}

static bool is_test(const char *name) {
    return words_find_choice(test_extensions, path_extension(name), NULL) ||
           (words_find_choice(possible_extensions, path_extension(name), NULL) &&
            discover_has_run_line(name));
}

static bool is_taken_over(Search *search, const char *path, bool is_named) {
    TestList found = {0};
    if (!search->hook || !search->hook->take_over(search->hook->context, path, is_named, &found))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        const Test *test = &found.items[i];
        if (is_first_visit(search, test->identity ? test->identity : test->path))
            vec_push(search->arena, &search->tests, *test);
    }
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool is_wanted(const Search *search, const char *name) {
    return is_test(name) || (search->any_extension && discover_has_run_line(name)) ||
           (search->wants_sources &&
            words_find_choice(preprocessed_extensions, path_extension(name), NULL));
}

/* Those names mean something only among tests. */
static bool is_skipped(const Search *search, const char *parent, const char *name) {
    return words_find_choice(skipped_folders, name, NULL) &&
           (!search->wants_sources || config_file_over(search->arena, parent, true));
}

static void search_folder(Search *search, const char *folder) {
    const char *real_folder = file_real_path(search->arena, folder);
    if (!is_first_visit(search, real_folder))
        return;
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        report_unreadable(search, folder);
        return;
    }
    const char *separator = string_ends_with(folder, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        const struct dirent *entry = entries[i];
        const char *name = arena_printf(search->arena, "%s%s%s", folder, separator, entry->d_name);
        /* A dangling link counts, so that reading it says so. */
        if (entry->d_type == DT_REG || file_is_regular(name) || access(name, F_OK) != 0) {
            if (is_wanted(search, name))
                add_test(search, name, real_folder);
        } else if (file_is_folder(name) && !is_skipped(search, folder, entry->d_name) &&
                   !is_taken_over(search, name, false)) {
            search_folder(search, name);
        }
        free(entries[i]);
    }
    free(entries);
}

static void search_path(Search *search, const char *path) {
    Arena *arena = search->arena;
    struct stat status;
    if (string_equal(path, "-"))
        diag_report(search->diags, DIAG_ERROR, NO_LOC,
                    "a test cannot come from stdin: %%s is a file");
    else if (is_taken_over(search, path, true))
        return;
    else if (stat(path, &status) != 0)
        report_unreadable(search, path);
    else if (S_ISDIR(status.st_mode))
        search_folder(search, path);
    else if (S_ISREG(status.st_mode))
        add_test(search, path, file_real_path(arena, path_directory(arena, path)));
    else
        diag_report(search->diags, DIAG_ERROR, NO_LOC, "%s is neither a file nor a folder", path);
}

TestList discover_tests_with(Arena *arena, const StringVec *paths, const DiscoveryHook *hook,
                             Diagnostics *diags) {
    Search search = {.arena = arena, .diags = diags, .hook = hook};
    for (size_t i = 0; i < paths->count; i++)
        search_path(&search, paths->items[i]);
    return search.tests;
}

TestList discover_tests(Arena *arena, const StringVec *paths, Diagnostics *diags) {
    return discover_tests_with(arena, paths, NULL, diags);
}

TestList discover_possible_tests(Arena *arena, const char *path, Diagnostics *diags) {
    Search search = {.arena = arena, .diags = diags, .any_extension = true};
    search_path(&search, path);
    return search.tests;
}

TestList discover_sources(Arena *arena, const char *folder, Diagnostics *diags) {
    Search search = {.arena = arena, .diags = diags, .wants_sources = true};
    search_path(&search, folder);
    return search.tests;
}
