/* When uses follow a deleted cast to its operand, that value lives longer than it did, and its name
 * may be defined again in the meantime. So each value gets its live range in each run, as in
 * register allocation. One whose name is taken from it within that range is renamed: after a
 * variable that it has absorbed if that name is free throughout, and otherwise with a number. */
#include "update/mend/names.h"

typedef struct {
    Value *value;
    size_t start, end; /* positions among the run's terms */
} LiveRange;

typedef struct {
    VEC(LiveRange *) list;
    Map by_value;
} LiveRanges;

typedef struct {
    Arena *arena;
    VEC(LiveRanges) ranges; /* for each run */
    VEC(Value *) to_rename;
    Map is_listed, is_used, numbered;
} Namer;

static void list_for_renaming(Namer *namer, Value *value) {
    if (!map_get_pointer(&namer->is_listed, value))
        vec_push(namer->arena, &namer->to_rename, value);
    map_put_pointer(namer->arena, &namer->is_listed, value, value);
}

static void visit(Namer *namer, Map *holders, const Term *term, size_t position) {
    Arena *arena = namer->arena;
    LiveRanges *ranges = &vec_last(&namer->ranges);
    Value *value = term->value;
    LiveRange *range = map_get_pointer(&ranges->by_value, value);
    if (!range) {
        range = ARENA_BOX(arena, LiveRange, value, .start = position);
        vec_push(arena, &ranges->list, range);
        map_put_pointer(arena, &ranges->by_value, value, range);
    }
    range->end = position;
    if (term->kind == TERM_DEFINITION) {
        if (!value->is_new)
            map_put(arena, holders, value->name, value);
        return;
    }
    map_put_pointer(arena, &namer->is_used, value, value);
    const Value *holder = map_get(holders, value->name);
    if (value->is_new || (holder && holder != value))
        list_for_renaming(namer, value);
}

static void survey(Namer *namer, const DraftLines *draft) {
    vec_push(namer->arena, &namer->ranges, (LiveRanges){0});
    Map holders = {0};
    size_t position = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const Phrase *phrase = &draft->items[i].phrase;
        for (size_t j = 0; j < phrase->count; j++)
            if (phrase->items[j].kind == TERM_DEFINITION || phrase->items[j].kind == TERM_USE)
                visit(namer, &holders, &phrase->items[j], position++);
    }
}

static bool is_free(const Namer *namer, const Value *value, const char *name) {
    for (size_t i = 0; i < namer->ranges.count; i++) {
        const LiveRanges *ranges = &namer->ranges.items[i];
        const LiveRange *own = map_get_pointer(&ranges->by_value, value);
        for (size_t j = 0; own && j < ranges->list.count; j++) {
            const LiveRange *other = ranges->list.items[j];
            if (other != own && other->start <= own->end && own->start <= other->end &&
                string_equal(other->value->name, name))
                return false;
        }
    }
    return true;
}

static const char *choose_name(Namer *namer, const Value *value, const Text *source) {
    for (size_t i = value->other_names.count; i-- > 0;)
        if (is_free(namer, value, value->other_names.items[i]))
            return value->other_names.items[i];
    for (unsigned number = 2;; number++) {
        const char *name = arena_printf(namer->arena, "%s_%u", value->name, number);
        if (!strstr(source->data, name) && is_free(namer, value, name))
            return name;
    }
}

static void drop_unused_definitions(const Namer *namer, Phrase *phrase) {
    enum { RESULT_TERMS = 4 }; /* the definition, and ` = ` */
    for (size_t i = phrase->count; i-- > 0;) {
        Term *term = &phrase->items[i];
        if (term->kind != TERM_DEFINITION || !term->value->is_new ||
            map_get_pointer(&namer->is_used, term->value))
            continue;
        term->kind = TERM_REGEX;
        if (!i && phrase->count > RESULT_TERMS && term_is(term + 2, "="))
            *phrase = phrase_splice(namer->arena, phrase, 0, RESULT_TERMS, NULL);
    }
}

void names_settle(Arena *arena, const MendRuns *runs, const Text *source) {
    Namer namer = {.arena = arena};
    for (size_t i = 0; i < runs->count; i++)
        survey(&namer, &runs->items[i]->draft);
    for (size_t i = 0; i < namer.to_rename.count; i++)
        namer.to_rename.items[i]->name = choose_name(&namer, namer.to_rename.items[i], source);
    for (size_t i = 0; i < runs->count; i++)
        for (size_t j = 0; j < runs->items[i]->draft.count; j++)
            drop_unused_definitions(&namer, &runs->items[i]->draft.items[j].phrase);
}
