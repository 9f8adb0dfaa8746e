/* Pairs the items of two outlines, and finds where each pair parts. */
#include "compare/compare.h"

#include "compare/outline.h"
#include "compare/partial.h"
#include "ir/module.h"

enum { LINES_BEFORE = 3, LINES_FROM = 3 };

typedef struct {
    const Outline *sides[SIDE_COUNT];
    const char *role;
} Pair;

/* The generated functions whose names have one stem, in order. */
typedef struct Namesake {
    const Outline *item;
    const struct Namesake *next;
} Namesake;

typedef struct {
    Arena *arena;
    ModuleOutline modules[SIDE_COUNT];
    VEC(Pair) pairs;
    Map known_pairs, paired;
    Map namesakes[SIDE_COUNT]; /* a stem -> Namesake, of those that may still be unpaired */
} Pairing;

static const char *readable(const char *name) {
    return name + (*name == '\1');
}

static void add_pair(Pairing *pairing, Pair pair) {
    if (map_get_bytes(&pairing->known_pairs, pair.sides, sizeof pair.sides))
        return;
    map_put_bytes(pairing->arena, &pairing->known_pairs, pair.sides, sizeof pair.sides, pairing);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        map_put_pointer(pairing->arena, &pairing->paired, pair.sides[side], pairing);
    vec_push(pairing->arena, &pairing->pairs, pair);
}

/* The n-th block or helper that one side refers to is the n-th of the other. */
static void pair_generated(Pairing *pairing, Pair owners) {
    if (!owners.sides[0] || !owners.sides[1])
        return;
    for (Role role = ROLE_BLOCK; role < ROLE_COUNT; role++) {
        const StringVec *from = &owners.sides[0]->generated[role];
        const StringVec *to = &owners.sides[1]->generated[role];
        for (size_t i = 0; i < from->count && i < to->count; i++) {
            Pair pair = {{map_get(&pairing->modules[0].by_name, from->items[i]),
                          map_get(&pairing->modules[1].by_name, to->items[i])},
                         arena_printf(pairing->arena, "%s %zu of %s", role_name(role), i + 1,
                                      owners.role ? owners.role : readable(owners.sides[0]->name))};
            if (pair.sides[0] != owners.sides[0])
                add_pair(pairing, pair);
        }
    }
}

static bool is_paired(const Pairing *pairing, const Outline *item) {
    return map_get_pointer(&pairing->paired, item);
}

static void list_namesakes(Pairing *pairing, size_t side) {
    Arena *arena = pairing->arena;
    for (size_t i = pairing->modules[side].items.count; i--;) {
        const Outline *item = pairing->modules[side].items.items[i];
        if (item->role == ROLE_NONE)
            continue;
        const char *stem = name_stem(arena, item->name);
        map_put(arena, &pairing->namesakes[side], stem,
                ARENA_BOX(arena, Namesake, item, map_get(&pairing->namesakes[side], stem)));
    }
}

/* For a generated function that nothing refers to, only its stem and its place are left. */
static const Outline *next_unpaired_like(Pairing *pairing, size_t side, const Outline *item) {
    const char *stem = name_stem(pairing->arena, item->name);
    const Namesake *first = map_get(&pairing->namesakes[side], stem);
    while (first && is_paired(pairing, first->item))
        first = first->next;
    map_put(pairing->arena, &pairing->namesakes[side], stem, first);
    return first ? first->item : NULL;
}

/* Pairs by name the items that are generated, or those that are not, with all they refer to. */
static void pair_by_name(Pairing *pairing, size_t side, bool generated) {
    const ModuleOutline *module = &pairing->modules[side];
    for (size_t i = 0; i < module->items.count; i++) {
        const Outline *item = module->items.items[i];
        if ((item->role != ROLE_NONE) != generated || is_paired(pairing, item))
            continue;
        const Outline *other = generated ? next_unpaired_like(pairing, !side, item)
                                         : map_get(&pairing->modules[!side].by_name, item->name);
        Pair pair = {0};
        pair.sides[side] = item;
        pair.sides[!side] = other && !is_paired(pairing, other) ? other : NULL;
        size_t next = pairing->pairs.count;
        add_pair(pairing, pair);
        for (; next < pairing->pairs.count; next++)
            pair_generated(pairing, pairing->pairs.items[next]);
    }
}

static const Line *line_at(const Outline *outline, size_t index) {
    return outline && index < outline->lines.count ? &outline->lines.items[index] : NULL;
}

/* Returns false if the two are the same. */
static bool find_difference(Arena *arena, Pair pair, Difference *difference) {
    size_t first = 0;
    const Line *from, *to;
    while ((from = line_at(pair.sides[0], first)) && (to = line_at(pair.sides[1], first)) &&
           string_equal(from->key, to->key))
        first++;
    to = line_at(pair.sides[1], first);
    if (!from && !to && pair.sides[0] && pair.sides[1])
        return false;

    /* Equal names can stand for different things; then the numbering has to show it. */
    bool shows_keys = from && to && string_equal(from->shown, to->shown);
    *difference =
        (Difference){.role = pair.role, .context = first < LINES_BEFORE ? first : LINES_BEFORE};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (!pair.sides[side])
            continue;
        difference->names[side] = readable(pair.sides[side]->name);
        difference->is_function |= pair.sides[side]->is_function;
        const Line *line;
        for (size_t i = first - difference->context;
             i < first + LINES_FROM && (line = line_at(pair.sides[side], i)); i++)
            vec_push(arena, &difference->excerpts[side], shows_keys ? line->key : line->shown);
    }
    return true;
}

static bool pairs_functions(Pair pair) {
    return pair.sides[0] && pair.sides[0]->is_function && pair.sides[1] &&
           pair.sides[1]->is_function;
}

Comparison compare_modules(Arena *arena, LLVMModuleRef from, LLVMModuleRef to, CompareLevel level) {
    ModuleOutline (*outline)(Arena *, LLVMModuleRef) =
        level == LEVEL_EXACT ? outline_exact : outline_arc;
    Pairing pairing = {arena, .modules = {outline(arena, from), outline(arena, to)}};
    for (size_t side = 0; side < SIDE_COUNT; side++)
        list_namesakes(&pairing, side);
    for (int generated = 0; generated < 2; generated++)
        for (size_t side = 0; side < SIDE_COUNT; side++)
            pair_by_name(&pairing, side, generated);

    bool is_partial = module_is_partial(from) || module_is_partial(to);
    StringVec stems = is_partial ? partial_numbered_stems(arena, pairing.modules) : (StringVec){0};
    Comparison comparison = {0};
    for (size_t i = 0; i < pairing.pairs.count; i++) {
        Pair pair = pairing.pairs.items[i];
        Difference difference;
        if (!find_difference(arena, pair, &difference)) {
            comparison.same_functions += pair.sides[0]->is_function;
            continue;
        }
        const char *excuse =
            is_partial && pairs_functions(pair) ? partial_excuse(&stems, &difference) : NULL;
        if (excuse) {
            vec_push(arena, &comparison.uncompared, (Uncompared){difference.names[0], excuse});
        } else {
            comparison.different_functions += difference.is_function;
            vec_push(arena, &comparison.differences, difference);
        }
    }
    return comparison;
}
