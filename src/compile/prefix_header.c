#include "compile/prefix_header.h"

#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <unistd.h>

/* Matches a flag with a value, whether the driver reads it or hands it to cc1. Returns the number
 * of words that it takes, or 0. */
static size_t match_with_value(const StringVec *flags, size_t at, const char *flag,
                               const char **value) {
    size_t handed = string_equal(flags->items[at], "-Xclang"), taken = 2 * (1 + handed);
    if (at + taken > flags->count || !string_equal(flags->items[at + handed], flag))
        return 0;
    *value = flags->items[at + taken - 1];
    return taken;
}

static bool includes_header_named(const StringVec *flags, const char *name) {
    const char *header;
    for (size_t i = 0; i < flags->count; i++)
        if (match_with_value(flags, i, "-include", &header) &&
            string_equal(path_name(header), name))
            return true;
    return false;
}

static void replace_named_precompiled_headers(Arena *arena, CompileJob *job) {
    StringVec flags = {0};
    for (size_t i = 0, taken; i < job->flags.count; i += taken) {
        const char *precompiled;
        taken = match_with_value(&job->flags, i, "-include-pch", &precompiled);
        if (!taken) {
            taken = 1;
            vec_push(arena, &flags, job->flags.items[i]);
            continue;
        }
        const char *bare = path_with_extension(arena, precompiled, "");
        const char *header = *path_extension(bare) ? bare : path_with_extension(arena, bare, ".h");
        if (includes_header_named(&job->flags, path_name(header)))
            continue;
        if (file_is_regular(path_join(arena, job->directory, header)))
            strings_append(arena, &flags, (const char *[]){"-include", header}, 2);
        else
            strings_append(arena, &flags, job->flags.items + i, taken);
    }
    job->flags = flags;
}

static bool lies_beside_precompiled(Arena *arena, const CompileJob *job, const char *header) {
    const char *path = path_join(arena, job->directory, header);
    return access(arena_printf(arena, "%s.gch", path), F_OK) == 0 ||
           access(arena_printf(arena, "%s.pch", path), F_OK) == 0;
}

/* The driver turns `-include x.h` into x.h.gch if there is one; the preprocessor does not. */
static void hide_includes_from_driver(Arena *arena, CompileJob *job) {
    static const char *const spellings[] = {"-include *", "--include *", "--include=*",
                                            "-include*"};
    StringVec flags = {0};
    bool is_needed = false;
    for (size_t i = 0, taken; i < job->flags.count; i += taken) {
        const char *const *words = job->flags.items + i, *header = NULL;
        size_t count = job->flags.count - i;
        taken = words_match_any(spellings, COUNT(spellings), words, count, &header);
        if (taken && header && header[0] != '-') {
            is_needed |= lies_beside_precompiled(arena, job, header);
            strings_append(arena, &flags,
                           (const char *[]){"-Xpreprocessor", "-include", "-Xpreprocessor", header},
                           4);
        } else {
            taken = count > 1 && string_starts_with(words[0], "-X") ? 2 : 1;
            strings_append(arena, &flags, words, taken);
        }
    }
    if (is_needed)
        job->flags = flags;
}

void prefix_header_use_source(Arena *arena, CompileJob *job) {
    replace_named_precompiled_headers(arena, job);
    hide_includes_from_driver(arena, job);
}
