/* Two steps. First the runs' groups of checks are merged into one list, a run at a time. A
 * cursor only moves forward through the list: a group joins an equal entry that lies ahead, and
 * is inserted otherwise. So each run's groups stay a subsequence of the list.
 *
 * Then each entry gets its prefixes by a greedy exact cover: of those that only the entry's
 * remaining runs read, take the one that most of them read, and repeat. A run that is left over
 * needs a prefix of its own. */
#include "update/share.h"

typedef struct Entry {
    const CheckGroup *group;
    bool *is_for; /* each run */
    unsigned line;
    size_t position;    /* among the entries of the runs before the current one, from 1 */
    struct Entry *next; /* in the file */
} Entry;

typedef VEC(Entry *) EntryVec;

/* Merges one more run into the entries. */
typedef struct {
    Arena *arena;
    size_t run_count;
    Map versions;     /* a group's subject -> EntryVec, in order */
    Entry *last_data; /* or the head */
    Entry *cursor;    /* the entry of the run's latest group */
    size_t reached;   /* the last position at or before the cursor */
} Merger;

static const char *subject_of(const CheckGroup *group) {
    return group->symbol ? group->symbol : group->checks.items[0].pattern;
}

static Merger merger_new(Arena *arena, Entry *head, size_t run_count) {
    Merger merger = {arena, run_count, .last_data = head, .cursor = head};
    size_t position = 0;
    for (Entry *entry = head->next; entry; entry = entry->next) {
        entry->position = ++position;
        if (!entry->group->symbol)
            merger.last_data = entry;
        EntryVec *versions = map_get(&merger.versions, subject_of(entry->group));
        if (!versions) {
            versions = ARENA_NEW(arena, EntryVec);
            map_put(arena, &merger.versions, subject_of(entry->group), versions);
        }
        vec_push(arena, versions, entry);
    }
    return merger;
}

static void skip_to(Merger *merger, Entry *entry) {
    if (entry->position <= merger->reached)
        return;
    merger->cursor = entry;
    merger->reached = entry->position;
}

/* Returns the group's entry, which comes later than the run's others. A new one goes behind the
 * other versions of its function; data stays ahead of all functions. */
static Entry *merge_group(Merger *merger, const CheckGroup *group) {
    if (group->symbol)
        skip_to(merger, merger->last_data);
    const EntryVec *versions = map_get(&merger->versions, subject_of(group));
    for (size_t i = 0; versions && i < versions->count; i++) {
        Entry *version = versions->items[i];
        if (version->position <= merger->reached)
            continue;
        skip_to(merger, version);
        if (check_groups_equal(version->group, group))
            return version;
    }
    Entry *entry =
        ARENA_BOX(merger->arena, Entry, group, ARENA_ARRAY(merger->arena, bool, merger->run_count),
                  .next = merger->cursor->next);
    merger->cursor->next = entry;
    merger->cursor = entry;
    return entry;
}

static Entry *merge_runs(Arena *arena, const CheckedRuns *runs, UpdateLevel level,
                         const UpdateScope *scope) {
    Entry head = {0};
    for (size_t i = 0; i < runs->list.count; i++) {
        const CheckedRun *run = &runs->list.items[i];
        CheckGroups groups = checks_for_run(arena, run, level, scope, &runs->all_prefixes);
        Merger merger = merger_new(arena, &head, runs->list.count);
        for (size_t j = 0; j < groups.count; j++) {
            const CheckGroup *group = &groups.items[j];
            Entry *entry = merge_group(&merger, group);
            entry->is_for[i] = true;
            const unsigned *line = group->symbol ? map_get(&run->lines, group->symbol) : NULL;
            if (line)
                entry->line = *line;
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

Sharing share_checks(Arena *arena, const CheckedRuns *runs, UpdateLevel level,
                     const UpdateScope *scope) {
    Sharing sharing = {0};
    Map used = {0};
    for (Entry *entry = merge_runs(arena, runs, level, scope); entry; entry = entry->next) {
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
