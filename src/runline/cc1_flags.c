#include "runline/cc1_flags.h"

#include "runline/script.h"

#include <string.h>

bool runline_cc1_flags(Arena *arena, const char *path, const char *source, size_t length,
                       Diagnostics *diags, StringVec *flags) {
    static const char compiler[] = "%clang_cc1";
    if (!memmem(source, length, compiler, strlen(compiler)))
        return false;
    ScriptRequest request = {.name = path,
                             .path = path,
                             .source = source,
                             .length = length,
                             .temporary_path = arena_printf(arena, "%s.tmp", path)};
    /* A fault in some later line is no reason to withhold the flags. */
    Diagnostics faults = diag_new(arena);
    TestScript script;
    script_read(arena, &request, &faults, &script);
    CommandUses uses = script_uses_of(arena, &script, compiler);
    if (!uses.count) {
        for (size_t i = 0; i < faults.list.count; i++)
            diag_report(diags, DIAG_ERROR, faults.list.items[i].loc, "%s",
                        faults.list.items[i].message);
        return false;
    }
    const StringVec *words = &uses.items[0];
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (string_equal(word, "-o"))
            i++;
        else if (!string_equal(word, path) && !string_equal(word, "-") &&
                 !string_equal(word, "-o-"))
            vec_push(arena, flags, word);
    }
    return true;
}

void runline_add_header_flags(Arena *arena, const char *headers, StringVec *words) {
    strings_append(arena, words, (const char *[]){"-internal-isystem", headers, "-nostdsysteminc"},
                   3);
}
