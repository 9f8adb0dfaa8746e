/* Each group of checks would like to stand above its function's definition, but the groups must
 * keep the IR's order. The most that can have their wish are a longest non-decreasing
 * subsequence of those places, which is found by patience sorting in O(n log n). Each other
 * group takes the place of the one before it. One pass then interleaves the directives with the
 * test's lines. */
#include "update/compose.h"

#include <stdint.h>

#define NOWHERE SIZE_MAX

/* Keeps a longest run of places that never goes backwards, and makes the others NOWHERE. */
static void keep_ascending(Arena *arena, size_t *places, size_t count) {
    size_t *ends = ARENA_ARRAY(arena, size_t, count); /* of the best run of each length */
    size_t *previous = ARENA_ARRAY(arena, size_t, count);
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (places[i] == NOWHERE)
            continue;
        size_t length = 0;
        for (size_t most = longest; length < most;) {
            size_t middle = length + (most - length) / 2;
            if (places[ends[middle]] <= places[i])
                length = middle + 1;
            else
                most = middle;
        }
        previous[i] = length ? ends[length - 1] : NOWHERE;
        ends[length] = i;
        longest += length == longest;
    }
    size_t kept = longest ? ends[longest - 1] : NOWHERE;
    for (size_t i = count; i-- > 0;) {
        if (i == kept)
            kept = previous[i];
        else
            places[i] = NOWHERE;
    }
}

static size_t first_code_line(const TestFile *file) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (file->lines.items[i].has_code)
            return test_file_place_for(file, file->lines.items[i].number);
    return file->lines.count;
}

/* For each group, the index of the line that it stands before. The closing lines come last. */
static const size_t *choose_places(Arena *arena, const TestFile *file, const Sharing *sharing) {
    size_t count = sharing->groups.count;
    size_t *places = ARENA_ARRAY(arena, size_t, count + 1);
    places[count] = file->lines.count;
    for (size_t i = 0; i < count; i++) {
        unsigned line = sharing->groups.items[i].line;
        places[i] = line ? test_file_place_for(file, line) : NOWHERE;
    }
    keep_ascending(arena, places, count);
    for (size_t i = 0; i < count; i++)
        if (places[i] == NOWHERE)
            places[i] = i ? places[i - 1] : first_code_line(file);
    return places;
}

static void write_line(const TestFile *file, const char *indentation, const WovenLine *woven,
                       Text *out) {
    for (size_t i = 0; i < woven->leaders.count; i++)
        text_printf(out, "%s%s", woven->leaders.items[i], file->ending);
    if (!woven->is_left_out) {
        text_append_bytes(out, indentation, strspn(indentation, " \t"));
        check_line_spell(&woven->line, out);
        text_append(out, file->ending);
    }
    for (size_t i = 0; i < woven->followers.count; i++)
        text_printf(out, "%s%s", woven->followers.items[i], file->ending);
}

static size_t find_mark(const TestFile *file) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (test_line_is_mark(&file->lines.items[i]))
            return i;
    return NOWHERE;
}

void compose_test(const Weave *weave, const Sharing *sharing, const char *mark, Text *out) {
    const TestFile *file = &weave->rest;
    const WovenLine *woven = weave->lines.items;
    const size_t *places = choose_places(out->arena, file, sharing);
    size_t marked = find_mark(file), next = 0;
    text_append(out, file->byte_order_mark);
    if (marked == NOWHERE)
        text_printf(out, "%s%s", mark, file->ending);
    for (size_t i = 0; i < file->lines.count; i++) {
        const TestLine *line = &file->lines.items[i];
        for (; next < weave->lines.count && places[woven[next].line.group] == i; next++)
            write_line(file, line->text, &woven[next], out);
        text_printf(out, "%s%s", i == marked ? mark : line->text, line->ending);
    }
    if (next < weave->lines.count && !*vec_last(&file->lines).ending)
        text_append(out, file->ending);
    for (; next < weave->lines.count; next++)
        write_line(file, "", &woven[next], out);
}
