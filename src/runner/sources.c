#include "runner/sources.h"

#include "ir/module.h"
#include "runline/compilations.h"
#include "runner/config_file.h"
#include "runner/discover.h"
#include "runner/lit_library.h"
#include "runner/plan.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>
#include <unistd.h>

enum { CONFIG_TIMEOUT = 60 };

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    LitLibrary *lit; /* NULL if configurations are not read */
    Map configs;     /* a folder -> the configuration over it, or "" */
    SourceFiles files;
} Finder;

static const char *config_over(Finder *finder, const char *path) {
    Arena *arena = finder->arena;
    const char *folder = path_directory(arena, path);
    if (!map_get(&finder->configs, folder)) {
        const char *config = config_file_over(arena, folder, false);
        map_put(arena, &finder->configs, folder, config ? config : "");
    }
    return map_get(&finder->configs, folder);
}

static void refuse(const Finder *finder, const char *path, const char *reason) {
    diag_report(finder->diags, DIAG_REFUSAL, (SourceLoc){.file = path},
                "%s; --no-config goes without it", reason);
}

/* lit knows a test of a build folder by a name that is no file. */
static void add_file(Finder *finder, const char *name, SourceFile file) {
    const char *trouble = NULL;
    if (finder->lit && file_is_regular(file.path) && !path_names_ir(file.path)) {
        /* A link may lead into a suite. */
        const char *place = *config_over(finder, name) ? name : file_real_path(finder->arena, name);
        if (*config_over(finder, place))
            file.configured = lit_library_script(finder->lit, place, &trouble);
    }
    if (trouble && discover_has_run_line(file.path))
        refuse(finder, name,
               arena_printf(finder->arena, "cannot read its lit configuration: %s", trouble));
    else
        vec_push(finder->arena, &finder->files, file);
}

static void add_folder(Finder *finder, const SourceSearch *search, const char *folder) {
    Arena *arena = finder->arena;
    Map added = {0};
    TestList tests = finder->lit ? lit_library_discover(finder->lit, &(StringVec){&folder, 1, 1})
                                 : (TestList){0};
    for (size_t i = 0; i < tests.count; i++) {
        const Test *test = &tests.items[i];
        if (!test->plan)
            continue;
        map_put(arena, &added, file_real_path(arena, test->path), test);
        if (test->plan->kind == PLAN_DECIDED)
            refuse(finder, test->name, test->plan->outcome.reason);
        else
            add_file(finder, test->name,
                     (SourceFile){.path = file_is_regular(test->name) ? test->name : test->path,
                                  .folder = folder});
    }
    TestList others = search->search(arena, folder, finder->diags);
    for (size_t i = 0; i < others.count; i++) {
        const char *name = others.items[i].name;
        if (!added.count || !map_get(&added, file_real_path(arena, name)))
            add_file(finder, name, (SourceFile){name, .folder = folder});
    }
}

/* A build folder has paths for tests that are not in it. Returns false for any other path. */
static bool add_tests_of_build(Finder *finder, const char *path) {
    if (!finder->lit || access(path, F_OK) == 0)
        return false;
    size_t known = finder->files.count;
    TestList tests = lit_library_discover(finder->lit, &(StringVec){&path, 1, 1});
    for (size_t i = 0; i < tests.count; i++) {
        const Test *test = &tests.items[i];
        if (test->plan->kind == PLAN_PENDING)
            add_file(
                finder, test->name,
                (SourceFile){test->path, .folder = string_equal(test->name, path) ? NULL : path});
    }
    return finder->files.count > known;
}

SourceFiles source_files_find(Arena *arena, const SourceSearch *search, const StringVec *paths,
                              Diagnostics *diags) {
    LitOptions options = {.timeout = CONFIG_TIMEOUT, .has_side = true};
    Diagnostics repeated = diag_new(arena); /* the other search reports the same */
    Finder finder = {arena, .diags = diags};
    if (!search->without_config)
        finder.lit = lit_library_new(arena, &options, search->suite, &repeated);
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (string_equal(path, "-"))
            vec_push(arena, &finder.files, (SourceFile){.path = path});
        else if (search->search && file_is_folder(path))
            add_folder(&finder, search, path);
        else if (!add_tests_of_build(&finder, path))
            add_file(&finder, path, (SourceFile){.path = path});
    }
    if (finder.lit)
        lit_library_close(finder.lit);
    return finder.files;
}

static bool names_objective_c(const char *text) {
    return strstr(text, "objective-c") || strstr(text, "-ObjC");
}

/* A test of any other extension names its language in a RUN line, or leaves that to its suite. */
bool source_file_is_objective_c(Arena *arena, const SourceFile *file) {
    const char *extension = path_extension(file->path);
    if (words_find_choice(".m|.mm|.M|.mi|.mii", extension, NULL))
        return true;
    Text text = text_new(arena);
    if (path_names_ir(file->path) || !file_read(file->path, &text))
        return false;
    ScriptRequest script = {file->path,
                            file->path,
                            text.data,
                            text.length,
                            "%t",
                            .configured = file->configured,
                            .takes_every_branch = true};
    Diagnostics unheeded = diag_new(arena);
    TestCompilations found = test_compilations(arena, &script, &unheeded);
    for (size_t i = 0; i < found.count; i++)
        if (found.items[i].generates_code &&
            names_objective_c(words_join(arena, &found.items[i].flags)))
            return true;
    return words_find_choice(".c|.cpp", extension, NULL) && names_objective_c(text.data);
}
