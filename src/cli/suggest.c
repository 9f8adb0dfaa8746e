#include "cli/suggest.h"

#include "match/span.h"

#include <sys/param.h>

enum { LETTERS_PER_SLIP = 3, MOST_SLIPS = 3, SHORTEST_ABBREVIATION = 3 };

static bool misplaces_one_letter(const char *word, const char *name) {
    size_t length = strlen(word);
    if (length != strlen(name))
        return false;
    while (length && *word == *name)
        word++, name++, length--;
    while (length && word[length - 1] == name[length - 1])
        length--;
    return length > 1 && ((*word == name[length - 1] && !memcmp(word + 1, name, length - 1)) ||
                          (*name == word[length - 1] && !memcmp(name + 1, word, length - 1)));
}

/* The edit distance, but to misplace a letter or to stop early is one slip. */
static size_t count_slips(const char *word, const char *name, size_t limit) {
    size_t edits = span_distance(span_of(word), span_of(name), limit);
    bool is_abbreviation = strlen(word) >= SHORTEST_ABBREVIATION && string_starts_with(name, word);
    return edits && (is_abbreviation || misplaces_one_letter(word, name)) ? 1 : edits;
}

static const char *without_dashes(const char *word) {
    return word + strspn(word, "-");
}

const char *suggest_name(Arena *arena, const char *word, const StringVec *names) {
    word = without_dashes(word);
    const char *nearest = NULL;
    size_t fewest = MIN(strlen(word) / LETTERS_PER_SLIP, MOST_SLIPS) + 1;
    for (size_t i = 0; i < names->count; i++) {
        size_t slips = count_slips(word, without_dashes(names->items[i]), fewest);
        if (slips < fewest) {
            fewest = slips;
            nearest = names->items[i];
        }
    }
    return nearest ? arena_printf(arena, "; did you mean '%s'?", nearest) : "";
}
