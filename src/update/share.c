#include "update/share.h"

typedef struct Entry {
    const CheckGroup *group;
    bool *is_for; /* each run */
    unsigned line;
    struct Entry *next;
} Entry;

static bool is_same_function(const CheckGroup *a, const CheckGroup *b) {
    return a->symbol && b->symbol && string_equal(a->symbol, b->symbol);
}

/* Returns the group's entry, which comes later than `after`. A new one goes behind the other
 * versions of its function; data stays ahead of all functions. */
static Entry *merge_group(Arena *arena, Entry *after, const CheckGroup *group, size_t run_count) {
    for (Entry *entry = after->next; entry; entry = entry->next) {
        if (check_groups_equal(entry->group, group))
            return entry;
        if (is_same_function(entry->group, group) || (group->symbol && !entry->group->symbol))
            after = entry;
    }
    after->next =
        ARENA_BOX(arena, Entry, group, ARENA_ARRAY(arena, bool, run_count), .next = after->next);
    return after->next;
}

static Entry *merge_runs(Arena *arena, const CheckedRuns *runs, UpdateLevel level) {
    Entry head = {0};
    for (size_t i = 0; i < runs->list.count; i++) {
        const CheckedRun *run = &runs->list.items[i];
        CheckGroups groups = checks_for_run(arena, run, level, &runs->all_prefixes);
        Entry *entry = &head;
        for (size_t j = 0; j < groups.count; j++) {
            const CheckGroup *group = &groups.items[j];
            entry = merge_group(arena, entry, group, runs->list.count);
            entry->is_for[i] = true;
            const SourceLoc *loc = group->symbol ? map_get(&run->lines, group->symbol) : NULL;
            if (loc)
                entry->line = loc->line;
        }
    }
    return head.next;
}

/* How many runs read the prefix; 0 if any of them is not wanted. */
static size_t count_readers(const CheckedRuns *runs, const char *prefix, const bool *is_wanted) {
    size_t count = 0;
    for (size_t i = 0; i < runs->list.count; i++) {
        if (!strings_contain(&runs->list.items[i].prefixes, prefix))
            continue;
        if (!is_wanted[i])
            return 0;
        count++;
    }
    return count;
}

static const char *widest_prefix(const CheckedRuns *runs, const bool *is_wanted) {
    const char *widest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < runs->prefixes.count; i++) {
        size_t count = count_readers(runs, runs->prefixes.items[i], is_wanted);
        if (count > most) {
            most = count;
            widest = runs->prefixes.items[i];
        }
    }
    return widest;
}

/* Picks prefixes that reach each wanted run once. Returns a run that none reaches, or NULL. */
static const CheckedRun *cover(Arena *arena, const CheckedRuns *runs, bool *is_wanted,
                               StringVec *prefixes) {
    for (const char *prefix; (prefix = widest_prefix(runs, is_wanted));) {
        vec_push(arena, prefixes, prefix);
        for (size_t i = 0; i < runs->list.count; i++)
            is_wanted[i] &= !strings_contain(&runs->list.items[i].prefixes, prefix);
    }
    for (size_t i = 0; i < runs->list.count; i++)
        if (is_wanted[i])
            return &runs->list.items[i];
    return NULL;
}

static StringVec find_unused(Arena *arena, const CheckedRuns *runs, const Map *used) {
    StringVec unused = {0};
    for (size_t i = 0; i < runs->list.count; i++) {
        const CheckedRun *run = &runs->list.items[i];
        for (size_t j = 0; j < run->prefixes.count; j++) {
            const char *prefix = run->prefixes.items[j];
            if (!run->allows_unused_prefixes && !map_get(used, prefix) &&
                !strings_contain(&unused, prefix))
                vec_push(arena, &unused, prefix);
        }
    }
    return unused;
}

Sharing share_checks(Arena *arena, const CheckedRuns *runs, UpdateLevel level) {
    Sharing sharing = {0};
    Map used = {0};
    for (Entry *entry = merge_runs(arena, runs, level); entry; entry = entry->next) {
        SharedGroup shared = {entry->group, .line = entry->line};
        const CheckedRun *left_out = cover(arena, runs, entry->is_for, &shared.prefixes);
        if (left_out && (!sharing.needs_prefix || left_out < sharing.needs_prefix))
            sharing.needs_prefix = left_out;
        for (size_t i = 0; i < shared.prefixes.count; i++)
            map_put(arena, &used, shared.prefixes.items[i], entry);
        vec_push(arena, &sharing.groups, shared);
    }
    sharing.unused_prefixes = find_unused(arena, runs, &used);
    return sharing;
}
