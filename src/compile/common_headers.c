/* A file's preamble is followed into its own headers. A header that many files reach, or that we
 * cannot find and so take for the system's, is a step on its route. Files share the first steps
 * that they have in common. */
#include "compile/common_headers.h"

#include "frontend/shared_headers/preamble.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

enum {
    FEWEST_JOBS = 3,   /* precompiling costs as much as two parses */
    COMMON_ONE_IN = 3, /* a header is common if this share of the files reach it */
    INCLUDE_DEPTH_LIMIT = 32,
};

typedef struct {
    const char *directive;
    const char *key;    /* of the route so far */
    const char *folder; /* that the route so far needs, or NULL */
    size_t word_count;
} Step;

typedef struct {
    VEC(Step) steps; /* the first stands for what -include adds, and has no directive */
    StringVec words;
    Map entered;
    unsigned depth;
} Route;

/* The jobs that have one set of flags. */
typedef struct {
    Arena *arena;
    VEC(CompileJob *) jobs;
    StringVec quoted_folders, folders;
    bool has_forced_include;
    Map preambles;     /* by path */
    Map reach, takers; /* counts of files: by header, and by the key of a step */
    bool is_counting;  /* the first pass, which enters every header that it finds */
} Group;

static size_t *counter(Group *group, Map *counts, const char *key) {
    size_t *count = map_get(counts, key);
    if (!count) {
        count = ARENA_NEW(group->arena, size_t);
        map_put(group->arena, counts, key, count);
    }
    return count;
}

static void read_search_flags(Group *group, const StringVec *flags) {
    const struct {
        const char *pattern;
        StringVec *folders;
    } kinds[] = {{"-I *", &group->folders},
                 {"-I*", &group->folders},
                 {"-iquote *", &group->quoted_folders},
                 {"-iquote*", &group->quoted_folders}};
    for (size_t i = 0; i < flags->count; i++) {
        group->has_forced_include |= string_starts_with(flags->items[i], "-include");
        for (size_t j = 0, left = flags->count - i; j < COUNT(kinds); j++) {
            const char *folder;
            size_t taken = words_match_flag(kinds[j].pattern, flags->items + i, left, &folder);
            if (taken && taken <= left)
                vec_push(group->arena, kinds[j].folders, folder);
        }
    }
}

static const char *on_disk(const Group *group, const char *path) {
    return path_join(group->arena, group->jobs.items[0]->directory, path);
}

static const char *find_in(const Group *group, const char *const *folders, size_t count,
                           const char *name) {
    for (size_t i = 0; i < count; i++) {
        const char *path = path_join(group->arena, folders[i], name);
        if (file_is_regular(on_disk(group, path)))
            return path;
    }
    return NULL;
}

static const char *find_by_flags(const Group *group, const PreambleInclude *include) {
    const StringVec *quoted = &group->quoted_folders;
    const char *path =
        find_in(group, quoted->items, include->is_quoted ? quoted->count : 0, include->name);
    return path ? path : find_in(group, group->folders.items, group->folders.count, include->name);
}

static const Preamble *preamble_of(Group *group, const char *path) {
    Preamble *preamble = map_get(&group->preambles, path);
    if (preamble)
        return preamble;
    preamble = ARENA_NEW(group->arena, Preamble);
    map_put(group->arena, &group->preambles, path, preamble);
    Arena *scratch = arena_create();
    Text text = text_new(scratch);
    if (file_is_regular(on_disk(group, path)) && file_read(on_disk(group, path), &text))
        *preamble = preamble_read(group->arena, text.data, text.length);
    arena_destroy(scratch);
    return preamble;
}

/* `beside` is the includer's folder, if the header lies there. A route can have only one such. */
static bool add_step(Group *group, Route *route, const char *directive, const char *beside) {
    Step last = vec_last(&route->steps);
    if (beside && last.folder && !string_equal(beside, last.folder))
        return false;
    const char *key =
        arena_printf(group->arena, "%s\n%s%s", last.key, directive, beside ? beside : "");
    vec_push(group->arena, &route->steps,
             (Step){directive, key, beside ? beside : last.folder, route->words.count});
    return true;
}

static bool follow_file(Group *group, Route *route, const char *path);

/* These return whether the preamble goes on. */
static bool follow_include(Group *group, Route *route, const char *includer,
                           const PreambleInclude *include) {
    const char *folder = path_directory(group->arena, includer);
    const char *path = find_in(group, &folder, include->is_quoted, include->name);
    const char *beside = path ? folder : NULL;
    if (!path)
        path = find_by_flags(group, include);
    const char *header = path ? path : include->name;
    if (map_get(&route->entered, header))
        return include->is_import;
    map_put(group->arena, &route->entered, header, route);

    size_t *reach =
        counter(group, &group->reach,
                arena_printf(group->arena, "%s%s", include->directive, beside ? beside : ""));
    *reach += group->is_counting;
    bool is_common =
        !group->is_counting && *reach >= FEWEST_JOBS && *reach * COMMON_ONE_IN >= group->jobs.count;
    return path && !is_common ? follow_file(group, route, path)
                              : add_step(group, route, include->directive, beside);
}

static bool follow_file(Group *group, Route *route, const char *path) {
    const Preamble *preamble = preamble_of(group, path);
    bool goes_on = ++route->depth < INCLUDE_DEPTH_LIMIT;
    size_t word = 0;
    for (size_t i = 0; goes_on && i < preamble->includes.count; i++) {
        for (; word < preamble->includes.items[i].word_count; word++)
            vec_push(group->arena, &route->words, preamble->words.items[word]);
        goes_on = follow_include(group, route, path, &preamble->includes.items[i]);
    }
    for (; word < preamble->words.count; word++)
        vec_push(group->arena, &route->words, preamble->words.items[word]);
    route->depth--;
    return goes_on && preamble->is_whole;
}

static Route find_route(Group *group, const CompileJob *job) {
    Route route = {0};
    vec_push(group->arena, &route.steps, (Step){.key = ""});
    follow_file(group, &route, job->path);
    return route;
}

static size_t takers(Group *group, const Route *route, size_t step) {
    return *counter(group, &group->takers, route->steps.items[step].key);
}

/* The last step to share. One more is taken only if most of those that set out alike take it. */
static size_t choose_step(Group *group, const Route *route) {
    size_t first = group->has_forced_include ? 0 : 1, step = 0;
    while (step + 1 < route->steps.count && takers(group, route, step + 1) >= FEWEST_JOBS &&
           takers(group, route, step + 1) * 2 > takers(group, route, first))
        step++;
    return step;
}

static void join(Arena *arena, CommonHeaders *common, CompileJob *job, const Route *route,
                 size_t last) {
    const Step *steps = route->steps.items;
    SharedRequest *request = &common->request;
    for (size_t i = 1; !common->jobs.count && i <= last; i++)
        vec_push(arena, &request->directives, steps[i].directive);
    request->folder = steps[last].folder;
    for (size_t i = 0; i < steps[last].word_count; i++)
        if (!strings_contain(&request->words, route->words.items[i]))
            vec_push(arena, &request->words, route->words.items[i]);
    vec_push(arena, &common->jobs, job);
}

static Route *find_routes(Group *group) {
    read_search_flags(group, &group->jobs.items[0]->flags);
    group->is_counting = true;
    for (size_t i = 0; i < group->jobs.count; i++)
        find_route(group, group->jobs.items[i]);
    group->is_counting = false;
    Route *routes = ARENA_ARRAY(group->arena, Route, group->jobs.count);
    for (size_t i = 0; i < group->jobs.count; i++) {
        routes[i] = find_route(group, group->jobs.items[i]);
        for (size_t j = 0; j < routes[i].steps.count; j++)
            ++*counter(group, &group->takers, routes[i].steps.items[j].key);
    }
    return routes;
}

static void divide_group(Group *group, CommonHeadersVec *found) {
    const Route *routes = find_routes(group);
    Map by_key = {0};
    for (size_t i = 0; i < group->jobs.count; i++) {
        size_t last = choose_step(group, &routes[i]);
        if (!last && !group->has_forced_include)
            continue;
        CommonHeaders *common = map_get(&by_key, routes[i].steps.items[last].key);
        if (!common) {
            common = ARENA_NEW(group->arena, CommonHeaders);
            map_put(group->arena, &by_key, routes[i].steps.items[last].key, common);
        }
        join(group->arena, common, group->jobs.items[i], &routes[i], last);
        if (common->jobs.count == FEWEST_JOBS)
            vec_push(group->arena, found, common);
    }
}

CommonHeadersVec common_headers_find(Arena *arena, Plan *plan) {
    VEC(Group *) groups = {0};
    Map by_flags = {0};
    for (size_t i = 0; i < plan->jobs.count; i++) {
        CompileJob *job = &plan->jobs.items[i];
        if (!words_find_choice(".m|.c", path_extension(job->path), NULL))
            continue;
        const char *key = plan_flags_key(arena, job);
        Group *group = map_get(&by_flags, key);
        if (!group) {
            group = ARENA_BOX(arena, Group, .arena = arena);
            map_put(arena, &by_flags, key, group);
        }
        vec_push(arena, &group->jobs, job);
        if (group->jobs.count == FEWEST_JOBS)
            vec_push(arena, &groups, group);
    }
    CommonHeadersVec found = {0};
    for (size_t i = 0; i < groups.count; i++)
        divide_group(groups.items[i], &found);
    return found;
}
