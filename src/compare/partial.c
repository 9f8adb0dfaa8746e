/* Two things in a function are settled by the module as a whole. LLVM numbers clashing names, such
 * as __cxx_global_var_init.6, from one counter, so after an omission equal names may belong to
 * different functions. And Objective-C++ gets C++'s personality only if no function of the module
 * catches an object. */
#include "compare/partial.h"

#include <string.h>

StringVec partial_numbered_stems(Arena *arena, const ModuleOutline modules[SIDE_COUNT]) {
    StringVec stems = {0};
    Map known = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < modules[side].items.count; i++) {
            const Outline *item = modules[side].items.items[i];
            const char *stem = name_stem(arena, item->name);
            if (!item->is_function || item->role != ROLE_NONE || !*stem ||
                string_equal(stem, item->name) || map_get(&known, stem))
                continue;
            map_put(arena, &known, stem, stem);
            vec_push(arena, &stems, stem);
        }
    }
    return stems;
}

static bool mentions_any(const char *text, const StringVec *stems) {
    for (size_t i = 0; text && i < stems->count; i++)
        if (strstr(text, stems->items[i]))
            return true;
    return false;
}

static const char *differing_line(const Difference *difference, size_t side) {
    const StringVec *excerpt = &difference->excerpts[side];
    return difference->context < excerpt->count ? excerpt->items[difference->context] : "";
}

const char *partial_excuse(const StringVec *stems, const Difference *difference) {
    const char *from = differing_line(difference, 0), *to = differing_line(difference, 1);
    if (mentions_any(difference->names[0], stems) || mentions_any(difference->role, stems) ||
        mentions_any(from, stems) || mentions_any(to, stems))
        return "it differs, but what is left out may have renumbered the module's functions";
    const char *routines[] = {strstr(from, " personality "), strstr(to, " personality ")};
    if (routines[0] && routines[1] && !string_equal(routines[0], routines[1]))
        return "it differs, but what is left out may have chosen the module's personality";
    return NULL;
}
