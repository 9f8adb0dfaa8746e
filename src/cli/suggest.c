#include "cli/suggest.h"

#include "match/span.h"

#include <sys/param.h>

enum { LETTERS_PER_SLIP = 3, MOST_SLIPS = 3, SHORTEST_ABBREVIATION = 3 };

static bool swaps_two_letters(const char *word, const char *name) {
    while (*word && *word == *name)
        word++, name++;
    return word[0] && word[1] && word[0] == name[1] && word[1] == name[0] &&
           string_equal(word + 2, name + 2);
}

/* The edit distance, but to swap two letters or to stop early is one slip. */
static size_t count_slips(const char *word, const char *name, size_t limit) {
    size_t edits = span_distance(span_of(word), span_of(name), limit);
    bool is_abbreviation = strlen(word) >= SHORTEST_ABBREVIATION && string_starts_with(name, word);
    return edits && (is_abbreviation || swaps_two_letters(word, name)) ? 1 : edits;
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
